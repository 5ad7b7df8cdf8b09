// From an ordinary core to an accelerator core, which serves threads in the order that they asked.
#include <algorithm>

#include "components/migration/firmware.h"

namespace farside::migration {

Firmware::Accelerator* Firmware::choose(CoreId home, isa::Extensions needs) {
  std::vector<Policy::Candidate> candidates;
  for (const Accelerator& one : accelerators_) {
    if (!has(one.core, needs)) continue;
    candidates.push_back({one.core, settings_.cores.isas[one.core],
                          one.fifo.size() + one.overflow.size() + (one.visitor ? 1 : 0)});
  }
  if (candidates.empty()) return nullptr;
  return accelerator_at(policy_->choose({home, needs, candidates}).core);
}

void Firmware::request(Accelerator& target, CoreId home, Bill& bill) {
  ++target.stats.requests;
  if (target.free_slots.empty()) ++target.stats.overflows;
  target.overflow.push_back({os_.lend(home, bill), home, node_.timeline.now()});
  announce(target, target.overflow.back(), home);
  send_waiting(target, home, bill);
}

// Gives a free slot to the thread that has waited longest for one.
void Firmware::send_waiting(Accelerator& target, CoreId sender, Bill& bill) {
  if (target.overflow.empty() || target.free_slots.empty()) return;
  target.fifo.splice(target.fifo.end(), target.overflow, target.overflow.begin());
  Trip& trip = target.fifo.back();
  trip.slot = target.free_slots.back();
  target.free_slots.pop_back();
  bill.cycles += costs_.send;
  bill.traffic.push_back({trip.slot, message_size, true});
  bill.drains = true;
  announce(target, trip, sender);
}

// Interrupts the accelerator once the writer has paid its bill.
void Firmware::announce(Accelerator& target, Trip& trip, CoreId writer) {
  ++trip.writers;
  then(writer, [this, &target, &trip](Bill& /*none*/) {
    --trip.writers;
    seats_[target.core].core->interrupt();
  });
}

void Firmware::accept(Accelerator& self, Bill& bill) {
  const Trip trip = self.fifo.front();
  self.fifo.pop_front();
  self.visitor = trip;
  bill.cycles += costs_.accept;
  bill.traffic.push_back({trip.slot, message_size, false});
  seats_[self.core].vector->mmu().clear();
  os_.place(trip.thread, self.core, bill);
  then(self.core, [this, &self, trip](Bill& /*none*/) {
    const Cycle now = node_.timeline.now();
    self.stats.wait_cycles += now - std::min(now, trip.began);
    self.instructions_on_arrival = seats_[self.core].core->instructions();
    self.slice_ends = now + node_.clock.cycle_at(settings_.time_slice);
    self.shot_down = false;  // It has no translation yet.
  });
}

}  // namespace farside::migration
