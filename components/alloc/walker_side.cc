// What the engine does for a walker that found nothing in the page table.
#include "components/alloc/valinor_engine.h"

namespace farside::alloc {

Task<> ValinorEngine::resolve(Address address, Access access, Origin origin, Requester& requester) {
  if (!is_hardware() || address >= sv39::user_end || (!allocating_ && holdings_.empty())) co_return;
  co_await requester.wait_for_tlb(0);
  const Cycle began = timeline_.now();
  const Address page = page_of(address);
  origin_ = origin;
  Work work{.cycles = settings_.latency};
  const bool known = translate(page, work);
  stats_.queue_cycles += co_await queue_.serve(work);

  if (known) {
    ++stats_.translations;
    stats_.translation_cycles += timeline_.now() - began;
  } else {
    bool placed = false;
    if (allocating_) placed = co_await first_touch(page, access, origin);
    const Cycle latency = timeline_.now() - began;
    requester.count_fault(latency);
    if (placed) {
      ++stats_.faults;
      stats_.fault_cycles += latency;
      stats_.fault_latency.add(latency);
      if (node_.tracer != nullptr) {
        node_.tracer->span("allocation engine", "first touch", began, timeline_.now(),
                           hex(page) + " at " + hex(sv39::frame_of(leaf_of(page))));
      }
    } else if (!holdings_.holds(page)) {
      stats_.fallback_cycles += latency;
    }
  }
  co_await requester.wait_for_tlb(std::max(timeline_.now(), requester.now()) - requester.now());
}

Task<bool> ValinorEngine::first_touch(Address page, Access access, const Origin& origin) {
  Work search;
  filter_.look_up(host_->region_at(page), host_->region_count(), search);
  co_await filter_queue_.serve(search);

  // Meanwhile another unit may have faulted on the page, or changed its area.
  const std::optional<Region> region = host_->region_at(page);
  if (!region || !region->anonymous || (region->permissions & sv39::permission_for(access)) == 0 ||
      !allocating_ || host_->in_page_table(page)) {
    co_return false;
  }
  Errand errand{.work = {.cycles = settings_.latency}};
  bool placed = false;
  if (holdings_.holds(page)) {
    errand.awaits_zeroer = true;  // It queues behind the call that placed the page.
  } else {
    origin_ = origin;
    placed = allocate(page, region->permissions, errand).has_value();
    if (!placed) declined_.insert(page);
  }
  co_await spend(errand);
  co_return placed;
}

bool ValinorEngine::translate(Address page, Work& work) {
  sv39::Entry entry = 0;
  guarded([&] {
    entry = policy_->translate(page / page_size, work);
    holdings_.check_translation(page, entry, *policy_);
  });
  return entry != 0;
}

std::optional<Address> ValinorEngine::allocate(Address page, sv39::Entry permissions,
                                               Errand& errand) {
  std::optional<Address> frame;
  guarded([&] {
    const sv39::Entry entry = policy_->allocate(page / page_size, permissions, errand.work);
    if (entry == 0) return;
    holdings_.add(page, entry, permissions, *policy_);
    frame = sv39::frame_of(entry);
  });
  if (!frame) return frame;
  ++stats_.pages_placed;
  if (origin_.source.value_or(node_.id) != node_.id) ++stats_.remote_pages_placed;
  if (zeroer_.take(*frame)) errand.to_clear.push_back(*frame);
  errand.awaits_zeroer = zeroer_.is_clearing(*frame);
  return frame;
}

Task<> ValinorEngine::spend(const Errand& errand) {
  stats_.queue_cycles += co_await queue_.serve(errand.work);
  wake_background();
  if (errand.awaits_zeroer || !errand.to_clear.empty()) co_await zeroer_.clear(errand.to_clear);
}

void ValinorEngine::wake_background() {
  if (!is_hardware() || !policy_->has_background()) return;
  background_due_ = true;
  background_wakeup_.notify(timeline_.now());
}

// Each piece joins the back of the queue, so a call waits for at most one.
Task<> ValinorEngine::work_in_background() {
  while (true) {
    while (!std::exchange(background_due_, false)) co_await background_wakeup_.sleep();
    Work work{.cycles = 1};
    origin_ = {};
    guarded([&] { background_due_ = policy_->has_background() && policy_->background(work); });
    co_await queue_.serve(work);
  }
}

}  // namespace farside::alloc
