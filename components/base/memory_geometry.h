// Where frames fall in the L2 and in DRAM. Both memory models are built from these keys.
#pragma once

#include "components/base/memory_port.h"

namespace farside {

struct L2Shape : Params {
  Bytes capacity = size("l2.size", "8MiB", {1024, 1 << 30}, "The node's shared cache");
  std::uint64_t ways = count("l2.ways", "8", {1, 64}, "Associativity");
};

// Consecutive rows lie in consecutive banks.
struct DramShape : Params {
  std::uint64_t banks = count("dram.banks", "16", {1, 1024, true}, "Banks");
  Bytes row = size("dram.row", "8KiB", {128, 1 << 20, true}, "Bytes in a row");
  std::uint64_t bytes_per_second = bandwidth("dram.bandwidth", "19.2GB/s", "Of the data bus");
};

}  // namespace farside
