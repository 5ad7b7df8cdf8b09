#include "components/os/global_exit.h"

#include "components/base/text.h"
#include "components/os/layout.h"
#include "components/os/process.h"

namespace farside {
namespace {

constexpr Picoseconds grace_period = 100'000'000'000;  // An assumption.

}  // namespace

void GlobalExit::request(Bill& bill) {
  if (process_.memory.areas().find(layout::exit_request) != nullptr) return;
  process_.memory.map({layout::exit_request, layout::barrier, sv39::readable | sv39::writable},
                      bill);
  if (process_.exit_code || in_grace_period_) return;
  start_grace_period();
  const SignalAction runtime{.handler = handler_, .flags = SA_RESTART, .mask = ~SignalSet{0}};
  process_.signals.force(Signals::last,
                         handler_ != 0 ? runtime : process_.signals.action(Signals::last));
}

void GlobalExit::start_grace_period() {
  if (std::exchange(in_grace_period_, true)) return;
  process_.scheduler.expect_wakeups(1);
  Timeline& timeline = process_.node.timeline;
  timeline.at<&GlobalExit::kill>(timeline.now() + process_.node.clock.cycle_at(grace_period),
                                 Unit::os, this);
}

void GlobalExit::cancel() {
  if (std::exchange(in_grace_period_, false)) process_.scheduler.expect_wakeups(-1);
}

void GlobalExit::kill(std::uint64_t /*unused*/) {
  if (!in_grace_period_) return;
  process_.warn(concat("a PE was killed, since its exit handlers had not finished ",
                       format_quantity(Quantity::time, grace_period), " after a global exit"));
  int status = EXIT_FAILURE;
  process_.space.read(layout::exit_status, std::as_writable_bytes(std::span(&status, 1)),
                      Access::read);
  process_.exit(status);
}

}  // namespace farside
