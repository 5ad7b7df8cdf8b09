// Restores the order of packets between two nodes, which adaptive routing does not keep.
#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>

#include "network/packet.h"

namespace farside {

// One for each node. It holds early packets without limit; their sender's window bounds them.
class PacketOrder {
 public:
  // The number that a packet carries to its destination.
  std::uint64_t stamp(const Packet& packet) { return peers_[packet.destination].sent++; }

  // Calls `deliver` with each packet that is now in order.
  template <class Deliver>
  void arrived(PacketPtr packet, std::uint64_t number, Deliver deliver) {
    const NodeId source = packet->source;
    std::uint64_t& expected = peers_[source].delivered;
    if (number != expected) {
      early_.emplace(std::pair{source, number}, std::move(packet));
      return;
    }
    deliver(std::move(packet));
    while (auto next = early_.extract({source, ++expected})) deliver(std::move(next.mapped()));
  }

 private:
  struct Peer {
    std::uint64_t sent = 0, delivered = 0;
  };

  std::unordered_map<NodeId, Peer> peers_;
  std::map<std::pair<NodeId, std::uint64_t>, PacketPtr> early_;
};

}  // namespace farside
