#include "components/memory/builtin_memory.h"

#include "components/memory/geometry.h"

namespace farside {

BuiltinMemory::BuiltinMemory(const Settings& settings, const NodeContext& node)
    : settings_(settings),
      clock_(node.clock),
      sets_(count_sets("l2", settings.capacity, settings.ways, settings.line)),
      line_shift_(std::countr_zero(settings.line)),
      blocks_(divide_up(sets_, sets_in_block)),
      dram_(settings.dram, settings.line, node.stats) {
  node.stats.push_back(&stats_);
}

BuiltinMemory::Way* BuiltinMemory::set_of(std::uint64_t line_number) {
  const std::uint64_t set = line_number & (sets_ - 1);
  std::vector<Way>& block = blocks_[set / sets_in_block];
  if (block.empty()) block.resize(sets_in_block * settings_.ways);
  return &block[set % sets_in_block * settings_.ways];
}

Cycle BuiltinMemory::access(const MemoryRequest& request) {
  const std::uint64_t number = request.line >> line_shift_;
  const Cycle looked_up = request.issued + settings_.latency;
  Way* const set = set_of(number);
  Way* way = set;
  while (way != set + settings_.ways - 1 && way->tag != number + 1 && way->tag != 0) ++way;

  Way used = *way;
  if (used.tag == number + 1) {
    ++stats_.hits;
  } else {
    ++stats_.misses;
    const Picoseconds asked = clock_.time_of(looked_up);
    const Cycle arrives = clock_.cycle_at(dram_.access(request.line, false, asked));
    if (used.dirty) dram_.access(Address{used.tag - 1U} << line_shift_, true, asked);
    used = {number + 1, false, arrives};
  }
  used.dirty = used.dirty || request.write;
  for (; way != set; --way) *way = way[-1];
  *set = used;
  return std::max(looked_up, used.arrives);
}

}  // namespace farside
