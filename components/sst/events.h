// What Farside's components send each other. Each event may cross between ranks.
#pragma once

#include "components/sst/sst.h"

#include <memory>
#include <utility>
#include <vector>

#include "components/node/report.h"
#include "network/packet.h"

namespace farside::sst {

using Serializer = SST::Core::Serialization::serializer;

// What farside.MemHierarchyPort tells farside.Dram of a read. A mark goes in the instruction
// pointer, which memHierarchy's caches pass down with a miss. No instruction has an odd address.
inline constexpr Address no_fetch_mark = 1;  // The line need not come from DRAM.
inline constexpr Address reset_mark = 3;     // It stands for Dram::reset().

// Takes over an event that a handler was given.
template <class Event>
std::unique_ptr<Event> take(SST::Event* event) {
  return std::unique_ptr<Event>(static_cast<Event*>(event));
}

class PacketEvent final : public SST::Event {
 public:
  PacketEvent() : packet(std::make_unique<Packet>()) {}
  explicit PacketEvent(PacketPtr carried) : packet(std::move(carried)) {}

  void serialize_order(Serializer& ser) override {
    Event::serialize_order(ser);
    packet->each_field([&](auto&... fields) { (serialize(ser, fields), ...); });
    SST_SER(sent);
    SST_SER(departure);
    SST_SER(number);
  }

  PacketPtr packet;
  // On the way into the builtin network.
  Picoseconds sent = 0, departure = 0;
  // On Merlin: its place among the packets from its source to its destination.
  std::uint64_t number = 0;

  ImplementSerializable(farside::sst::PacketEvent);

 private:
  template <class Field>
  static void serialize(Serializer& ser, Field& field) {
    SST_SER(field);
  }
};

// From a node to the monitor during the run. The monitor's order to stop is an empty event.
class StateEvent final : public SST::Event {
 public:
  StateEvent() = default;
  StateEvent(NodeState before, NodeState after) : from(before), to(after) {}

  void serialize_order(Serializer& ser) override {
    Event::serialize_order(ser);
    SST_SER(from);
    SST_SER(to);
  }

  NodeState from{}, to{};

  ImplementSerializable(farside::sst::StateEvent);
};

// From a node that has ended its fast-forwarding to the monitor, and from there to every node.
class TimingEvent final : public SST::Event {
 public:
  ImplementSerializable(farside::sst::TimingEvent);
};

// From a node to the monitor outside simulated time: before the run to introduce it, with its id
// and settings alone, and afterwards with everything.
class ReportEvent final : public SST::Event {
 public:
  ReportEvent() = default;
  explicit ReportEvent(const NodeReport& report) : bytes_(report.pack()) {}

  NodeReport report() const { return NodeReport::unpack(bytes_); }
  void serialize_order(Serializer& ser) override {
    Event::serialize_order(ser);
    SST_SER(bytes_);
  }

  ImplementSerializable(farside::sst::ReportEvent);

 private:
  std::vector<std::uint8_t> bytes_;
};

}  // namespace farside::sst
