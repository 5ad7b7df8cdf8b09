// One message of the xBGAS protocol. Every request is answered by one response.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "components/base/units.h"
#include "network/journey.h"

namespace farside {

// The xBGAS paper's limit for a bulk packet.
inline constexpr Bytes max_payload = 4096;

struct Packet {
  enum class Kind : std::uint8_t { request, response, refusal };

  NodeId source = 0;
  NodeId destination = 0;
  Kind kind = Kind::request;
  std::uint8_t action = 0;       // An isa::xbgas::Action; the network does not look at it.
  std::uint16_t core = 0;        // Which of the source's cores asked.
  std::uint32_t tag = 0;         // Pairs a response with its request.
  std::uint32_t size = 0;        // Bytes to access at the target.
  std::uint32_t wire_bytes = 0;  // Header and payload, before padding to whole flits.
  Address address = 0;
  std::uint64_t value = 0;      // The payload of a scalar operation.
  std::uint64_t desired = 0;    // What a compare-and-swap writes if it finds `value`.
  std::vector<std::byte> data;  // The payload of a bulk one.
  Journey journey;

  // Visits every field, for an engine that sends packets between processes.
  template <class Visitor>
  void each_field(Visitor&& visit) {
    visit(source, destination, kind, action, core, tag, size, wire_bytes, address, value, desired,
          data);
    visit(journey.nlb, journey.queue, journey.translation, journey.fault, journey.memory);
  }
};

using PacketPtr = std::unique_ptr<Packet>;

}  // namespace farside
