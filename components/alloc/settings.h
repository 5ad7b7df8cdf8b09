// The allocation engine's parameters and statistics.
#pragma once

#include <optional>
#include <string>

#include "components/base/memory_geometry.h"
#include "components/base/stats.h"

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

struct EngineStats : Stats {
  Counter pages_placed{*this, "pages_placed", "pages", "Pages that the policy placed"};
  Counter remote_pages_placed{*this, "remote_pages_placed", "pages",
                              "Those that another node touched first"};
  Counter fallbacks_full{*this, "fallbacks_full", "faults",
                         "Left to the OS because the policy found no frame"};
  Counter fallbacks_file{*this, "fallbacks_file", "faults",
                         "Left to the OS because the area maps a file"};
  Counter pages_freed{*this, "pages_freed", "pages", "Pages given back to the policy"};
  Counter faults{*this, "faults", "faults", "Pages placed for a walker, with no trap"};
  Counter fault_cycles{*this, "fault_cycles", "cycles",
                       "Their latencies added up, from the failed walk to the entry"};
  Histogram fault_latency{*this, "fault_latency", "faults", "Histogram of those latencies"};
  Counter fallback_cycles{*this, "fallback_cycles", "cycles",
                          "That walkers waited before a fault went to the OS"};
  Counter translations{*this, "translations", "walks", "Failed walks that the engine translated"};
  Counter translation_cycles{*this, "translation_cycles", "cycles", "Their latencies added up"};
  Counter queue_cycles{*this, "queue_cycles", "cycles", "That calls waited for a busy engine"};
  Counter filter_hits{*this, "filter_hits", "lookups", "Areas found in the VMA filter's CAM"};
  Counter filter_misses{*this, "filter_misses", "lookups", "Walks of the tree of areas"};
  Counter pages_zeroed{*this, "pages_zeroed", "pages", "Frames cleared through the caches"};
  Counter pages_zeroed_ahead{*this, "pages_zeroed_ahead", "pages", "Those that nobody waited for"};
  Counter lines_installed{*this, "lines_installed", "lines",
                          "Cleared straight in DRAM as the pool was installed"};
  Counter instructions{*this, "instructions", "instructions", "Run by the engine at full speed"};
  Counter slow_instructions{*this, "slow_instructions", "instructions",
                            "Run by the engine in its low-power state"};
  Histogram fault_instructions{*this, "fault_instructions", "calls",
                               "Histogram of the instructions in a call of alloc_fault"};
  Counter l1i_misses{*this, "l1i_misses", "accesses", "In the engine's instruction cache"};
  Counter l1d_hits{*this, "l1d_hits", "accesses",
                   "In the engine's data cache, or the circuit's set cache"};
  Counter l1d_misses{*this, "l1d_misses", "accesses", "In the same"};
};

}  // namespace farside::alloc
