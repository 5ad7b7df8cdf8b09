#include "network/builtin_network.h"

#include <algorithm>
#include <array>
#include <utility>

#include "components/base/text.h"

namespace farside {

BuiltinNetwork::BuiltinNetwork(const Settings& settings, Receiver& receiver)
    : link_(settings.link),
      flit_time_(link_.flit_time()),
      link_latency_(settings.link_latency),
      to_crossbar_(flit_time_ + link_latency_ + settings.router_latency),
      credit_time_(2 * to_crossbar_),
      hop_ticks_(to_crossbar_ / flit_time_ + 1),
      buffer_flits_(settings.buffer / link_.flit),
      topology_(TopologyKind::make(settings.topology, settings.nodes, settings.shape)),
      ports_(topology_->ports()),
      channels_a_link_(topology_->channels()),
      from_nodes_(topology_->routers() * ports_ * channels_a_link_),
      receiver_(receiver),
      channels_(from_nodes_ + settings.nodes),
      node_link_free_(settings.nodes) {
  const std::uint64_t longest = divide_up(max_packet, link_.flit);
  if (buffer_flits_ < longest) {
    throw InputError("network.buffer: the longest packet would never fit; with flits of ",
                     link_.flit, "B, give at least ", longest * link_.flit, "B");
  }
  if (credit_time_ > (buffer_flits_ - longest) * flit_time_) windows_.resize(channels_.size());

  for (std::uint32_t index = 0; index < channels_.size(); ++index) {
    const std::uint32_t link = index / channels_a_link_;
    const std::optional<Topology::Port> end = index < from_nodes_
                                                  ? topology_->peer({link / ports_, link % ports_})
                                                  : topology_->port_of(index - from_nodes_);
    if (!end) continue;
    channels_[index].router = end->router;
    channels_[index].port = end->number;
    channels_[index].number = index < from_nodes_ ? index % channels_a_link_ : 0;
  }
}

// A node's own queue has no limit, so the buffers of its link only extend that queue.
void BuiltinNetwork::inject(PacketPtr packet, Picoseconds departure) {
  const std::uint64_t flits = link_.flits(*packet);
  const NodeId source = packet->source;
  Picoseconds start = std::max(departure, node_link_free_[source]);
  if (!windows_.empty()) start = await_credits(from_nodes_ + source, flits, start);
  node_link_free_[source] = start + flits * flit_time_;
  enqueue({packet.release(), flits, from_nodes_ + source}, (start + to_crossbar_) / flit_time_ + 1);
}

BuiltinNetwork::LinkUse BuiltinNetwork::sent_from(Topology::Port port) const {
  const std::size_t number = std::size_t{port.router} * ports_ + port.number;
  const Channel& link = channels_[number * channels_a_link_];
  return {link.packets_sent, link.flits_sent * link_.flit};
}

void BuiltinNetwork::step() {
  const Tick now = std::min(entering_.next(), moving_.next());
  if (moving_.next() == now) advance(moving_.take(), now);
  if (entering_.next() == now) {
    // Engines inject from different nodes in different orders. A node enters once a tick at most.
    std::vector<Hop>& hops = entering_.take();
    if (hops.size() > 1) std::ranges::sort(hops, {}, &Hop::source);
    advance(hops, now);
  }
}

// Routing a batch first lets the host overlap its cache misses, which dominate in a large network.
[[gnu::flatten]] void BuiltinNetwork::advance(std::span<const Hop> hops, Tick now) {
  const auto output_of = [&](Hop hop) {
    return hop.packet() == nullptr ? hop.channel() : route(hop);
  };
  const auto serve = [&](Hop hop, std::uint32_t output) {
    hop.packet() == nullptr ? admit_blocked(output, now) : forward(hop, output, now);
  };
  constexpr std::size_t worth_batching = 8;
  if (hops.size() < worth_batching) {
    for (const Hop hop : hops) serve(hop, output_of(hop));
    return;
  }
  std::array<std::uint32_t, 32> outputs;  // NOLINT(*-member-init)
  for (std::size_t first = 0; first < hops.size(); first += outputs.size()) {
    const auto batch = hops.subspan(first, std::min(outputs.size(), hops.size() - first));
    for (const Hop hop : batch) __builtin_prefetch(&channels_[hop.channel()]);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      outputs[i] = output_of(batch[i]);
      __builtin_prefetch(&channels_[outputs[i]]);
      waiting_.prefetch(channels_[batch[i].channel()].behind);
    }
    for (std::size_t i = 0; i < batch.size(); ++i) serve(batch[i], outputs[i]);
  }
}

std::uint32_t BuiltinNetwork::route(Hop hop) const {
  const Channel& in = channels_[hop.channel()];
  const Topology::Lane lane =
      topology_->route(in.router, {in.port, in.number}, hop.source(), hop.destination());
  return (in.router * ports_ + lane.port) * channels_a_link_ + lane.channel;
}

void BuiltinNetwork::forward(Hop hop, std::uint32_t index, Tick now) {
  Channel& out = channels_[index];
  const bool first = out.blocked.empty();
  if (first && has_room(out, hop, now)) return cross(hop, index, now);

  waiting_.push(out.blocked, {hop, now});
  if (!first) {
    admit_blocked(index, now);  // A short packet may fit where a long one does not.
  } else if (now < out.left) {
    moving_.push(out.left, Hop(index));
  }
}

bool BuiltinNetwork::has_room(const Channel& channel, Hop hop, Tick now) const {
  return channel.flits + (now < channel.left ? channel.leaving : 0) + hop.flits() <=
         2 * buffer_flits_;
}

[[gnu::noinline]] void BuiltinNetwork::admit_blocked(std::uint32_t index, Tick now) {
  Channel& out = channels_[index];
  for (Queue asking = std::exchange(out.blocked, {}); !asking.empty();) {
    const Waiting next = waiting_.pop(asking);
    if (has_room(out, next.hop, now)) {
      cross(next.hop, index, now);
    } else {
      waiting_.push(out.blocked, next);
    }
  }
}

// Books the output as soon as the packet asks. Each input asks for one packet at a time, so
// serving requests in order is serving inputs in turn.
void BuiltinNetwork::cross(Hop hop, std::uint32_t index, Tick now) {
  Channel& in = channels_[hop.channel()];
  const Channel& out = channels_[index];
  Channel& link = channels_[index - out.number];
  const Tick start = std::max(now, link.link_free);
  link.link_free = start + hop.flits();
  ++link.packets_sent;
  link.flits_sent += hop.flits();

  in.flits -= hop.flits();
  in.left = start;
  in.leaving = hop.flits();
  if (!in.behind.empty()) {
    const Waiting next = waiting_.pop(in.behind);
    schedule(next.hop, std::max(next.arrival, start + hop.flits()));
  }
  if (!in.blocked.empty()) moving_.push(std::max(start, now + 1), Hop(hop.channel()));

  Tick sent = start;
  if (!windows_.empty()) sent = await_credits(index, hop.flits(), start * flit_time_) / flit_time_;
  if (out.router == to_node) {
    receiver_.deliver(PacketPtr{hop.packet()}, (sent + hop.flits()) * flit_time_ + link_latency_);
  } else {
    hop.move_to(index);
    enqueue(hop, sent + hop_ticks_);
  }
}

void BuiltinNetwork::enqueue(Hop hop, Tick arrival) {
  Channel& channel = channels_[hop.channel()];
  if (channel.flits == 0) {
    schedule(hop, std::max(arrival, channel.left + channel.leaving));
  } else {
    waiting_.push(channel.behind, {hop, arrival});
  }
  channel.flits += hop.flits();
}

void BuiltinNetwork::schedule(Hop hop, Tick tick) {
  (hop.channel() >= from_nodes_ ? entering_ : moving_).push(tick, hop);
}

// Returns when the flits can start. Credits come back a buffer at a time, which is what a steady
// stream sees.
[[gnu::noinline]] Picoseconds BuiltinNetwork::await_credits(std::uint32_t index,
                                                            std::uint64_t flits,
                                                            Picoseconds ready) {
  CreditWindow& window = windows_[index];
  const Picoseconds returned = window.opened + credit_time_;
  Picoseconds start = std::max(ready, window.free);
  if (window.flits + flits > buffer_flits_) start = std::max(start, returned);
  if (start >= returned || window.flits == 0) window = {.opened = start};
  window.flits += flits;
  window.free = start + flits * flit_time_;
  return start;
}

}  // namespace farside
