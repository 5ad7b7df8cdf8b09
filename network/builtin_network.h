// The fast network: packets cut through routers hop by hop and queue for each link in order of
// arrival. Routers act on the edges of a flit clock, as Merlin's do, so an idle packet takes the
// same time on both. Buffers are unbounded, so a full link never blocks the one before it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "components/base/timing_wheel.h"
#include "network/cluster_size.h"
#include "network/network_port.h"
#include "network/topology.h"

namespace farside {

class BuiltinNetwork {
 public:
  struct Settings : Params {
    enum class Kind : std::uint8_t { mesh };

    NodeId nodes = nested<ClusterSize>().nodes;
    LinkParams link = nested<LinkParams>();
    Kind topology = choice<Kind>("network.topology", {"mesh"}, "How routers are joined");
    std::string shape =
        text("network.shape", "", "Such as 8x8; by default the squarest mesh that fits");
    Picoseconds link_latency =
        time("network.link_latency", "10ns", {1, 1'000'000'000},
             "Flight time on every link, a node's own included (an assumption)");
    Picoseconds router_latency = time("network.router_latency", "1ns", {0, 1'000'000'000},
                                      "In each router, besides two flit times (an assumption)");
  };

  class Receiver {
   public:
    // Called at least one link latency before the packet's last flit arrives.
    virtual void deliver(PacketPtr packet, Picoseconds arrival) = 0;

   protected:
    ~Receiver() = default;
  };

  BuiltinNetwork(const Settings& settings, Receiver& receiver);

  const Topology& topology() const { return *topology_; }

  // Every packet that departs before some time must be given before step() passes that time by
  // a link latency. The order of calls matters only within each source.
  void inject(PacketPtr packet, Picoseconds departure);

  // When step() is next due, or `never`.
  Picoseconds next_time() const {
    const std::uint64_t tick = std::min(entering_.next(), moving_.next());
    return tick == never ? never : tick * flit_time_;
  }
  void step();

 private:
  // A packet at a router's crossbar.
  struct Hop {
    Packet* packet;  // Owned by the network while it is in flight.
    std::uint32_t router;
    std::uint16_t destination;
    std::uint16_t flits;
  };

  void forward(Hop hop, std::uint64_t tick);

  LinkParams link_;
  Picoseconds flit_time_;
  Picoseconds link_latency_;
  Picoseconds to_crossbar_;  // From the start of sending to the next router's crossbar.
  std::uint64_t hop_ticks_;
  std::unique_ptr<Topology> topology_;
  std::uint32_t ports_;
  Receiver& receiver_;
  std::vector<Picoseconds> host_link_free_;
  std::vector<std::uint64_t> port_free_;  // In ticks of the flit clock.
  TimingWheel<Hop> entering_;
  TimingWheel<Hop> moving_;
};

}  // namespace farside
