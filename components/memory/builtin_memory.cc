#include "components/memory/builtin_memory.h"

namespace farside {

BuiltinMemory::BuiltinMemory(const Settings& settings, const NodeContext& node)
    : latency_(settings.l2.latency),
      fast_forward_(settings.fast_forward),
      clock_(node.clock),
      timeline_(node.timeline),
      tags_(settings.l2),
      dram_(settings.dram, settings.l2.line, *this) {
  node.stats.insert(node.stats.end(), {&dram_.stats(), &stats_});
}

Cycle BuiltinMemory::access(const MemoryRequest& request) {
  if (fast_forward_) [[unlikely]] {
    tags_.warm(request.line, request.write);
    return request.issued + latency_;
  }
  Way& way = tags_.use(request.line);
  if (way.tag != tags_.tag_of(request.line)) {
    ++stats_.misses;
    way = {.tag = tags_.tag_of(request.line), .dirty = request.write, .done = fill(request, way)};
    return std::min(way.done, unknown);
  }
  ++stats_.hits;
  way.dirty = way.dirty || request.write;
  if (way.done < unknown) return take_turn(way, request);
  mshrs_[static_cast<std::uint32_t>(way.done)].later.push_back(request);
  return unknown;
}

void BuiltinMemory::reset_dram(Cycle now) {
  dram_.reset(clock_.time_of(now));
  watch_dram();
}

Cycle BuiltinMemory::take_turn(Way& way, const MemoryRequest& request) const {
  const Cycle looked_up = request.issued + latency_;
  if (request.write && looked_up < way.done - way.since_fetch) return way.done;
  const Cycle done = std::max(looked_up, way.done + latency_ - overlapped);
  way.since_fetch = std::min(way.since_fetch + (done - way.done), long_ago);
  return way.done = done;
}

// Returns when the miss is over, or `unknown | mshr`.
Cycle BuiltinMemory::fill(const MemoryRequest& request, const Way& victim) {
  // A line cannot be replaced while it is itself being fetched. One that is queued in the DRAM
  // controller is ahead of this request there.
  const Cycle free = victim.done < unknown ? victim.done - victim.since_fetch : 0;
  const Picoseconds asked = clock_.time_of(std::max(request.issued + latency_, free));
  if (victim.dirty) dram_.access(tags_.line_of(victim), DramOperation::write, asked, write_back);
  const std::uint32_t mshr = mshrs_.add({request});
  const Picoseconds fetched =
      dram_.access(request.line, request.whole_line ? DramOperation::allocate : DramOperation::read,
                   asked, mshr);
  watch_dram();
  if (fetched == never) return unknown | mshr;
  mshrs_.remove(mshr);
  return end_of_miss(fetched);
}

void BuiltinMemory::scheduled(std::uint64_t token, Picoseconds done) {
  if (token == write_back) return;
  const auto slot = static_cast<std::uint32_t>(token);
  const Mshr& mshr = mshrs_[slot];
  Way replaced{};
  Way* way = tags_.find(mshr.miss.line);
  if (way == nullptr || way->done != (unknown | slot)) way = &replaced;
  way->done = end_of_miss(done);
  answer(mshr.miss, way->done);
  for (const MemoryRequest& request : mshr.later) answer(request, take_turn(*way, request));
  mshrs_.remove(slot);
}

void BuiltinMemory::answer(const MemoryRequest& request, Cycle cycle) {
  if (request.client == nullptr) return;
  timeline_.at<&BuiltinMemory::deliver>(std::max(cycle, timeline_.now()), Unit::arrival, this,
                                        answers_.add(request));
}

void BuiltinMemory::deliver(std::uint64_t slot) {
  const MemoryRequest request = answers_[static_cast<std::uint32_t>(slot)];
  answers_.remove(static_cast<std::uint32_t>(slot));
  request.client->completed(request.token, timeline_.now());
}

// No answer leaves the L2 within its latency of a decision, so the DRAM may be left for that long.
void BuiltinMemory::watch_dram() {
  const Picoseconds decision = dram_.next_decision();
  if (decision == never) return;
  const Cycle cycle = std::max(end_of_miss(decision), timeline_.now());
  if (cycle >= next_advance_) return;
  next_advance_ = cycle;
  timeline_.at<&BuiltinMemory::advance_dram>(cycle, Unit::arrival, this);
}

void BuiltinMemory::advance_dram(std::uint64_t /*unused*/) {
  if (timeline_.now() != next_advance_) return;
  next_advance_ = never;
  dram_.advance(clock_.time_of(timeline_.now()));
  watch_dram();
}

}  // namespace farside
