#include "components/base/timeline.h"

namespace farside {
namespace {
// A step's share of the quiet time before it, and so the bound on the relative error it can cause.
constexpr Cycle quiet_per_step = 256;
}  // namespace

void Timeline::run() {
  // Doubling keeps the boundaries of all nodes aligned, so that MPI ranks are busy together.
  const Cycle longest = std::min(steps_.quantum, (engine_now_ - quiet_since_) / quiet_per_step);
  while (2 * step_ <= longest) step_ *= 2;
  horizon_ = std::min((engine_now_ / step_ + 1) * step_, steps_.limit);

  while (std::min(devices_.next, harts_.next) < start_limit()) {
    Queue& queue = devices_.next <= harts_.next ? devices_ : harts_;
    const Event event = queue.events.top();
    queue.events.pop();
    queue.next = queue.events.empty() ? never : queue.events.top().cycle;
    now_ = event.cycle;
    unit_ = static_cast<Unit>(event.order >> unit_shift);
    event.action(event.object, event.argument);
  }
}

Cycle Timeline::next_activation() const {
  const Cycle next = std::min(devices_.next, harts_.next);
  if (next == never || reached_limit()) return never;
  if (next >= steps_.limit) return steps_.limit;
  return std::max(engine_now_, replies_due_ == 0 ? next - next % step_ : next);
}

}  // namespace farside
