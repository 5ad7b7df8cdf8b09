// The builtin network on SST: farside.Network, and the farside.BuiltinPort of each node. The links
// between them are the hosts' own, so they give the partitions their lookahead.
#include "components/sst/sst.h"

#include <optional>

#include "components/node/catalogue.h"
#include "components/node/link_file.h"
#include "components/sst/events.h"
#include "components/sst/refusal.h"
#include "components/sst/slots.h"

namespace farside::sst {

class BuiltinPort final : public NetworkSlot {
 public:
  FARSIDE_SST_SUBCOMPONENT(BuiltinPort, "BuiltinPort", "Joins a node to a farside.Network",
                           farside::sst::NetworkSlot)
  SST_ELI_DOCUMENT_PORTS({"port", "To the network, over network.link_latency", {}})

  BuiltinPort(SST::ComponentId_t id, SST::Params& params)
      : NetworkSlot(id, params),
        link_(configureLink("port", "1ps",
                            new SST::Event::Handler<BuiltinPort, &BuiltinPort::arrive>(this))) {
    values["network.model"] = "builtin";
  }

  void configure(Config& config, NodeId /*node*/) override {
    if (link_ == nullptr) throw InputError("its farside.BuiltinPort has no link on `port`");
    const Node::Settings node{{config}};
    notice_ = node.core_clock.time_of(node.nic_latency);
  }

  // An empty packet tells the network how long before its departure every packet is sent.
  void init(unsigned phase) override {
    if (phase != 0) return;
    auto* event = new PacketEvent();
    event->departure = notice_;
    link_->sendUntimedData(event);
  }

  void send(PacketPtr packet, Picoseconds departure) override {
    auto* event = new PacketEvent(std::move(packet));
    event->sent = getCurrentSimCycle();
    event->departure = departure;
    link_->send(event);
  }

 private:
  void arrive(SST::Event* event) { inbox->receive(std::move(take<PacketEvent>(event)->packet), 0); }

  SST::Link* link_;
  Picoseconds notice_ = 0;
};

class NetworkComponent final : public SST::Component,
                               public DocumentsParams<BuiltinNetwork::Settings>,
                               private BuiltinNetwork::Receiver {
 public:
  SST_ELI_REGISTER_COMPONENT(NetworkComponent, "farside", "Network",
                             SST_ELI_ELEMENT_VERSION(0, 1, 0),
                             "The fast network: every router and link in one component",
                             COMPONENT_CATEGORY_NETWORK)
  SST_ELI_DOCUMENT_PORTS({"node%d", "To the farside.BuiltinPort of the node with that id", {}})

  NetworkComponent(SST::ComponentId_t id, SST::Params& params)
      : Component(id),
        wake_(configureSelfLink(
            "wake", "1ps",
            new SST::Event::Handler<NetworkComponent, &NetworkComponent::wake>(this))) {
    or_refuse(getName(), [&] { build(Config(values_of(params))); });
  }

  void init(unsigned /*phase*/) override {
    for (SST::Link* link : links_) {
      if (const auto event = take<PacketEvent>(link->recvUntimedData())) {
        notice_ = std::min(notice_, event->departure);
      }
    }
  }

  void complete(unsigned phase) override {
    if (phase == 0) write_links(out_, *network_);
  }

 private:
  void build(Config config) {
    const BuiltinNetwork::Settings settings = ClusterSettings{{config}}.network;
    config.refuse_unknown_keys();
    out_ = ResultPath{{config}}.value;
    link_latency_ = settings.link_latency;
    Receiver& receiver = *this;
    network_ = std::make_unique<BuiltinNetwork>(settings, receiver);
    for (NodeId node = 0; node < settings.nodes; ++node) {
      links_.push_back(configureLink(
          concat("node", node), "1ps",
          new SST::Event::Handler<NetworkComponent, &NetworkComponent::enter, NodeId>(this, node)));
      if (links_.back() == nullptr) throw InputError("port node", node, " is not connected");
    }
  }

  void enter(SST::Event* event, NodeId port) {
    const auto entering = take<PacketEvent>(event);
    if (entering->packet->source != port ||
        getCurrentSimCycle() != entering->sent + link_latency_) {
      refuse(concat(getName(), ": port node", port,
                    " must lead to the node with that id, over a link of network.link_latency"));
    }
    if (entering->departure < entering->sent + notice_) {
      refuse(
          concat("node ", port, ": its NIC must send each packet nic.latency before it departs"));
    }
    network_->inject(std::move(entering->packet), entering->departure);
    arm();
  }

  // It runs as far ahead as it has notice of packets, since an SST event costs more than a hop.
  void wake(SST::Event* /*empty*/) {
    if (getCurrentSimCycle() != armed_) return;
    armed_ = never;
    while (network_->next_time() <= getCurrentSimCycle() + notice_) network_->step();
    arm();
  }

  void arm() {
    if (network_->next_time() >= armed_) return;
    armed_ = network_->next_time();
    wake_->send(armed_ - getCurrentSimCycle(), nullptr);
  }

  void deliver(PacketPtr packet, Picoseconds arrival) override {
    SST::Link* link = links_[packet->destination];
    link->send(arrival - link_latency_ - getCurrentSimCycle(), new PacketEvent(std::move(packet)));
  }

  SST::Link* wake_;
  std::vector<SST::Link*> links_;
  std::unique_ptr<BuiltinNetwork> network_;
  std::string out_;
  Picoseconds link_latency_ = 0;
  Picoseconds notice_ = never;
  Picoseconds armed_ = never;
};

}  // namespace farside::sst
