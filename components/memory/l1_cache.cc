#include "components/memory/l1_cache.h"

#include <algorithm>
#include <span>

#include "components/base/earliest.h"
#include "components/memory/geometry.h"
#include "components/memory/snoop_bus.h"

namespace farside {

// NOLINTNEXTLINE(bugprone-random-generator-seed): runs must repeat.
L1Cache::L1Cache(const Shape& shape, CoreId core, SnoopBus& bus, StatRegistry& registry)
    : Cache(shape.size, shape.line, shape.latency),
      ways_(shape.ways),
      set_mask_(count_sets(shape.name, shape.size, shape.ways, shape.line) - 1),
      line_shift_(std::countr_zero(shape.line)),
      line_below_(shape.line_below),
      miss_latency_(shape.miss_latency),
      random_victims_(shape.random_victims),
      writes_through_(shape.writes_through),
      miss_slots_(shape.miss_slots),
      missing_(shape.miss_slots),
      store_buffer_(shape.store_buffer),
      bus_(bus),
      stats_{{shape.name, core}},
      data_stats_{{shape.name, core}} {
  registry.push_back(&stats_);
  if (store_buffer_.empty()) return;
  registry.push_back(&data_stats_);
  bus.attach(*this);
}

L1Cache::Line* L1Cache::set_of(Address physical) {
  return &hits.lines[(physical >> line_shift_ & set_mask_) * ways_];
}

L1Cache::Line* L1Cache::find(Address physical) {
  Line* found = nullptr;
  for (Line& entry : std::span(set_of(physical), ways_)) {
    found = entry.address == align_down(physical, line) ? &entry : found;
  }
  return found;
}

void L1Cache::use(Line& entry, bool write, Cycle now) {
  entry.last_use = now;
  entry.dirty |= write;
  hits.remember(entry);
}

CacheLine* L1Cache::probe(Address physical, Cycle now) {
  Line* entry = find(physical);
  if (entry == nullptr || entry->arrives > now) return nullptr;
  use(*entry, false, now);
  return entry;
}

void L1Cache::count_hits(std::uint64_t reads, std::uint64_t writes) {
  stats_.read_hits += reads;
  data_stats_.write_hits += writes;
}

Cache::Outcome L1Cache::access(Address physical, bool write, bool whole_line, Cycle now) {
  const Address address = align_down(physical, line);
  if (write && writes_through_) return write_through(address, whole_line, now);
  Line* entry = find(address);
  const bool misses =
      entry == nullptr || (write && !entry->dirty && bus_.held_by_another(*this, address));

  Cycle* store_slot = nullptr;
  if (write && (misses || entry->arrives > now)) {
    store_slot = &earliest(store_buffer_);
    if (*store_slot > now) return {*store_slot, Refusal::store_buffer};
  }

  if (misses) {
    Cycle* const slot = &earliest(miss_slots_);
    if (*slot > now) return {*slot, Refusal::miss_slots};
    const auto token = static_cast<std::uint32_t>(slot - miss_slots_.data());
    const Cycle issued = now + latency + miss_latency_;
    if (!store_buffer_.empty()) bus_.snoop(this, address, write, issued);
    const Cycle arrives = bus_.below().access(
        {align_down(address, line_below_), whole_line, issued, this, token, whole_line});
    *slot = arrives == unknown ? unknown | token : arrives;
    missing_[token] = address;
    if (entry == nullptr) {
      entry = &victim(address);
      write_back(*entry, issued);
    }
    *entry = {.address = address, .arrives = *slot};
    ++(write ? data_stats_.write_misses : stats_.read_misses);
  } else {
    ++(write ? data_stats_.write_hits : stats_.read_hits);
  }
  use(*entry, write, now);
  if (store_slot != nullptr) *store_slot = entry->arrives;
  return {std::max(entry->arrives, now)};
}

// Its tokens follow those of the miss slots.
Cache::Outcome L1Cache::write_through(Address physical, bool whole_line, Cycle now) {
  Cycle* const slot = &earliest(store_buffer_);
  if (*slot > now) return {*slot, Refusal::store_buffer};
  const auto token = static_cast<std::uint32_t>(miss_slots_.size() + (slot - store_buffer_.data()));
  bus_.snoop(this, physical, true, now + latency);
  const Cycle done = bus_.below().access({physical, true, now + latency, this, token, whole_line});
  *slot = done == unknown ? unknown | token : done;
  ++(holds(physical) ? data_stats_.write_hits : data_stats_.write_misses);
  return {now};
}

L1Cache::Line& L1Cache::victim(Address physical) {
  const std::span set(set_of(physical), ways_);
  Line& oldest = earliest(set, &Line::last_use);
  return random_victims_ && oldest.address != never ? set[random_() % ways_] : oldest;
}

Cycle L1Cache::drained() const {
  const Cycle misses = std::ranges::max(miss_slots_);
  return writes_through_ ? std::max(misses, std::ranges::max(store_buffer_)) : misses;
}

void L1Cache::evict(Line& entry, Cycle now) {
  if (entry.address == never) return;
  write_back(entry, now);
  entry = {};
}

void L1Cache::clear_set(Address physical, Cycle now) {
  for (Line& entry : std::span(set_of(physical), ways_)) {
    data_stats_.invalidations += entry.address != never ? 1 : 0;
    evict(entry, now);
  }
}

void L1Cache::clear(Cycle now) {
  for (Line& entry : hits.lines) evict(entry, now);
}

void L1Cache::completed(std::uint32_t token, Cycle cycle) {
  const Cycle awaited = unknown | token;
  std::ranges::replace(store_buffer_, awaited, cycle);
  if (token < miss_slots_.size()) {
    miss_slots_[token] = cycle;
    Line* entry = find(missing_[token]);
    if (entry != nullptr && entry->arrives == awaited) entry->arrives = cycle;
  }
  client_->completed(token, cycle);
}

void L1Cache::write_back(Line& entry, Cycle now) {
  if (!entry.dirty) return;
  entry.dirty = false;
  ++data_stats_.writebacks;
  bus_.below().access({.line = entry.address, .write = true, .issued = now, .whole_line = true});
}

void L1Cache::snoop(Address physical, bool write, Cycle now) {
  Line* entry = find(physical);
  if (entry == nullptr) return;
  write_back(*entry, now);
  if (write) {
    *entry = {};
    ++data_stats_.invalidations;
  }
}

}  // namespace farside
