// From an accelerator core back to the core that the thread left.
#include "components/base/text.h"
#include "components/migration/firmware.h"

namespace farside::migration {
namespace {

// How soon to look again at a thread that must leave but has yet to retire an instruction.
constexpr Cycle grace = 64;

}  // namespace

// The node has one address space, so every shootdown is for the visitor's.
void Firmware::invalidate(Address /*begin*/, Address /*end*/) {
  for (Accelerator& accelerator : accelerators_) {
    if (!accelerator.visitor) continue;
    accelerator.shot_down = true;
    seats_[accelerator.core].core->interrupt();
  }
}

std::optional<Cause> Firmware::reason_to_leave(Accelerator& self) {
  if (!self.visitor) return std::nullopt;
  const Cycle now = node_.timeline.now();
  std::optional<Cause> cause;
  if (self.shot_down) {
    cause = Cause::shootdown;
  } else if (os_.has_signal(self.core)) {
    cause = Cause::signal;
  } else if (self.is_wanted() && (now >= self.slice_ends || os_.waits_for_store(self.core))) {
    cause = Cause::slice;
  } else {
    if (self.is_wanted()) set_alarm(self, self.slice_ends);
    return std::nullopt;
  }
  // Each visit gets something done, however often signals and shootdowns come.
  if (seats_[self.core].core->instructions() != self.instructions_on_arrival) return cause;
  set_alarm(self, now + grace);
  return std::nullopt;
}

// Events cannot be withdrawn, so one that is set for earlier serves for this as well.
void Firmware::set_alarm(Accelerator& self, Cycle cycle) {
  if (cycle >= self.alarm) return;
  self.alarm = cycle;
  node_.timeline.at<&Firmware::ring>(cycle, Unit::os, this, self.core);
}

void Firmware::ring(std::uint64_t core) {
  Accelerator& self = *accelerator_at(static_cast<CoreId>(core));
  if (self.alarm != node_.timeline.now()) return;
  self.alarm = never;
  if (self.visitor && !os_.has_ended()) seats_[core].core->interrupt();
}

void Firmware::release(Accelerator& self, Cause cause, Errand errand, Bill& bill) {
  const Trip trip = *self.visitor;
  self.visitor.reset();
  Stats::Counter& returns = self.stats.returns[static_cast<std::size_t>(cause)];
  ++returns;
  if (node_.tracer != nullptr) {
    node_.tracer->span(concat("core ", self.core, " visits"), self.stats.name_of(returns),
                       trip.began, node_.timeline.now(), concat("thread ", trip.thread));
  }
  os_.lend(self.core, bill);
  bill.cycles += costs_.release;
  bill.traffic.push_back({trip.slot, message_size, true});
  then(self.core, [this, &self, trip, errand = std::move(errand)](Bill& /*none*/) {
    interrupt(trip.home,
              [this, &self, trip, errand](Bill& there) { receive(self, trip, errand, there); });
  });
}

void Firmware::receive(Accelerator& source, const Trip& trip, const Errand& errand, Bill& bill) {
  bill.cycles += costs_.receive + costs_.wake;
  bill.traffic.push_back({trip.slot, message_size, false});
  then(trip.home, [this, &source, trip, errand](Bill& next) {
    source.free_slots.push_back(trip.slot);
    send_waiting(source, trip.home, next);
    os_.give_back(trip.thread, errand);
  });
}

}  // namespace farside::migration
