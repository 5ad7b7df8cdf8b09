// The core's general way to memory, for accesses that may have to wait.
#include "components/core/in_order_core.h"

namespace farside {

Task<> InOrderCore::fetch() {
  if (timed_) {
    const std::optional<Address> physical = co_await mmu_.translate(pc_, Access::execute, *this);
    if (physical) {
      const Cycle arrives = co_await touch(l1i_, *physical, false, Stall::fetch);
      co_await await_line(l1i_, arrives, Stall::fetch);
      if (block_ == nullptr) go_to(pc_);
      if (block_ != nullptr) op_ = block_->first;
    }
  } else {
    go_to(pc_);
  }
  if (block_ != nullptr && (op_ != nullptr || !timed_)) co_return;
  // Either this page is absent, or the instruction runs into the next one and that is.
  const bool first_half = wiring_.space.walk(pc_).allows(Access::execute);
  co_await take_trap({isa::Trap::Cause::access, first_half ? pc_ + 2 : pc_, Access::execute});
}

Task<> InOrderCore::load_or_store() {
  const Op& op = *op_;
  const std::optional<Cycle> arrives =
      co_await access(address_of(op), op.size, op.reading != 0 ? Access::read : Access::write);
  if (!arrives || !execute(op)) {
    co_await take_trap(trap_);
    co_return;
  }
  load_arrives(op, *arrives);
  pc_ += op.length;
  ++op_;
  retire();
}

// Translates and starts an access, and returns when its data arrives. One that spans lines takes
// them in turn. Empty after leaving a trap in `trap_`.
Task<std::optional<Cycle>> InOrderCore::access(Address address, Bytes size, Access kind) {
  if (now_ < ordered_until_) co_await await_order(kind == Access::read);
  Cycle arrives = now_;
  if (!timed_) co_return arrives;
  for (Bytes done = 0; done < size;) {
    const Address at = address + done;
    if (done != 0) {
      if (kind == Access::read) co_await await_line(l1d_, arrives, Stall::data_miss);
      stall(Stall::load_use, now_ + 1);
    }
    const std::optional<Address> physical = co_await mmu_.translate(at, kind, *this);
    if (!physical) {
      trap_ = {isa::Trap::Cause::access, at, kind};
      co_return std::nullopt;
    }
    arrives = co_await touch(l1d_, *physical, kind == Access::write, std::nullopt);
    done += l1d_.line - (at & (l1d_.line - 1));
  }
  co_return arrives;
}

// Waits until the cache accepts an access. The wait counts as `cause`, or else as what was full.
Task<Cycle> InOrderCore::touch(Cache& cache, Address physical, bool write,
                               std::optional<Stall> cause, bool whole_line) {
  while (true) {
    co_await timeline_.until(now_);
    const Cache::Outcome outcome =
        whole_line ? cache.overwrite(physical, now_) : cache.access(physical, write, now_);
    if (outcome.refusal == Cache::Refusal::none) co_return outcome.cycle;
    const Stall full =
        outcome.refusal == Cache::Refusal::miss_slots ? Stall::miss_slots : Stall::store_buffer;
    if (outcome.cycle < unknown) {
      // A place whose time is still unknown may fall free sooner.
      stall(cause.value_or(full), std::min(outcome.cycle, timeline_.next_device_event()));
    } else {
      co_await sleep(cause.value_or(full));
    }
  }
}

Task<> InOrderCore::await_line(Cache& cache, Cycle arrives, Stall cause) {
  awaited_cache_ = &cache;
  awaited_ = arrives;
  while (awaited_ >= unknown) co_await sleep(cause);
  stall(cause, awaited_);
}

Task<> InOrderCore::wait_for_tlb(Cycle cycles) {
  stall(Stall::tlb, now_ + cycles);
  co_await timeline_.until(now_);
}

Task<> InOrderCore::read_table(Address physical) {
  const Cycle arrives = co_await touch(l1d_, physical, false, Stall::tlb);
  const Cycle as_a_hit = now_ + l1d_.latency;
  co_await await_line(l1d_, arrives, Stall::tlb);
  stall(Stall::tlb, as_a_hit);
}

Task<bool> InOrderCore::resolve_fault(Address address, Access access) {
  hart_.pc = pc_;
  co_await timeline_.until(now_);
  Bill bill{.origin = {Origin::Kind::core, wiring_.id}};
  if (!wiring_.kernel.page_fault(address, access, bill)) co_return false;
  co_await pay(bill);
  co_return true;
}

}  // namespace farside
