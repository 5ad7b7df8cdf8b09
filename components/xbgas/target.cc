// The NIC as the target of other nodes' requests.
#include "components/xbgas/xbgas_nic.h"

namespace farside {

using isa::xbgas::Action;

// A request that misses the TLB or faults holds up those behind it, which keeps them in order.
Task<> XbgasNic::run_target() {
  while (true) {
    while (target_.items.empty()) co_await target_.has_work.sleep();
    PacketPtr packet = std::move(target_.items.front());
    target_.items.pop_front();
    packet->journey.lap(&Journey::queue, timeline_.now());

    Extent extent = Extent::at(packet->address, packet->size);
    const Access access =
        writes(static_cast<Action>(packet->action)) ? Access::write : Access::read;
    bool allowed = target_.dma.translate_quickly(extent, access);
    if (!allowed) {
      target_.dma.act_for(packet->source, packet->core);
      allowed = co_await target_.dma.translate(extent, access);
      packet->journey.translated(timeline_.now(), target_.dma.take_fault_cycles());
    }
    if (allowed) {
      execute(std::move(packet), extent);
    } else {
      const bool second_page = wiring_.space.walk(packet->address).allows(access);
      if (second_page) packet->address = extent.address_of(extent.parts[1]);
      packet->kind = Packet::Kind::refusal;
      respond(std::move(packet));
    }
  }
}

void XbgasNic::execute(PacketPtr packet, const Extent& extent) {
  const auto action = static_cast<Action>(packet->action);
  const Reserver reserver = remote_reserver(packet->source, packet->core);
  if (action == Action::bulk_store) {
    extent.write(wiring_.space, packet->data.data(), reserver);
    packet->data = {};
  } else if (action == Action::bulk_load) {
    packet->data.resize(packet->size);
    extent.read(wiring_.space, packet->data.data());
  } else {
    packet->value =
        take_effect(action, extent, packet->value, packet->desired, wiring_.space, reserver);
  }
  packet->kind = Packet::Kind::response;
  target_.dma.start(extent, writes(action), served_, park(std::move(packet)));
}

void XbgasNic::respond(PacketPtr packet) {
  ++stats_.requests_served;
  packet->journey.lap(&Journey::memory, timeline_.now());
  std::swap(packet->source, packet->destination);
  send(std::move(packet));
}

}  // namespace farside
