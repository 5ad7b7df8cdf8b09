#include "components/xbgas/dma.h"

#include "components/base/text.h"

namespace farside {

Dma::Dma(const NicWiring& wiring)
    : timeline_(wiring.node.timeline),
      space_(wiring.space),
      mmu_(wiring.mmu),
      memory_(wiring.memory),
      kernel_(wiring.kernel),
      line_(wiring.line),
      tracer_(wiring.node.tracer),
      burst_done_(timeline_, Unit::nic) {}

bool Dma::translate_quickly(Extent& extent, Access access) {
  const Address reading = access == Access::read ? 1 : 0;
  unsigned pages = 0;
  for (Extent::Part& part : extent.parts) {
    if (part.size == 0) continue;
    part.physical = extent.address_of(part);
    if (!mmu_.data_hits.hit(part.physical, reading, now())) return false;
    ++pages;
  }
  mmu_.count_hits(0, pages);
  return true;
}

Task<bool> Dma::translate(Extent& extent, Access access) {
  do {  // NOLINT(*-avoid-do-while)
    for (Extent::Part& part : extent.parts) {
      if (part.size == 0) continue;
      const std::optional<Address> physical =
          co_await mmu_.translate(extent.address_of(part), access, *this);
      if (!physical) co_return false;
      part.physical = *physical;
    }
  } while (!still_mapped(extent, access));
  co_return true;
}

// The first page may have been unmapped while the second was being translated.
bool Dma::still_mapped(Extent& extent, Access access) {
  if (extent.parts[1].size == 0) return true;
  const sv39::Walk first = space_.walk(extent.address);
  return first.allows(access) && first.physical(extent.address) == extent.parts[0].physical;
}

// The OS runs on one of the node's cores while the NIC waits.
Task<bool> Dma::resolve_fault(Address address, Access access) {
  const Cycle began = now();
  Bill bill{.origin = origin_};
  if (!kernel_.page_fault(address, access, bill)) co_return false;
  co_await timeline_.until(now() + bill.cycles);
  for (const Bill::Traffic& traffic : bill.traffic) {
    const Cycle issued = now() + traffic.size / sizeof(std::uint64_t);
    co_await this->access({0, {{{traffic.physical, traffic.size}}}}, traffic.write);
    co_await timeline_.until(issued);
  }
  for (const auto& wait : bill.waits) co_await wait();
  kernel_.charge_interrupt(now() - began);
  fault_cycles_ += now() - began;
  if (tracer_ != nullptr) tracer_->span("NIC faults", "page fault", began, now(), hex(address));
  co_return true;
}

std::uint32_t Dma::issue(const Extent& extent, bool write, Burst burst) {
  const std::uint32_t slot = bursts_.add(burst);
  Cycle issued = now();
  for (const Extent::Part& part : extent.parts) {
    if (part.size == 0) continue;
    for (Address line = align_down(part.physical, line_); line < part.physical + part.size;
         line += line_) {
      const bool whole_line = write && covers(part.physical, part.size, line, line_);
      const Cycle done = memory_.access({line, write, issued++, this, slot, whole_line});
      if (done == unknown) {
        ++burst.replies_due;
      } else {
        burst.done = std::max(burst.done, done);
      }
    }
  }
  bursts_[slot] = burst;
  return slot;
}

void Dma::start(const Extent& extent, bool write, Listener& listener, std::uint64_t token) {
  const std::uint32_t slot = issue(extent, write, {&listener, token});
  if (bursts_[slot].replies_due == 0) finish(slot);
}

Task<> Dma::access(Extent extent, bool write) {
  const std::uint32_t slot = issue(extent, write, {nullptr, 0});
  if (bursts_[slot].replies_due != 0) co_await burst_done_.sleep();
  const Cycle done = bursts_[slot].done;
  bursts_.remove(slot);
  co_await timeline_.until(done);
}

void Dma::completed(std::uint32_t token, Cycle cycle) {
  Burst& burst = bursts_[token];
  burst.done = std::max(burst.done, cycle);
  if (--burst.replies_due != 0) return;
  if (burst.listener == nullptr) {
    burst_done_.notify(burst.done);
  } else {
    finish(token);
  }
}

void Dma::finish(std::uint32_t slot) {
  const Burst& burst = bursts_[slot];
  timeline_.at<&Listener::accessed>(burst.done, Unit::nic, burst.listener, burst.token);
  bursts_.remove(slot);
}

}  // namespace farside
