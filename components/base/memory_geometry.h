// Where frames fall in the caches and in DRAM. Both memory models are built from these keys.
#pragma once

#include <array>

#include "components/base/memory_port.h"

namespace farside {

struct L2Shape : Params {
  Bytes capacity = size("l2.size", "8MiB", {1024, 1 << 30}, "The node's shared cache");
  std::uint64_t ways = count("l2.ways", "8", {1, 64}, "Associativity");
};

struct CacheShape {
  Bytes size;
  std::uint64_t ways;
  Bytes line;
};

// What the kernel tells a program of its caches.
struct CacheShapes : Params {
  Bytes line = nested<MemoryShape>().line;
  CacheShape l1i{
      size("l1i.size", "16KiB", {64, 16 << 20}, "Each core's instruction cache", if_timed),
      count("l1i.ways", "8", {1, 64}, "Associativity", if_timed),
      choice<bool>("l1i.line", {"whole", "half"},
                   "How much of a memory.line each of its lines holds", if_timed)
          ? line / 2
          : line};
  CacheShape l1d{size("l1d.size", "16KiB", {64, 16 << 20}, "Each core's data cache", if_timed),
                 count("l1d.ways", "8", {1, 64}, "Associativity", if_timed), line};
  CacheShape l2{nested<L2Shape>().capacity, nested<L2Shape>().ways, line};

  std::array<CacheShape, 3> all() const { return {l1i, l1d, l2}; }
};

// From the lowest bits of a line's number up: channel, column, bank group, bank, rank and row. So
// consecutive lines lie in consecutive channels, and a stream changes bank group with each row.
struct DramShape : Params {
  std::uint64_t channels =
      count("dram.channels", "1", {1, 64, true}, "Channels, each with its own controller and bus");
  std::uint64_t ranks = count("dram.ranks", "1", {1, 16, true}, "Ranks on each channel");
  std::uint64_t banks = count("dram.banks", "16", {1, 1024, true}, "Banks in each rank");
  Bytes row = size("dram.row", "8KiB", {128, 1 << 20, true}, "Bytes in a row of one bank");
  std::uint64_t bytes_per_second =
      bandwidth("dram.bandwidth", "19.2GB/s", "Of each channel's data bus");

  std::uint64_t banks_in_channel() const { return ranks * banks; }
  // The consecutive addresses that lie in one row of each channel.
  Bytes row_span() const { return channels * row; }
  std::uint64_t peak_bytes_per_second() const { return channels * bytes_per_second; }
};

}  // namespace farside
