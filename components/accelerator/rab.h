// The Remapping Address Block in time: look-ups, the miss queue, and the host's driver, which
// serves every miss under rab.handler=host and otherwise only what the page table cannot answer.
//
// A requester has one miss at a time, so the queue cannot overflow.
#pragma once

#include <deque>

#include "components/accelerator/port.h"
#include "components/accelerator/slices.h"

namespace farside::accelerator {

class Rab {
 public:
  struct Target {
    Address physical;
    bool coherent;
  };

  Rab(Domain& domain, Port& port);

  // Gives an agent the number by which its misses name it.
  unsigned add_requester(Agent& agent);
  // The requester's TRYX register: it sleeps on a miss, and tries again until a slice allows the
  // access, which must lie in one page. The result holds until the caller next waits.
  Task<Target> translate(unsigned requester, Address address, Bytes size, bool write);
  // The entry at an address in FARSIDE_TABLES, or 0 if no table is mapped there.
  Task<sv39::Entry> read_table(Agent& reader, Address address);

  // For the miss-handling thread.
  Task<std::uint64_t> take_miss(Agent& handler);
  // One more than the number of a slice that allows the miss, or 0.
  unsigned probe(std::uint64_t miss) const;
  void retry(std::uint64_t miss, Cycle cycle);
  void forward(std::uint64_t miss, unsigned slice, Cycle cycle);

  Task<> run_driver();

  Slices slices;

 private:
  struct Requester {
    Agent* agent;
    Address address = 0;  // Of its latest miss.
  };
  struct HostMiss {
    std::uint64_t miss;
    std::optional<unsigned> slice;  // Empty if the driver chooses.
  };

  Requester* waiting_for(std::uint64_t miss);
  void interrupt_host(HostMiss request, Cycle cycle);
  Task<> serve(HostMiss request);
  Task<> fault_in(const Requester& requester, Access access);
  unsigned victim();

  Domain& domain_;
  Port& port_;
  const bool ideal_;
  std::vector<Requester> requesters_;
  std::deque<std::uint64_t> misses_;
  Agent* handler_ = nullptr;
  Agent driver_;
  std::deque<HostMiss> host_misses_;
  unsigned next_victim_ = 0;
};

}  // namespace farside::accelerator
