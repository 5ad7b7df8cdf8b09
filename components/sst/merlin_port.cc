// farside.MerlinPort: a node on Merlin, or on any other SimpleNetwork.
//
// Requests and responses share one virtual network, which cannot deadlock because the NIC takes
// every packet as it arrives. It also stays clear of Merlin 16's faults with a second one. Packets
// are numbered and put back in order, so any routing algorithm will do.
#include "components/sst/sst.h"

#include <sst/core/interfaces/simpleNetwork.h>

#include <deque>
#include <iostream>

#include "components/sst/events.h"
#include "components/sst/slots.h"
#include "components/xbgas/xbgas_nic.h"
#include "network/packet_order.h"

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
                                 new SST::Event::Handler<MerlinPort, &MerlinPort::depart>(this))),
        watchdog_(configureSelfLink(
            "watchdog", patience, new SST::Event::Handler<MerlinPort, &MerlinPort::watch>(this))) {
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
    check_network();
  }

  void send(PacketPtr packet, Picoseconds departure) override {
    timer_->send(departure - getCurrentSimCycle(), new PacketEvent(std::move(packet)));
  }

 private:
  static constexpr const char* patience = "10ms";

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
    auto& carrier = *static_cast<PacketEvent*>(event);
    const Packet& packet = *carrier.packet;
    carrier.number = order_.stamp(packet);
    if (packet.kind == Packet::Kind::request) ++unanswered_;
    if (!watching_) watch_again();
    waiting_.push_back(new Network::Request(packet.destination, packet.source,
                                            8 * link_->flits(packet) * link_->flit, true, true,
                                            event));
    drain(0);
  }

  bool drain(int /*virtual_network*/) {
    while (!waiting_.empty() && network_->send(waiting_.front(), 0)) waiting_.pop_front();
    return true;
  }

  // Merlin delivers a packet when its first flit arrives.
  bool arrive(int /*virtual_network*/) {
    while (const auto request = std::unique_ptr<Network::Request>(network_->recv(0))) {
      const auto carrier = take<PacketEvent>(request->takePayload());
      const Picoseconds now = getCurrentSimCycle();
      tail_ = std::max(tail_, now + (link_->flits(*carrier->packet) - 1) * link_->flit_time());
      heard_ = true;
      if (carrier->packet->kind != Packet::Kind::request) --unanswered_;
      order_.arrived(std::move(carrier->packet), carrier->number,
                     [&](PacketPtr packet) { inbox->receive(std::move(packet), tail_ - now); });
    }
    return true;
  }

  void watch_again() {
    watching_ = true;
    heard_ = false;
    watchdog_->send(1, nullptr);
  }

  // A port cannot see the routers' buffers, and a stall looks just like heavy congestion.
  void watch(SST::Event* /*empty*/) {
    watching_ = false;
    if (unanswered_ == 0) return;
    if (heard_) return watch_again();
    watching_ = true;  // Once is enough.
    std::cerr << concat("farside: warning: ", getParentComponentName(), " has waited ", patience,
                        " for any packet; Merlin stalls for ever if a router's input_buf_size or "
                        "output_buf_size is under ",
                        longest_, "B, or once a node has received 2^31 flits\n");
  }

  Network* network_;
  SST::Link* timer_;
  SST::Link* watchdog_;
  PacketOrder order_;
  std::deque<Network::Request*> waiting_;
  std::optional<LinkParams> link_;
  NodeId node_ = 0;
  Bytes longest_ = 0;
  Picoseconds tail_ = 0;  // When the latest packet has wholly arrived.
  std::uint64_t unanswered_ = 0;
  bool watching_ = false;
  bool heard_ = false;  // Since the watchdog was set.
};

}  // namespace farside::sst
