// The allocation engine's parameters.
#pragma once

#include <optional>
#include <string>

#include "components/base/memory_geometry.h"

namespace farside::alloc {

enum class Mode : std::uint8_t { os, software, fixed, engine };
enum class Zeroing : std::uint8_t { fault, background, install };

struct Geometry : Params {
  Bytes memory = nested<MemoryShape>().capacity;
  Bytes line = nested<MemoryShape>().line;
  L2Shape l2 = nested<L2Shape>();
  DramShape dram = nested<DramShape>();
};

// Sizes are those of the Valinor thesis's prototype, except where they are called assumptions.
struct Settings : Params {
  static constexpr Text if_pooled = "alloc.mode=software|fixed|engine";
  static constexpr Text if_programmed = "alloc.mode=software|engine";
  static constexpr Text if_hardware = "alloc.mode=fixed|engine";

  enum class Start : std::uint8_t { boot, call };

  Mode mode = choice<Mode>("alloc.mode", {"os", "software", "fixed", "engine"},
                           "Who serves a first touch: the OS, the library in its fault handler, a "
                           "fixed circuit, or the library on the engine");
  std::string library = text("alloc.library", "ultrafast",
                             "A bundled library's name, or a C file of your own", if_programmed);
  std::string image =
      text("alloc.image", "", "That C file once compiled; the Python package fills it in",
           if_programmed);
  std::string parameters =
      text("alloc.parameters", "", "For the library, as NAME=number words", if_programmed);
  Bytes pool = size("alloc.pool", "16MiB", {64 << 10, Bytes{128} << 30, true},
                    "Physical memory set aside for the library", if_pooled);
  Zeroing zeroing = choice<Zeroing>(
      "alloc.zeroing", {"fault", "background", "install"},
      "When clearing a frame is charged; install is the whole pool at once, then each page freed",
      if_pooled);
  Start start =
      choice<Start>("alloc.start", {"boot", "call"},
                    "call: allocate only once the program calls farside_alloc_start", if_pooled);
  Bytes cache =
      size("alloc.cache", "4KiB", {128, 1 << 20, true},
           "Each of the engine's direct-mapped instruction and data caches", "alloc.mode=engine");
  std::uint64_t set_cache = count("alloc.set_cache", "64", {1, 1 << 16, true},
                                  "Sets that the fixed circuit caches", "alloc.mode=fixed");
  std::uint64_t filter_entries =
      count("alloc.filter.entries", "16", {0, 1024}, "Areas in the VMA filter's CAM", if_hardware);
  Cycle latency =
      cycles("alloc.latency", "4", {0, 100'000},
             "From a walker to the engine and back, for each call (an assumption)", if_hardware);
  std::uint64_t limit =
      count("alloc.limit", "1000000", {100, 1'000'000'000},
            "Instructions after which a handler is taken never to return", if_programmed);
  // Read only if there is an engine, since a hand-wired memory need not have these keys.
  std::optional<Geometry> geometry =
      mode == Mode::os ? std::nullopt : std::optional(nested<Geometry>());
};

}  // namespace farside::alloc
