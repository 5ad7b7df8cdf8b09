// The core's side of the vector unit, and the order that scalar accesses must keep.
#include "components/core/in_order_core.h"
#include "isa/fields.h"

namespace farside {

using Need = VectorUnit::Step::Need;

// Walks for the vector unit, and leaves any fault for Spike to find at its element.
class InOrderCore::VectorRequester final : public Requester {
 public:
  explicit VectorRequester(Requester& core) : core_(core) {}

  Cycle now() const override { return core_.now(); }
  Task<> wait_for_tlb(Cycle cycles) override { return core_.wait_for_tlb(cycles); }
  Task<> read_table(Address physical) override { return core_.read_table(physical); }
  Task<bool> resolve_fault(Address /*address*/, Access /*access*/) override { co_return false; }

 private:
  Requester& core_;
};

// Empty once the instruction has retired.
std::optional<InOrderCore::Stop> InOrderCore::issue_vector(const Op& op) {
  if (isa::Fields{op.bits}.is_float_or_vector_access() && !in_order(now_)) return Stop::order;
  vector_step_ = vector_.start(op.bits, now_, &op - block_->first);
  if (vector_step_.need != Need::nothing) return Stop::vector;
  stall(Stall::vector, vector_step_.cycle);
  refresh_order();
  if (!execute(op)) return Stop::trap;
  pc_ += op.length;
  retire();
  return std::nullopt;
}

// After a fault Spike stops at the same element and sets vstart, and the instruction starts again
// from there once the fault is served. A fault-only-first load shortens vl instead.
Task<> InOrderCore::resume_vector() {
  co_await follow(vector_step_);
  const Op& op = *op_;
  if (execute(op)) {
    retire();
    go_to(pc_ + op.length);
  } else {
    co_await take_trap(trap_);
  }
}

// Does what the unit needs, until its instruction is answered.
Task<> InOrderCore::follow(VectorUnit::Step step, Stall cause) {
  while (step.need == Need::reply || step.need == Need::translation) {
    if (step.need == Need::reply) {
      step = vector_.resume();  // The reply may have come while the core was catching up.
      if (step.need == Need::reply) co_await sleep(cause);
      continue;
    }
    stall(cause, step.cycle);
    co_await timeline_.until(now_);
    VectorRequester requester(*this);
    const std::optional<Address> physical =
        co_await vector_.mmu().translate(step.address, step.access, requester);
    step = vector_.translated(physical, now_);
  }
  refresh_order();
  if (step.need == Need::flush) co_await await_vector_unit(cause);
  stall(cause, step.need == Need::flush ? now_ + step.cycle : step.cycle);
}

Task<> InOrderCore::await_vector_unit(Stall cause) {
  while (vector_.idle() >= unknown) co_await sleep(cause);
  stall(cause, vector_.idle());
}

Task<> InOrderCore::move_vector_state(Bill::VectorState state) {
  for (unsigned part = 0; part < VectorUnit::state_parts; ++part) {
    co_await timeline_.until(now_);
    co_await follow(vector_.move_state(part, state.physical, state.save, now_), Stall::os);
  }
  co_await await_vector_unit(Stall::os);
}

void InOrderCore::vector_progress(Cycle cycle) {
  refresh_order();
  wakeup_.notify(cycle);
}

// What holds up the next scalar load, or the next store.
Scoreboard::Wait InOrderCore::order_for(bool reading) const {
  const Cycle vector = vector_.scalar_access_from[reading ? 1 : 0];
  if (reading && load_port_free_ > vector) return {load_port_free_, Stall::data_miss};
  return {vector, Stall::vector};
}

Task<> InOrderCore::await_order(bool reading) {
  while (order_for(reading).until >= unknown) co_await sleep(order_for(reading).cause);
  stall(order_for(reading).cause, order_for(reading).until);
}

}  // namespace farside
