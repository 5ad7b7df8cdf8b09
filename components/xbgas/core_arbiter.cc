#include "components/xbgas/core_arbiter.h"

#include "components/xbgas/effect.h"
#include "isa/registers.h"

namespace farside {

using isa::xbgas::Action;
using isa::xbgas::Operand;
using isa::xbgas::Operation;

bool CoreArbiter::execute_locally(const Operation& operation, Reserver thread) {
  Extent extent = Extent::at(operation.address, operation.width);
  for (Extent::Part& part : extent.parts) {
    if (part.size == 0) continue;
    const Address address = extent.address_of(part);
    const sv39::Walk found = space_.walk(address);
    if (!found.allows(writes(operation.action) ? Access::write : Access::read)) return false;
    part.physical = found.physical(address);
  }
  ++stats_.local;
  write_result(
      operation,
      take_effect(operation.action, extent, operation.value, operation.desired, space_, thread),
      hart_);
  return true;
}

bool CoreArbiter::send(const Operation& operation, Address pc) {
  if (operation.action == Action::store_conditional && reserved_ != operation.space) {
    reserved_.reset();
    write_result(operation, 1, hart_);
    client_->remote_progress(operation.result_register);
    return true;
  }
  if (!nic_.submit({operation, core_, pc, hart_.x[isa::reg::ra], this})) return false;
  if (operation.action == Action::load_reserved) reserved_ = operation.space;
  if (operation.action == Action::store_conditional) reserved_.reset();
  ++counter_for(operation.action);
  ++unacknowledged_;
  if (operation.has_result()) ++results_due_;
  return true;
}

void CoreArbiter::result(const Operation& operation, std::uint64_t value) {
  if (!operation.has_result()) return;
  write_result(operation, value, hart_);
  --results_due_;
  client_->remote_progress(operation.result_file == Operand::File::base ? operation.result_register
                                                                        : 0);
}

void CoreArbiter::acknowledged() {
  if (--unacknowledged_ == 0) client_->remote_progress(0);
}

Stats::Counter& CoreArbiter::counter_for(Action action) {
  if (is_atomic(action)) return stats_.atomics;
  if (is_bulk(action)) return writes(action) ? stats_.bulk_stores : stats_.bulk_loads;
  return writes(action) ? stats_.stores : stats_.loads;
}

}  // namespace farside
