#include "components/alloc/work.h"

#include <algorithm>

namespace farside::alloc {

Task<Cycle> WorkQueue::serve(const Work& work) {
  const Cycle arrived = timeline_.now();
  Sleeper caller{timeline_.unit(), {}};
  if (std::exchange(busy_, true)) {
    waiting_.push_back(&caller);
    co_await caller.sleep();
  }
  const Cycle began = now_ = std::max(now_, arrived);
  served_ = &caller;
  for (const Work::Step& step : work.steps) {
    now_ += step.after;
    co_await timeline_.until(now_);
    issue(step);
    if (replies_due_ != 0) co_await caller.sleep();
  }
  now_ += work.cycles;
  busy_ = !waiting_.empty();
  if (busy_) {
    wake(*waiting_.front());
    waiting_.pop_front();
  }
  co_await timeline_.until(now_);
  co_return began - arrived;
}

void WorkQueue::issue(const Work::Step& step) {
  MemoryClient* const client = step.kind == Work::Kind::posted_write ? nullptr : this;
  const bool write = step.kind != Work::Kind::read;
  Cycle issued = now_;
  for (Address line = align_down(step.physical, line_); line < step.physical + step.size;
       line += line_) {
    const bool whole_line = write && covers(step.physical, step.size, line, line_);
    const Cycle done = memory_->access({line, write, issued++, client, 0, whole_line});
    if (client == nullptr) continue;
    if (done == unknown) {
      ++replies_due_;
    } else {
      now_ = std::max(now_, done);
    }
  }
}

void WorkQueue::completed(std::uint32_t /*token*/, Cycle cycle) {
  now_ = std::max(now_, cycle);
  if (--replies_due_ == 0) wake(*served_);
}

}  // namespace farside::alloc
