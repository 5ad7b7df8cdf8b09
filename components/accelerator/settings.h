// The accelerator's parameters. Every latency but rab.invalidation is in its own cycles.
#pragma once

#include "components/base/memory_port.h"

namespace farside::accelerator {

enum class Handler : std::uint8_t { accelerator, host, ideal };

struct Settings : Params {
  static constexpr Text if_present = "node.accelerator=on";
  static constexpr Text if_sliced = "rab.handler=accelerator|host";

  bool present = flag("node.accelerator", "Gives each node a many-core accelerator");
  Bytes line = nested<MemoryShape>().line;
  unsigned harts =
      static_cast<unsigned>(count("accelerator.harts", "8", {2, 32},
                                  "Harts, of which the last is kept for RAB misses", if_present));
  Clock own_clock =
      clock("accelerator.clock", "500MHz", "Of its harts, DMA engine and RAB", if_present);
  Bytes scratchpad = size("accelerator.scratchpad", "256KiB", {256 << 10, 16 << 20, true},
                          "Its local memory, which also holds the harts' stacks", if_present);
  std::uint64_t banks = count("accelerator.banks", "16", {1, 1024, true},
                              "Scratchpad banks, each 8 bytes wide", if_present);
  Bytes burst =
      size("accelerator.dma.burst", "256B", {8, 4096, true}, "The longest DMA burst", if_present);
  std::uint64_t outstanding =
      count("accelerator.dma.outstanding", "8", {1, 256}, "DMA bursts in flight", if_present);
  Bytes bus =
      size("accelerator.bus", "8B", {1, 128, true},
           "Moved to or from shared memory in each of its cycles (an assumption)", if_present);

  Handler handler = choice<Handler>("rab.handler", {"accelerator", "host", "ideal"},
                                    "Who serves a RAB miss", if_present);
  unsigned slices =
      static_cast<unsigned>(count("rab.slices", "32", {4, 1024},
                                  "Slices; the accelerator's handler walks through 3", if_sliced));
  bool lru =
      choice<bool>("rab.replacement", {"fifo", "lru"}, "Which slice a handler replaces", if_sliced);
  bool direct = choice<bool>("rab.path", {"coherent", "direct"},
                             "The coherence bit that handlers give to slices of data", if_present);
  Cycle port_latency =
      count("rab.port_latency", "20", {0, 100'000},
            "Accelerator cycles to the node's memory and back (an assumption)", if_present);
  Cycle register_latency =
      count("rab.register_latency", "8", {1, 100'000},
            "Accelerator cycles to access a RAB register (an assumption)", if_present);
  Cycle invalidation =
      cycles("rab.invalidation", "200", {0, 100'000},
             "What the invalidation register adds to the host's shootdown", if_sliced);

  // The RAB paper's Figure 3: 15, 35, 4, 30, 12 and 4% of 5,400 cycles.
  Cycle interrupt = step("rab.host.interrupt", "810", "Accelerator cycles to take the interrupt");
  Cycle schedule = step("rab.host.schedule", "1890", "Accelerator cycles to schedule the driver");
  Cycle read = step("rab.host.read", "216", "Accelerator cycles to read a miss from the queue");
  Cycle walk = step("rab.host.walk", "1620", "Accelerator cycles to find a resident page");
  Cycle configure = step("rab.host.configure", "648", "Accelerator cycles to write a slice");
  Cycle wake = step("rab.host.wake", "216", "Accelerator cycles to wake whoever missed");

 private:
  Cycle step(Text key, Text fallback, Text meaning) {
    return count(key, fallback, {0, 10'000'000}, meaning, if_sliced);
  }
};

}  // namespace farside::accelerator
