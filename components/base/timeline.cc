#include "components/base/timeline.h"

namespace farside {

void Timeline::run() {
  horizon_ = std::min((engine_now_ / steps_.length + 1) * steps_.length, steps_.limit);
  while (std::min(devices_.next, harts_.next) < start_limit()) {
    Queue& queue = devices_.next <= harts_.next ? devices_ : harts_;
    const Event event = queue.events.top();
    queue.events.pop();
    queue.next = queue.events.empty() ? never : queue.events.top().cycle;
    now_ = event.cycle;
    unit_ = static_cast<Unit>(event.order >> unit_shift);
    limit_harts();
    event.action(event.object, event.argument);
  }
}

Cycle Timeline::next_activation() const {
  const Cycle next = std::min(devices_.next, harts_.next);
  if (next == never || reached_limit()) return never;
  if (next >= steps_.limit) return steps_.limit;
  return std::max(engine_now_, replies_due_ == 0 ? next - next % steps_.length : next);
}

}  // namespace farside
