// The fast network. It has the causes of delay that Merlin's routers have, at one event a hop:
//
//   - Packets cut through routers, which act on the edges of a flit clock.
//   - Each virtual channel of a link is a queue. Only its first packet asks for an output, so it
//     holds up those behind it, and an output serves the queues that want it in turn.
//   - A queue holds one router's output buffer and the next one's input buffer. A packet that does
//     not fit waits where it is, so congestion spreads back towards the sources.
//   - A link carries at most one buffer of flits in the time that a credit takes to return.
//
// It leaves out contention between the virtual channels of one input for the crossbar.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "components/base/queue_pool.h"
#include "components/base/timing_wheel.h"
#include "network/cluster_size.h"
#include "network/network_port.h"
#include "network/topology.h"

namespace farside {

class BuiltinNetwork {
 public:
  struct Settings : Params {
    NodeId nodes = nested<ClusterSize>().nodes;
    LinkParams link = nested<LinkParams>();
    std::string_view topology = TopologyKind::names()[choice<std::size_t>(
        "network.topology", TopologyKind::names(), "How routers are joined", if_networked)];
    std::string shape = text("network.shape", "",
                             "Such as 8x8 for a mesh or torus, 8,8:8 for a fat tree or 2,4,8,1 for "
                             "a dragonfly; by default one that fits the nodes",
                             if_networked);
    Picoseconds link_latency =
        time("network.link_latency", "10ns", {1, 1'000'000'000},
             "Flight time on every link, a node's own included (an assumption)", if_networked);
    Picoseconds router_latency =
        time("network.router_latency", "1ns", {0, 1'000'000'000},
             "In each router, besides two flit times (an assumption)", if_networked);
    Bytes buffer =
        size("network.buffer", "16KiB", {max_packet, 256 << 20},
             "At each end of each virtual channel of a link (an assumption)", if_networked);
  };

  class Receiver {
   public:
    // Called at least one link latency before the packet's last flit arrives.
    virtual void deliver(PacketPtr packet, Picoseconds arrival) = 0;

   protected:
    ~Receiver() = default;
  };

  // Throws InputError.
  BuiltinNetwork(const Settings& settings, Receiver& receiver);

  const Topology& topology() const { return *topology_; }

  // Every packet that departs before some time must be given before step() passes that time by
  // a link latency. The order of calls matters only within each source.
  void inject(PacketPtr packet, Picoseconds departure);

  // When step() is next due, or `never`.
  Picoseconds next_time() const {
    const Tick tick = std::min(entering_.next(), moving_.next());
    return tick == never ? never : tick * flit_time_;
  }
  void step();

  struct LinkUse {
    std::uint64_t packets;
    Bytes bytes;  // In whole flits.
  };
  LinkUse sent_from(Topology::Port port) const;

 private:
  using Tick = std::uint64_t;  // Of the flit clock.

  // A packet in a channel. Without a packet, it is the news that the channel has more room.
  // It fits two registers, where g++ would build bit-fields in memory.
  class Hop {
   public:
    Hop(Packet* packet, std::uint64_t flits, std::uint64_t channel)
        : packet_(packet),
          word_(channel << 41 | flits << 28 | packet->source << 14 | packet->destination) {}
    explicit Hop(std::uint64_t channel) : word_(channel << 41) {}

    Packet* packet() const { return packet_; }  // Owned by the network while it is in flight.
    NodeId destination() const { return word_ & 0x3fff; }
    NodeId source() const { return word_ >> 14 & 0x3fff; }
    std::uint32_t flits() const { return word_ >> 28 & 0x1fff; }
    std::uint32_t channel() const { return word_ >> 41; }
    void move_to(std::uint64_t channel) { word_ = channel << 41 | word_ << 23 >> 23; }

   private:
    static_assert(max_nodes <= 1 << 14 && max_packet < 1 << 13 &&
                  max_channels * max_router_ports + max_nodes <= 1 << 23);

    Packet* packet_ = nullptr;
    std::uint64_t word_;
  };

  struct Waiting {
    Hop hop;
    Tick arrival;  // At the crossbar, if nothing were ahead of it.
  };
  using Queue = QueuePool<Waiting>::Queue;

  // The way from one crossbar, or from a node, to the next crossbar.
  struct Channel {
    Tick link_free = 0;       // Kept by the first channel of each link.
    Tick left = 0;            // When the latest packet to be given an output starts to leave.
    Queue behind;             // The packets after the first.
    Queue blocked;            // The first packets of other channels, which want room in this one.
    std::uint32_t flits = 0;  // Of the packets that have yet to be given an output.
    std::uint32_t router = to_node;  // At the far end,
    std::uint32_t port = 0;          // and the way into it.
    std::uint16_t leaving = 0;       // The flits of the packet that starts at `left`.
    std::uint8_t number = 0;
    std::uint64_t packets_sent = 0, flits_sent = 0;  // Kept with `link_free`.
  };

  // The flits that a channel has sent since it last had all its credits.
  struct CreditWindow {
    Picoseconds opened = 0;
    Picoseconds free = 0;
    std::uint64_t flits = 0;
  };

  static constexpr std::uint32_t to_node = ~std::uint32_t{0};

  void advance(std::span<const Hop> hops, Tick now);
  std::uint32_t route(Hop hop) const;
  void forward(Hop hop, std::uint32_t index, Tick now);
  bool has_room(const Channel& channel, Hop hop, Tick now) const;
  void admit_blocked(std::uint32_t index, Tick now);
  void cross(Hop hop, std::uint32_t index, Tick now);
  void enqueue(Hop hop, Tick arrival);
  void schedule(Hop hop, Tick tick);
  Picoseconds await_credits(std::uint32_t index, std::uint64_t flits, Picoseconds ready);

  LinkParams link_;
  Picoseconds flit_time_;
  Picoseconds link_latency_;
  Picoseconds to_crossbar_;  // From the start of sending to the next router's crossbar.
  Picoseconds credit_time_;  // From the start of sending to the return of the credits.
  Tick hop_ticks_;
  std::uint32_t buffer_flits_;
  std::unique_ptr<Topology> topology_;
  std::uint32_t ports_;
  std::uint32_t channels_a_link_;
  std::uint32_t from_nodes_;  // Channels go by router, port and number; those from nodes follow.
  Receiver& receiver_;
  std::vector<Channel> channels_;
  std::vector<CreditWindow> windows_;  // By channel. Empty if credits always return in time.
  std::vector<Picoseconds> node_link_free_;
  QueuePool<Waiting> waiting_;
  TimingWheel<Hop> entering_;  // The first packets of channels from nodes,
  TimingWheel<Hop> moving_;    // and of the others.
};

}  // namespace farside
