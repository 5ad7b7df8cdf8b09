#include "components/memory/builtin_memory.h"

#include <span>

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

// Makes room at the front of a set. Returns the way with this tag, or else the one that must leave.
BuiltinMemory::Way BuiltinMemory::promote(Block& block, std::uint64_t set, std::uint64_t tag) {
  const std::uint64_t others = settings_.ways - 1;
  if (block.older.empty()) block.older.resize(sets_in_block * others);
  Way moving = block.newest[set];
  for (Way& way : std::span(block.older).subspan(set * others, others)) {
    std::swap(moving, way);
    if (moving.tag == tag || moving.tag == 0) break;
  }
  return moving;
}

Cycle BuiltinMemory::access(const MemoryRequest& request) {
  const std::uint64_t number = request.line >> line_shift_;
  const Cycle looked_up = request.issued + settings_.latency;
  Block& block = blocks_[(number & (sets_ - 1)) / sets_in_block];
  const std::uint64_t set = number & (sets_ - 1) & (sets_in_block - 1);
  if (block.newest.empty()) block.newest.resize(sets_in_block);

  Way& used = block.newest[set];
  if (used.tag != number + 1 && used.tag != 0) used = promote(block, set, number + 1);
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
