// Packets in and out. The pipelines are in requester.cc and target.cc.
#include "components/xbgas/xbgas_nic.h"

namespace farside {
namespace {

using isa::xbgas::Action;

Bytes payload_of(const Packet& packet) {
  const auto action = static_cast<Action>(packet.action);
  if (packet.kind == Packet::Kind::refusal) return 0;
  if (packet.kind == Packet::Kind::request && action == Action::compare_swap)
    return 2 * packet.size;
  if (packet.kind == Packet::Kind::request) return writes(action) ? packet.size : 0;
  return !writes(action) || is_atomic(action) ? packet.size : 0;
}

}  // namespace

XbgasNic::XbgasNic(const Settings& settings, const NicWiring& wiring)
    : settings_(settings),
      wiring_(wiring),
      timeline_(wiring.node.timeline),
      requester_(wiring),
      target_(wiring),
      lander_(wiring) {
  wiring.node.stats.insert(wiring.node.stats.end(), {&stats_, &parts_, &histograms_, &traffic_});
  WorkQueue::Sender& sender = *this;
  if (settings.rdma) work_queue_ = std::make_unique<WorkQueue>(wiring, settings.nodes, sender);
}

void XbgasNic::start() {
  requester_.task = run_requester();
  target_.task = run_target();
  lander_.task = run_lander();
  if (work_queue_) work_queue_->start();
}

void XbgasNic::send(PacketPtr packet) {
  const Bytes payload = payload_of(*packet);
  packet->wire_bytes = static_cast<std::uint32_t>(settings_.header + payload);
  stats_.bytes_sent += packet->wire_bytes;
  traffic_.bytes[packet->destination] += packet->wire_bytes;
  stats_.payload_bytes_sent += payload;
  const Cycle departure = timeline_.now() + settings_.latency;
  if (packet->destination == wiring_.node.id) {
    receive(std::move(packet), departure);
  } else {
    wiring_.network.send(std::move(packet), wiring_.node.clock.time_of(departure));
  }
}

void XbgasNic::receive(PacketPtr packet, Cycle cycle) {
  timeline_.at<&XbgasNic::arrive>(cycle + settings_.latency, Unit::arrival, this,
                                  park(std::move(packet)));
}

void XbgasNic::arrive(std::uint64_t token) {
  PacketPtr packet = unpark(token);
  stats_.bytes_received += packet->wire_bytes;
  packet->journey.since = timeline_.now();
  if (packet->kind != Packet::Kind::request) return take_response(std::move(packet));
  target_.items.push_back(std::move(packet));
  target_.has_work.notify(timeline_.now());
}

PacketPtr XbgasNic::unpark(std::uint64_t token) {
  const auto slot = static_cast<std::uint32_t>(token);
  parked_.remove(slot);
  return std::move(parked_[slot]);
}

}  // namespace farside
