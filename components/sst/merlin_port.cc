// farside.MerlinPort: a node on Merlin, or on any other SimpleNetwork.
//
// Requests and responses share one virtual network, which cannot deadlock because the NIC takes
// every packet as it arrives. It also stays clear of Merlin 16's faults with a second one.
#include "components/sst/sst.h"

#include <sst/core/interfaces/simpleNetwork.h>

#include <deque>

#include "components/sst/events.h"
#include "components/sst/refusal.h"
#include "components/sst/slots.h"
#include "components/xbgas/xbgas_nic.h"

namespace farside::sst {

class MerlinPort final : public NetworkSlot, public DocumentsParams<LinkParams> {
 public:
  using Network = SST::Interfaces::SimpleNetwork;

  FARSIDE_SST_SUBCOMPONENT(MerlinPort, "MerlinPort", "Joins a node to a Merlin network",
                           farside::sst::NetworkSlot)
  SST_ELI_DOCUMENT_SUBCOMPONENT_SLOTS({"link", "Usually merlin.linkcontrol",
                                       "SST::Interfaces::SimpleNetwork"})

  MerlinPort(SST::ComponentId_t id, SST::Params& params)
      : NetworkSlot(id, params),
        network_(loadUserSubComponent<Network>("link", SST::ComponentInfo::SHARE_NONE, 1)),
        timer_(configureSelfLink("departure", "1ps",
                                 new SST::Event::Handler<MerlinPort, &MerlinPort::depart>(this))) {
    values["network.model"] = "merlin";
  }

  void configure(Config& config, NodeId node) override {
    if (network_ == nullptr) {
      throw InputError("the `link` slot of its farside.MerlinPort needs a merlin.linkcontrol");
    }
    node_ = node;
    link_.emplace(LinkParams{{config}});
    longest_ = max_payload + XbgasNic::Settings{{config}}.header;
    network_->setNotifyOnReceive(new Network::Handler<MerlinPort, &MerlinPort::arrive>(this));
    network_->setNotifyOnSend(new Network::Handler<MerlinPort, &MerlinPort::drain>(this));
  }

  void init(unsigned phase) override { network_->init(phase); }
  void complete(unsigned phase) override { network_->complete(phase); }
  void finish() override { network_->finish(); }
  void setup() override {
    network_->setup();
    or_refuse(getParentComponentName(), [&] { check_network(); });
  }

  void send(PacketPtr packet, Picoseconds departure) override {
    timer_->send(departure - getCurrentSimCycle(), new PacketEvent(std::move(packet)));
  }

 private:
  void check_network() const {
    if (network_->getEndpointID() != node_) {
      throw InputError("its `id` is ", node_, ", but it is endpoint ", network_->getEndpointID(),
                       " of the network; they must be the same");
    }
    const auto bytes_per_second =
        static_cast<std::uint64_t>(network_->getLinkBW().getRoundedValue()) / 8;
    if (bytes_per_second != link_->bytes_per_second) {
      throw InputError(
          "network.bandwidth is ", format_quantity(Quantity::bandwidth, link_->bytes_per_second),
          ", but the link_bw of its link is ",
          format_quantity(Quantity::bandwidth, bytes_per_second), "; give them the same");
    }
    if (!network_->spaceToSend(0, static_cast<int>(8 * longest_))) {
      throw InputError("the output_buf_size of its link cannot hold a packet of ", longest_,
                       "B, which would never leave; enlarge it and the network's other buffers");
    }
  }

  void depart(SST::Event* event) {
    const Packet& packet = *static_cast<PacketEvent*>(event)->packet;
    waiting_.push_back(new Network::Request(packet.destination, packet.source,
                                            std::size_t{8} * packet.wire_bytes, true, true, event));
    drain(0);
  }

  bool drain(int /*virtual_network*/) {
    while (!waiting_.empty() && network_->send(waiting_.front(), 0)) waiting_.pop_front();
    return true;
  }

  // Merlin delivers a packet when its first flit arrives.
  bool arrive(int /*virtual_network*/) {
    while (const auto request = std::unique_ptr<Network::Request>(network_->recv(0))) {
      PacketPtr packet = std::move(take<PacketEvent>(request->takePayload())->packet);
      const Picoseconds remaining = (link_->flits(*packet) - 1) * link_->flit_time();
      inbox->receive(std::move(packet), remaining);
    }
    return true;
  }

  Network* network_;
  SST::Link* timer_;
  std::deque<Network::Request*> waiting_;
  std::optional<LinkParams> link_;
  NodeId node_ = 0;
  Bytes longest_ = 0;
};

}  // namespace farside::sst
