// The seam between a NIC and any network.
#pragma once

#include <algorithm>

#include "components/base/params.h"
#include "network/packet.h"

namespace farside {

// With the longest header that a NIC may add.
inline constexpr Bytes max_packet = max_payload + 256;

class NetworkPort {
 public:
  // Always accepts. Packets between two nodes stay in order. `departure` never decreases, and is at
  // least `nic.latency` from now.
  virtual void send(PacketPtr packet, Picoseconds departure) = 0;

 protected:
  ~NetworkPort() = default;
};

// A link, whichever model carries it.
struct LinkParams : Params {
  std::uint64_t bytes_per_second =
      bandwidth("network.bandwidth", "8GB/s", "Of each link in each direction", if_networked);
  Bytes flit =
      size("network.flit", "4B", {1, 1024}, "Packets are padded to whole flits", if_networked);

  // Rounded as SST rounds Merlin's clocks.
  Picoseconds flit_time() const {
    return std::max<Picoseconds>(
        (flit * 1'000'000'000'000 + bytes_per_second / 2) / bytes_per_second, 1);
  }
  std::uint64_t flits(const Packet& packet) const { return divide_up(packet.wire_bytes, flit); }
};

}  // namespace farside
