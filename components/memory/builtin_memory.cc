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
    const bool merges = request.write && looked_up < used.done - used.since_fetch;
    if (!merges) {
      const Cycle done = std::max(looked_up, used.done + settings_.latency - overlapped);
      used.since_fetch = std::min(used.since_fetch + (done - used.done), long_ago);
      used.done = done;
    }
  } else {
    ++stats_.misses;
    used = fetch(request.line, used, looked_up);
  }
  used.dirty = used.dirty || request.write;
  for (; way != set; --way) *way = way[-1];
  *set = used;
  return used.done;
}

BuiltinMemory::Way BuiltinMemory::fetch(Address line, const Way& victim, Cycle looked_up) {
  // A line cannot be replaced while it is itself being fetched.
  const Picoseconds asked = clock_.time_of(std::max(looked_up, victim.done - victim.since_fetch));
  if (victim.dirty) dram_.access(Address{victim.tag - 1U} << line_shift_, true, asked);
  const Cycle fetched = dram_.access(line, false, asked) / clock_.period();
  return {.tag = (line >> line_shift_) + 1, .done = fetched + settings_.latency};
}

}  // namespace farside
