#include "components/mmu/sv39_mmu.h"

#include "components/base/text.h"

namespace farside {
namespace {

// What differs between the MMUs of a core, its vector unit and the NIC.
struct Role {
  std::uint64_t entries;
  std::string_view tlb, walker;
};

Role role_of(const Sv39Mmu::Settings& settings, const MmuWiring& wiring) {
  if (wiring.hart != nullptr) return {settings.dtlb, "dtlb", "walker"};
  if (wiring.for_vectors) return {settings.vector_tlb, "vector_tlb", "vector_walker"};
  return {settings.nic_tlb, "nic_tlb", "nic_walker"};
}

}  // namespace

Sv39Mmu::Sv39Mmu(const Settings& settings, const MmuWiring& wiring)
    : space_(wiring.space),
      sharing_(wiring.sharing),
      l2_latency_(settings.l2_latency),
      itlb_{{settings.itlb, settings.itlb, settings.policy, &fetch_hits}, {{"itlb", wiring.core}}},
      dtlb_{{role_of(settings, wiring).entries, role_of(settings, wiring).entries, settings.policy,
             &data_hits},
            {{role_of(settings, wiring).tlb, wiring.core}}},
      l2_{{wiring.hart != nullptr ? settings.l2 : 0, settings.l2_ways, settings.policy},
          {{"l2tlb", wiring.core}}},
      walk_cache_(settings.walk_cache, settings.walk_cache, settings.policy),
      walker_{{role_of(settings, wiring).walker, wiring.core}} {
  if (settings.l2 % settings.l2_ways != 0) {
    throw InputError("mmu.l2tlb.entries: ", settings.l2, " is not a multiple of mmu.l2tlb.ways (",
                     settings.l2_ways, ")");
  }
  space_.add_holder(*this);
  if (sharing_ != nullptr) sharing_->attach(wiring.core, *this);
  StatRegistry& registry = wiring.node.stats;
  registry.insert(registry.end(), {&dtlb_.stats, &walker_});
  if (wiring.hart == nullptr) return;
  window_.emplace(*wiring.hart, space_);
  registry.push_back(&itlb_.stats);
  if (l2_.tlb.present()) registry.push_back(&l2_.stats);
}

Tlb::Entry* Sv39Mmu::Level::look_up(Address address, Cycle now) {
  Tlb::Entry* entry = tlb.find(address);
  ++stats.accesses;
  ++(entry != nullptr ? stats.hits : stats.misses);
  if (entry != nullptr) entry->last_use = now;
  return entry;
}

Address Sv39Mmu::use(Tlb::Entry& entry, Address address, Access access, Cycle now) {
  entry.last_use = now;
  const Address physical = entry.physical(address);
  if (access == Access::execute) {
    fetch_hits.insert(address, physical, false, &entry.last_use);
    return physical;
  }
  if (!entry.shared) {
    const bool watched = sharing_ != nullptr && window_ && window_->is_watched(page_of(address));
    data_hits.insert(address, physical, entry.allows(Access::write) && !watched, &entry.last_use);
  }
  if (window_) window_->open(address, physical, entry.allows(Access::write));
  return physical;
}

bool Sv39Mmu::probe(Address& address, Access access, Cycle now) {
  Tlb::Entry* entry = first_level(access).tlb.find(address);
  if (entry == nullptr || !entry->allows(access)) return false;
  address = use(*entry, address, access, now);
  return true;
}

void Sv39Mmu::count_hits(std::uint64_t fetches, std::uint64_t data) {
  for (const auto& [level, hits] : {std::pair{&itlb_, fetches}, std::pair{&dtlb_, data}}) {
    level->stats.accesses += hits;
    level->stats.hits += hits;
  }
}

Task<std::optional<Address>> Sv39Mmu::translate(Address address, Access access,
                                                Requester& requester) {
  Level& first = first_level(access);
  Tlb::Entry* entry = first.look_up(address, requester.now());
  if (entry == nullptr) join(address, access);
  if (entry == nullptr && l2_.tlb.present()) {
    co_await requester.wait_for_tlb(l2_latency_);
    if (const Tlb::Entry* second = l2_.look_up(address, requester.now())) {
      const int level = ~second->mask < page_size ? 0 : 1;
      entry = &fill(address, access, level, second->leaf, requester.now());
    }
  }

  for (bool faulted = entry != nullptr; entry == nullptr || !entry->allows(access);
       faulted = true) {
    if (faulted) {
      const Cycle trapped = requester.now();
      const bool resolved = co_await requester.resolve_fault(address, access);
      if (!resolved) co_return std::nullopt;
      ++walker_.faults;
      walker_.fault_cycles += requester.now() - trapped;
    }
    ++walker_.walks;
    const sv39::Walk path = space_.walk_table(address);
    for (int level = first_uncached_level(address, requester.now()); level >= path.level; --level) {
      ++walker_.reads;
      co_await requester.read_table(path.slots[level]);
    }
    if (path.leaf == 0 && space_.engine != nullptr) {
      const Origin own{Origin::Kind::core, walker_.index()};
      co_await space_.engine->resolve(address, access, requester.origin().value_or(own), requester);
    }
    // The mapping may have changed while the reads were under way, and a stale one must not enter.
    const sv39::Walk walk = space_.walk(address);
    entry = nullptr;
    if (!walk.allows(access)) continue;
    remember_walk(address, walk, std::max(walk.level, path.level), requester.now());
    entry = first.tlb.find(address);  // The NIC's other pipeline may have filled it meanwhile.
    if (entry == nullptr) entry = &fill(address, access, walk.level, walk.leaf, requester.now());
  }
  co_return use(*entry, address, access, requester.now());
}

// Tells the other cores of a miss. Returns whether any of them can reach the page.
bool Sv39Mmu::join(Address address, Access access) {
  if (sharing_ == nullptr || access == Access::execute) return false;
  missing_ = address;
  const sv39::Walk walk = space_.walk(address);
  const Address page = align_down(address, walk.leaf == 0 ? page_size : sv39::span_of(walk.level));
  return sharing_->join(walker_.index(), page, address);
}

Tlb::Entry& Sv39Mmu::fill(Address address, Access access, int level, sv39::Entry leaf, Cycle now) {
  Tlb::Entry& entry = first_level(access).tlb.fill(address, level, leaf, now);
  entry.shared = join(address, access);
  missing_ = never;
  return entry;
}

bool Sv39Mmu::share(Address address) {
  Tlb::Entry* entry = dtlb_.tlb.find(address);
  if (entry == nullptr) return page_of(missing_) == page_of(address);
  if (!std::exchange(entry->shared, true)) dtlb_.tlb.unfilter(*entry);
  return true;
}

void Sv39Mmu::watch_stores(Address page, Reserver /*reserver*/) {
  if (sharing_ != nullptr) data_hits.erase(page);
}

int Sv39Mmu::first_uncached_level(Address address, Cycle now) {
  if (!walk_cache_.present() || address >= sv39::user_end) return sv39::top_level;
  for (int level = 1; level <= sv39::top_level; ++level) {
    if (Tlb::Entry* entry = walk_cache_.find_level(address, level)) {
      entry->last_use = now;
      ++walker_.cache_hits;
      return level - 1;
    }
  }
  return sv39::top_level;
}

void Sv39Mmu::remember_walk(Address address, const sv39::Walk& walk, int last_read, Cycle now) {
  if (l2_.tlb.present() && l2_.tlb.find(address) == nullptr) {
    l2_.tlb.fill(address, walk.level, walk.leaf, now);
  }
  for (int level = sv39::top_level; walk_cache_.present() && level > last_read; --level) {
    if (walk_cache_.find_level(address, level) == nullptr) walk_cache_.fill(address, level, 0, now);
  }
}

void Sv39Mmu::invalidate(Address begin, Address end) {
  for (Tlb* tlb : {&itlb_.tlb, &dtlb_.tlb, &l2_.tlb, &walk_cache_}) tlb->invalidate(begin, end);
}

void Sv39Mmu::switch_thread(Reserver thread) {
  if (window_) window_->switch_thread(thread);
}

}  // namespace farside
