// The ways into the firmware, each of which either starts a migration or goes on to the kernel.
#include "components/migration/firmware.h"

#include "isa/registers.h"

namespace farside::migration {

Firmware::Firmware(const Settings& settings, const NodeContext& node, AddressSpace& space,
                   Kernel& kernel, ThreadLender& os)
    : settings_(settings),
      node_(node),
      kernel_(kernel),
      os_(os),
      costs_(os.costs()),
      policy_(PolicyKind::make(settings.policy)) {
  space.add_holder(*this);
  for (CoreId core = settings.cores.visible(); core < settings.cores.all(); ++core) {
    Accelerator& accelerator = accelerators_.emplace_back(core);
    node.stats.push_back(&accelerator.stats);
    const Address slots = os.set_aside(settings.fifo * message_size);
    for (std::uint64_t slot = settings.fifo; slot-- > 0;)
      accelerator.free_slots.push_back(slots + slot * message_size);
  }
}

void Firmware::add_core(Core& core, isa::Hart& hart, VectorUnit& vector) {
  seats_.push_back({&core, &hart, &vector});
}

Firmware::Accelerator* Firmware::accelerator_at(CoreId core) {
  const CoreId first = settings_.cores.visible();
  return core < first ? nullptr : &accelerators_[core - first];
}

void Firmware::interrupt(CoreId core, Step step) {
  seats_[core].steps.push_back(std::move(step));
  seats_[core].core->interrupt();
}

Turn Firmware::schedule(CoreId core, Bill& bill) {
  if (os_.has_ended()) return kernel_.schedule(core, bill);
  Seat& seat = seats_[core];
  Accelerator* self = accelerator_at(core);
  if (!seat.steps.empty()) {
    const Step step = std::move(seat.steps.front());
    seat.steps.pop_front();
    step(bill);
  } else if (self != nullptr && !self->visitor && !self->fifo.empty() &&
             self->fifo.front().writers == 0) {
    accept(*self, bill);
  } else if (const auto cause = self != nullptr ? reason_to_leave(*self) : std::nullopt) {
    release(*self, *cause, nullptr, bill);
  } else {
    return kernel_.schedule(core, bill);
  }
  seat.core->interrupt();
  return {Turn::Kind::idle};
}

void Firmware::system_call(CoreId core, Bill& bill) {
  isa::Hart& hart = *seats_[core].hart;
  const std::uint64_t number = hart.x[isa::reg::a7];
  const isa::Extensions hinted = hart.x[isa::reg::a0];
  const bool is_hint = number == ThreadLender::hint_call;
  if (os_.has_ended() || !os_.needs_kernel(number) || (is_hint && has(core, hinted)))
    return kernel_.system_call(core, bill);
  if (Accelerator* self = accelerator_at(core)) {
    return release(
        *self, Cause::call, [this](CoreId home, Bill& there) { system_call(home, there); }, bill);
  }
  kernel_.system_call(core, bill);
  if (Accelerator* target = is_hint ? choose(core, hinted) : nullptr) {
    hart.x[isa::reg::a0] = 0;
    ++target->stats.hints;
    request(*target, core, bill);
  }
}

// A fault is carried home, since its instruction might not run there to meet it again.
void Firmware::trap(CoreId core, const isa::Trap& trap, Bill& bill) {
  if (os_.has_ended() || !os_.needs_kernel(trap)) return kernel_.trap(core, trap, bill);
  const isa::Extensions needs =
      trap.cause == isa::Trap::Cause::illegal
          ? isa::needed_by(static_cast<std::uint32_t>(trap.value), settings_.dialect)
          : 0;
  if (Accelerator* self = accelerator_at(core)) {
    if (!has(core, needs)) return release(*self, Cause::instruction, nullptr, bill);
    const auto serve = [this, trap](CoreId home, Bill& there) {
      there.origin = {Origin::Kind::core, home};
      if (trap.cause != isa::Trap::Cause::access ||
          !kernel_.page_fault(trap.value, trap.access, there)) {
        kernel_.trap(home, trap, there);
      }
    };
    return release(*self, Cause::fault, serve, bill);
  }
  Accelerator* target = has(core, needs) ? nullptr : choose(core, needs);
  if (target == nullptr) return kernel_.trap(core, trap, bill);
  bill.cycles += costs_.illegal;
  request(*target, core, bill);
}

// What is refused here comes back as a trap. The allocation engine has had its turn by then.
bool Firmware::page_fault(Address address, Access access, Bill& bill) {
  return accelerator_at(bill.origin.core) == nullptr && kernel_.page_fault(address, access, bill);
}

}  // namespace farside::migration
