// One of the cluster's harts. Spike executes its instructions: RV64GC without LR and SC.
//
// Each takes one cycle, with one more for a jump, two for a taken branch and 31 for a division
// (assumptions). It has no cache, so it waits for every access to shared memory, stores too.
#pragma once

#include <array>

#include "components/accelerator/code.h"
#include "components/accelerator/dma_channel.h"
#include "components/accelerator/event_unit.h"

namespace farside::accelerator {

// What the harts share during one offload.
struct Hardware {
  Hardware(Domain shared, Scratchpad& local) : domain(std::move(shared)), scratchpad(local) {}

  Domain domain;
  Scratchpad& scratchpad;
  Port port{domain};
  Rab rab{domain, port};
  EventUnit events;
  Code code{domain.space};
};

class SmallHart {
 public:
  static constexpr Bytes stack_size = 4096;

  SmallHart(Hardware& hardware, unsigned id, isa::Hart& spike);

  // Calls the offload's entry, and then sleeps for good.
  Task<> run();

  Agent agent;
  DmaChannel dma;

 private:
  using Op = Code::Op;

  // Runs instructions that touch nothing shared. Returns the first that does, if it gets to one.
  std::optional<Op> run_ahead();
  void execute(const Op& op);
  void execute_special(const Op& op);
  void execute_on(const Op& op, Address address, std::byte* bytes);
  Task<> access_outside(Op op, Address address);
  Task<std::uint64_t> read_register(farside_register which);
  Task<> write_register(farside_register which, std::uint64_t value);
  void start_transfer(Bytes size);
  void fail(const std::string& what, std::optional<Address> address = {});

  Hardware& hardware_;
  Domain& domain_;
  const unsigned id_, workers_, requester_;
  isa::Hart& spike_;
  Stats::Counter& retired_;
  bool stopped_ = false;
  std::array<std::uint64_t, FARSIDE_REGISTER_COUNT> written_{};
  farside_filter_answer answer_ = FARSIDE_ACCEPTED;
  std::array<std::uint64_t, page_size / sizeof(std::uint64_t)> latch_{};  // For Spike to access.
};

}  // namespace farside::accelerator
