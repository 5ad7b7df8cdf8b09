#include "components/accelerator/rab.h"

#include "components/base/text.h"

namespace farside::accelerator {
namespace {

constexpr Cycle lookup_cycles = 1;

constexpr bool writes(std::uint64_t miss) { return (miss & FARSIDE_MISS_WRITES) != 0; }
constexpr Access access_of(bool write) { return write ? Access::write : Access::read; }

}  // namespace

Rab::Rab(Domain& domain, Port& port)
    : slices(domain.settings.slices, domain.rab_stats),
      domain_(domain),
      port_(port),
      ideal_(domain.settings.handler == Handler::ideal),
      driver_(domain) {
  if (domain.settings.handler == Handler::accelerator)
    slices.map_root(domain.space.walk_table(0).slots[sv39::top_level]);
}

unsigned Rab::add_requester(Agent& agent) {
  requesters_.push_back({&agent});
  return requesters_.size() - 1;
}

Task<Rab::Target> Rab::translate(unsigned requester, Address address, Bytes size, bool write) {
  Agent& agent = *requesters_[requester].agent;
  RabStats& stats = domain_.rab_stats;
  while (true) {
    agent.cycle += lookup_cycles;
    if (ideal_) {
      const sv39::Walk walk = domain_.space.walk(address);
      if (walk.allows(access_of(write))) {
        ++stats.hits;
        co_return Target{walk.physical(address), !domain_.settings.direct};
      }
    } else if (const Slice* slice = slices.use(address, size, write);
               slice != nullptr && !slice->level) {
      ++stats.hits;
      co_return Target{slice->translate(address), slice->coherent};
    }

    requesters_[requester].address = address;
    const std::uint64_t miss = page_of(address) | requester << 1 | (write ? 1 : 0);
    const Cycle missed = agent.cycle;
    if (domain_.settings.handler == Handler::accelerator) {
      misses_.push_back(miss);
      if (handler_ != nullptr) handler_->wake(Awaits::work, missed);
    } else {
      interrupt_host({miss}, missed);
    }
    co_await agent.sleep(Awaits::slice);
    if (ideal_) continue;  // It has waited only for the OS to allocate the page.
    ++stats.misses;
    stats.miss_cycles += agent.cycle - missed;
  }
}

Task<sv39::Entry> Rab::read_table(Agent& reader, Address address) {
  const Cycle began = reader.cycle;
  reader.cycle += lookup_cycles;
  const Slice* table = slices.find(address, sizeof(sv39::Entry), false);
  if (table == nullptr) co_return 0;
  const Address physical = table->translate(address);
  const sv39::Entry entry = domain_.space.memory().read_word(physical);
  slices.snoop(*table, address, entry);
  reader.cycle =
      co_await port_.access(physical, sizeof entry, false, table->coherent, reader.cycle);
  ++domain_.rab_stats.table_reads;
  domain_.rab_stats.table_cycles += reader.cycle - began;
  co_return entry;
}

Task<std::uint64_t> Rab::take_miss(Agent& handler) {
  handler_ = &handler;
  while (misses_.empty()) co_await handler.sleep(Awaits::work);
  const std::uint64_t miss = misses_.front();
  misses_.pop_front();
  co_return miss;
}

// A slice may be shorter than a page, so the requester's own address counts if there is one.
unsigned Rab::probe(std::uint64_t miss) const {
  const std::uint64_t number = page_offset(miss) >> 1;
  const bool known =
      number < requesters_.size() && page_of(requesters_[number].address) == page_of(miss);
  const Address address = known ? requesters_[number].address : page_of(miss);
  const Slice* slice = slices.find(address, page_size - page_offset(address), writes(miss));
  return slice != nullptr && !slice->level ? slices.index_of(*slice) + 1 : 0;
}

Rab::Requester* Rab::waiting_for(std::uint64_t miss) {
  const std::uint64_t number = page_offset(miss) >> 1;
  if (number >= requesters_.size()) return nullptr;
  return requesters_[number].agent->awaits() == Awaits::slice ? &requesters_[number] : nullptr;
}

void Rab::retry(std::uint64_t miss, Cycle cycle) {
  if (const Requester* requester = waiting_for(miss)) requester->agent->wake(Awaits::slice, cycle);
}

void Rab::forward(std::uint64_t miss, unsigned slice, Cycle cycle) {
  interrupt_host({miss, slice}, cycle);
}

void Rab::interrupt_host(HostMiss request, Cycle cycle) {
  host_misses_.push_back(request);
  driver_.wake(Awaits::work, cycle);
}

// One interrupt serves every miss that has come by the time the queue runs empty.
Task<> Rab::run_driver() {
  const Settings& settings = domain_.settings;
  while (true) {
    if (host_misses_.empty()) co_await driver_.sleep(Awaits::work);
    const Cycle began = driver_.cycle;
    co_await driver_.spend(ideal_ ? 0 : settings.interrupt + settings.schedule);
    for (; !host_misses_.empty(); host_misses_.pop_front()) co_await serve(host_misses_.front());
    domain_.kernel.charge_interrupt(domain_.to_node(driver_.cycle - began));
  }
}

Task<> Rab::serve(HostMiss request) {
  const Settings& settings = domain_.settings;
  const Requester* requester = waiting_for(request.miss);
  if (requester == nullptr || domain_.offload.abandoned()) co_return;
  const Access access = access_of(writes(request.miss));
  const Address address = requester->address;
  if (ideal_) {
    co_await fault_in(*requester, access);
  } else {
    ++domain_.rab_stats.host_misses;
    co_await driver_.spend(settings.read);
    const bool needed = probe(request.miss) == 0;
    if (needed) {
      co_await driver_.spend(settings.walk);
      co_await fault_in(*requester, access);
    }
    co_await driver_.spend((needed ? settings.configure : 0) + settings.wake);
    // The program may have unmapped the page meanwhile. Then the retry misses again.
    if (const sv39::Walk walk = domain_.space.walk(address); needed && walk.allows(access)) {
      slices.write(request.slice ? *request.slice : victim(),
                   Slice::of_leaf(walk, address, !settings.direct));
    }
  }
  retry(request.miss, driver_.cycle);
}

Task<> Rab::fault_in(const Requester& requester, Access access) {
  if (domain_.offload.abandoned() || domain_.space.walk(requester.address).allows(access))
    co_return;
  Timeline& timeline = domain_.node.timeline;
  Bill bill{.origin = {Origin::Kind::device}};
  if (!domain_.kernel.page_fault(requester.address, access, bill)) {
    domain_.offload.fail(requester.agent->pc,
                         concat("segmentation fault on the accelerator: ",
                                access == Access::write ? "store to" : "load from",
                                " the unmapped or protected address ", hex(requester.address)),
                         requester.address);
    co_return;
  }
  co_await timeline.until(timeline.now() + bill.cycles);
  for (const Bill::Traffic& traffic : bill.traffic) {
    const Cycle issued = timeline.now() + traffic.size / sizeof(std::uint64_t);
    const Cycle done =
        co_await port_.touch(domain_.coherent, traffic.physical, traffic.size, traffic.write);
    co_await timeline.until(std::max(issued, done));
  }
  for (const auto& wait : bill.waits) co_await wait();
  driver_.cycle = std::max(driver_.cycle, domain_.from_node(timeline.now()));
}

unsigned Rab::victim() {
  if (domain_.settings.lru) return slices.coldest(0);
  return std::exchange(next_victim_, (next_victim_ + 1) % domain_.settings.slices);
}

}  // namespace farside::accelerator
