// Instructions that need more than the pipeline. Each ends its block.
#include <cstring>

#include "components/core/in_order_core.h"
#include "isa/fields.h"

namespace farside {

using isa::Kind;

Task<> InOrderCore::run_special() {
  const Op& op = *op_;
  Bill bill;
  bool done = true;
  switch (op.kind) {
    case Kind::xbgas: {
      const isa::xbgas::Instruction& instruction = *block_->xbgas;
      const isa::xbgas::Operation operation = instruction.resolve(op.bits, hart_);
      if (instruction.has_upper_half()) {
        done = co_await run_xbgas(op, instruction.upper_half(op.bits, hart_));
      }
      if (done) done = co_await run_xbgas(op, operation);
      break;
    }
    case Kind::atomic:
    case Kind::load_reserved:
    case Kind::store_conditional:
      done = co_await run_atomic(op);
      break;
    case Kind::fence_i:  // xBGAS runtimes use either fence to finish remote operations.
      if (code_is_private_) forget_code();
      [[fallthrough]];
    case Kind::fence:
      co_await drain();
      break;
    case Kind::counter:
      hart_.set_x(op.destination, read_counter(op));
      break;
    case Kind::wait_for_store:
      if (wiring_.space.reservation(thread_)) {
        wiring_.kernel.wait_for_store(wiring_.id);
        interrupted_ = true;
      }
      break;
    case Kind::system_call:
      co_await enter_kernel();
      retire();
      hart_.pc = pc_ + op.length;
      wiring_.kernel.system_call(wiring_.id, bill);
      go_to(hart_.pc);
      interrupted_ = true;
      co_await pay(bill);
      co_return;
    default:
      if (isa::is_vector_csr(isa::Fields{op.bits}.csr())) co_await await_vector_unit();
      done = guarded([&] { hart_.execute_serialised(op.execute, op.bits, pc_); });
  }
  if (done) {
    retire();
    go_to(pc_ + op.length);
  } else {
    co_await take_trap(trap_);
  }
}

// Waits for the store buffer, every miss, and every vector access and remote operation of this
// core.
Task<> InOrderCore::drain() {
  if (now_ < ordered_until_) co_await await_order(false);
  while (l1d_.drained() >= unknown || wiring_.arbiter.unacknowledged() != 0) {
    co_await sleep(Stall::fence);
  }
  stall(Stall::fence, l1d_.drained());
  co_await timeline_.until(now_);
}

std::uint64_t InOrderCore::read_counter(const Op& op) const {
  const unsigned csr = isa::Fields{op.bits}.csr();
  if (csr == isa::csr_cycle) return now_;
  return csr == isa::csr_time ? wiring_.node.clock.nanoseconds(now_) : instructions();
}

// An atomic holds the core until its line is here.
Task<bool> InOrderCore::run_atomic(const Op& op) {
  const Address address = address_of(op);
  const Access kind = op.kind == Kind::load_reserved ? Access::read : Access::write;
  if (address % op.size != 0) {
    trap_ = {isa::Trap::Cause::misaligned, address, kind};
    co_return false;
  }
  if (isa::Fields{op.bits}.release()) co_await drain();
  const std::optional<Cycle> arrives = co_await access(address, op.size, kind);
  if (!arrives) co_return false;

  if (op.kind == Kind::store_conditional) {
    hart_.set_reservation(wiring_.space.release(thread_, address), address);
  }
  if (!execute(op)) co_return false;
  if (op.kind == Kind::load_reserved) wiring_.space.reserve(thread_, address);
  if (!timed_) co_return true;
  board_.produce(op.destination, now_ + l1d_.latency, Stall::load_use);
  co_await await_line(l1d_, *arrives, Stall::data_miss);
  co_return true;
}

Task<bool> InOrderCore::run_xbgas(const Op& op, isa::xbgas::Operation operation) {
  using isa::xbgas::Operand;
  const Access kind = writes(operation.action) ? Access::write : Access::read;
  Arbiter& arbiter = wiring_.arbiter;
  if (must_be_aligned(operation.action) && operation.address % operation.width != 0) {
    trap_ = {isa::Trap::Cause::misaligned, operation.address, kind};
    co_return false;
  }
  if (operation.release) co_await drain();
  // The instruction has no field for the new value, which is this node's own word at the address.
  if (operation.desired_in_memory) {
    const std::optional<Cycle> own =
        co_await access(operation.address, operation.width, Access::read);
    if (!own) co_return false;
    const sv39::Walk found = wiring_.space.walk(operation.address);
    if (!found.allows(Access::read)) {
      trap_ = {isa::Trap::Cause::access, operation.address, Access::read};
      co_return false;
    }
    std::memcpy(&operation.desired, wiring_.space.memory().at(found.physical(operation.address)),
                operation.width);
    co_await await_line(l1d_, *own, Stall::data_miss);
  }
  // Extended registers have no scoreboard, so a load into one waits for its result.
  const bool blocks = operation.acquire || operation.result_file == Operand::File::extended;

  if (arbiter.is_local(operation)) {
    const std::optional<Cycle> arrives = co_await access(operation.address, operation.width, kind);
    if (!arrives) co_return false;
    if (!arbiter.execute_locally(operation, thread_)) {
      const bool first_page = wiring_.space.walk(operation.address).allows(kind);
      trap_ = {isa::Trap::Cause::access, operation.address + (first_page ? operation.width - 1 : 0),
               kind};
      co_return false;
    }
    if (timed_) board_.load(op.destination, *arrives, now_ + l1d_.latency);
    if (blocks) co_await await_line(l1d_, *arrives, Stall::data_miss);
    co_return true;
  }

  if (now_ < ordered_until_) {
    co_await await_order(kind == Access::read);
    co_await timeline_.until(now_);
  }
  board_.produce(op.destination, never, Stall::remote);
  while (!arbiter.send(operation, pc_)) {
    co_await sleep(Stall::nic_queue);
    co_await timeline_.until(now_);
  }
  while (blocks && arbiter.results_due() != 0) co_await sleep(Stall::remote);
  co_return true;
}

}  // namespace farside
