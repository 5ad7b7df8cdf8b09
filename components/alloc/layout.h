// The engine's share of physical memory, at its top:
//
//   tree   64 KiB that stand for the kernel's tree of areas
//   local  the library's stack, code and tables, or the fixed circuit's tags
//   pool   the frames to give out
#pragma once

#include <algorithm>

#include "components/alloc/settings.h"
#include "components/base/text.h"

namespace farside::alloc {

struct Layout {
  static constexpr Bytes tree_size = 64 << 10;

  // Throws InputError.
  explicit Layout(const Settings& settings)
      : frames(settings.pool / page_size), local_size((Bytes{1} << 20) + 64 * frames) {
    const Geometry& geometry = *settings.geometry;
    // The pool starts in the first bank.
    const Bytes alignment =
        std::max(huge_page_size, geometry.dram.banks_in_channel() * geometry.dram.row_span());
    pool = align_down(geometry.memory - std::min(geometry.memory, settings.pool), alignment);
    if (pool < align_up(local_size, page_size) + tree_size + huge_page_size) {
      throw InputError("alloc.pool: ", format_quantity(Quantity::size, settings.pool),
                       " leaves too little of memory.size (",
                       format_quantity(Quantity::size, geometry.memory),
                       ") for the OS; lower the one or raise the other");
    }
    local = page_of(pool - local_size);
    tree = local - tree_size;
  }

  bool in_pool(Address frame) const { return frame >= pool && index_of(frame) < frames; }
  std::uint64_t index_of(Address frame) const { return (frame - pool) / page_size; }

  std::uint64_t frames;
  Bytes local_size;
  Address tree, local, pool;
};

}  // namespace farside::alloc
