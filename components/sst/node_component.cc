// farside.Node: one node, driven by SST's events.
#include "components/sst/sst.h"

#include <csignal>

#include "components/base/host_memory.h"
#include "components/node/catalogue.h"
#include "components/node/result_folder.h"
#include "components/sst/events.h"
#include "components/sst/refusal.h"
#include "components/sst/slots.h"

namespace farside::sst {
namespace {

struct Identity : Params {
  NodeId id = static_cast<NodeId>(
      count("id", "0", {0, max_nodes - 1}, "This node's number, and its address on the network"));
};

// For a node on its own, whose packets all turn around in its NIC.
struct NoNetwork final : NetworkPort {
  void send(PacketPtr /*packet*/, Picoseconds /*departure*/) override {}
};

// Refuses keys that no model knows. Returns those that the node's parts read or were given.
Settings settings_in_effect(Config& config) {
  const Settings used = settings_of(config);
  [[maybe_unused]] const ClusterSettings every_key{{config}};
  config.refuse_unknown_keys();
  Settings settings = settings_of(config);
  std::erase_if(settings, [&](const auto& entry) {
    return !used.contains(entry.first) && !config.given().contains(entry.first);
  });
  settings.erase("id");
  // `Cluster` says which keys it chose, and hands those of memHierarchy and Merlin on to them.
  if (config.given().contains("chosen")) return settings;
  for (auto& [key, setting] : settings) {
    const bool for_the_network = key.starts_with("network.");  // It may share these parameters.
    if (!used.contains(key) && !for_the_network) setting.lacks = "a part that reads it";
  }
  return settings;
}

}  // namespace

class NodeComponent final
    : public WithStatistics<SST::Component, Node>,
      public DocumentsParams<Identity, ChosenKeys, ModelChoice, Node::Settings>,
      private NodeHost,
      private Inbox {
 public:
  SST_ELI_REGISTER_COMPONENT(
      NodeComponent, "farside", "Node", SST_ELI_ELEMENT_VERSION(0, 1, 0),
      "A RISC-V node with xBGAS. It also takes its subcomponents' parameters",
      COMPONENT_CATEGORY_PROCESSOR)
  SST_ELI_DOCUMENT_PORTS(
      {"control", "To this node's port of the farside.Monitor, over 1us; 10ns to fast-forward", {}})
  SST_ELI_DOCUMENT_SUBCOMPONENT_SLOTS(
      {"core", "Builds each core; by default farside.InOrderCore", "farside::sst::CoreSlot"},
      {"mmu", "Builds each MMU; by default farside.Sv39Mmu", "farside::sst::MmuSlot"},
      {"vector", "Builds each vector unit; by default farside.AraUnit", "farside::sst::VectorSlot"},
      {"nlb", "By default farside.LruNlb", "farside::sst::NlbSlot"},
      {"alloc", "The allocation engine; by default farside.ValinorEngine",
       "farside::sst::EngineSlot"},
      {"nic", "By default farside.XbgasNic", "farside::sst::NicSlot"},
      {"memory", "Below the L1s: farside.MemHierarchyPort, or by default farside.BuiltinMemory",
       "farside::sst::MemorySlot"},
      {"network", "farside.MerlinPort or farside.BuiltinPort; a lone node needs none",
       "farside::sst::NetworkSlot"})

  NodeComponent(SST::ComponentId_t id, SST::Params& params)
      : WithStatistics(id),
        control_(configureLink("control", "1ps", handler<&NodeComponent::obey>())),
        wake_(configureSelfLink("wake", "1ps", handler<&NodeComponent::wake>())) {
    or_refuse(getName(), [&] { build(values_of(params)); });
    registerAsPrimaryComponent();
    primaryComponentDoNotEndSim();
  }

  void init(unsigned phase) override {
    if (phase == 0) control_->sendUntimedData(new ReportEvent({.id = id_, .settings = settings_}));
    for (Part* part : parts_) part->init(phase);
  }

  void setup() override {
    std::signal(SIGXFSZ, SIG_IGN);  // So that a limit on file size is reported as a full disk is.
    try {
      for (Part* part : parts_) part->setup();
    } catch (const InputError& error) {
      ResultFolder::abandon(settings_.at("out").text);
      refuse(concat(getName(), ": ", error.what()));
    }
    node_->start();
  }

  void complete(unsigned phase) override {
    if (phase == 0) {
      NodeReport report = node_->finish();
      report.settings = settings_;
      report.inputs = host_inputs::take();
      control_->sendUntimedData(new ReportEvent(report));
    }
    for (Part* part : parts_) part->complete(phase);
  }

  void finish() override {
    const Ledger::Sheet totals = node_->totals();
    add_to_statistics(totals);
    for (Part* part : parts_) {
      part->publish(totals);
      part->finish();
    }
  }

  void emergencyShutdown() override {
    for (Part* part : parts_) part->emergencyShutdown();
  }

 private:
  template <auto Method>
  SST::Event::HandlerBase* handler() {
    return new SST::Event::Handler<NodeComponent, Method>(this);
  }

  template <class SlotType>
  SlotType* load(const std::string& slot, const char* fallback, Config::Values& values) {
    auto* part = loadUserSubComponent<SlotType>(slot);
    // SST gives nothing both for an empty slot and for a type that it cannot load there.
    if (part == nullptr &&
        std::unique_ptr<SST::SubComponentSlotInfo>(getSubComponentSlotInfo(slot))) {
      throw InputError("SST cannot load the type in its `", slot,
                       "` slot; check the name, that it is made for that slot, and that its "
                       "library is on --add-lib-path");
    }
    if (part == nullptr && fallback != nullptr) {
      SST::Params none;
      part = loadAnonymousSubComponent<SlotType>(fallback, slot, 0,
                                                 SST::ComponentInfo::INSERT_STATS, none);
    }
    if (part == nullptr) return nullptr;
    part->inbox = this;
    parts_.push_back(part);
    for (const auto& [key, value] : part->values) {
      // A part's own value is the more specific, except that the model is not a matter of choice.
      if (key.ends_with(".model") && values.contains(key) && values[key] != value) {
        throw InputError(key, " is ", values[key], ", but the `", slot, "` slot holds ", value,
                         "; change one of them");
      }
      values[key] = value;
    }
    return part;
  }

  void build(Config::Values values) {
    if (control_ == nullptr) {
      throw InputError("its `control` port is not connected; link it to a farside.Monitor");
    }
    auto* core = load<CoreSlot>("core", "farside.InOrderCore", values);
    auto* mmu = load<MmuSlot>("mmu", "farside.Sv39Mmu", values);
    auto* vector = load<VectorSlot>("vector", "farside.AraUnit", values);
    auto* nlb = load<NlbSlot>("nlb", "farside.LruNlb", values);
    auto* nic = load<NicSlot>("nic", "farside.XbgasNic", values);
    auto* engine = load<EngineSlot>("alloc", "farside.ValinorEngine", values);
    auto* memory = load<MemorySlot>("memory", "farside.BuiltinMemory", values);
    auto* network = load<NetworkSlot>("network", nullptr, values);

    Config config(std::move(values));
    [[maybe_unused]] const ModelChoice models{{config}};
    const Node::Settings settings{{config}};
    id_ = Identity{{config}}.id;
    clock_ = settings.core_clock;
    const NodeParts parts{core->factory(config),  mmu->factory(config),    nlb->factory(config),
                          nic->factory(config),   memory->factory(config), vector->factory(config),
                          engine->factory(config)};
    NetworkPort* port = &no_network_;
    if (network != nullptr) {
      network->configure(config, id_);
      port = network;
    } else if (settings.process.nodes > 1) {
      throw InputError("its `network` slot is empty; fill it with a farside.MerlinPort");
    }
    settings_ = settings_in_effect(config);
    NodeHost& host = *this;
    node_ = std::make_unique<Node>(id_, settings, parts, host, *port);
    HostMemory::admit_node(divide_up(settings.process.nodes, getNumRanks().rank));
  }

  Picoseconds now() const { return getCurrentSimCycle(); }

  void activate_at(NodeId /*node*/, Cycle cycle) override {
    wake_->send(clock_.time_of(cycle) - now(), nullptr);
  }
  void state_changed(NodeState from, NodeState to) override {
    control_->send(new StateEvent(from, to));
  }

  void began_timing() override { control_->send(new TimingEvent); }

  void wake(SST::Event* /*empty*/) {
    if (!stopped_) node_->activate(clock_.cycle_at(now()));
  }
  void receive(PacketPtr packet, Picoseconds remaining) override {
    if (stopped_) return;
    node_->receive(std::move(packet), clock_.cycle_at(now()), clock_.cycle_at(now() + remaining));
  }
  void memory_replied(MemoryClient& client, std::uint32_t token) override {
    if (!stopped_) node_->complete(client, token, clock_.cycle_at(now()));
  }
  // The monitor's order to stop is an empty event.
  void obey(SST::Event* order) {
    if (take<TimingEvent>(order)) {
      if (!stopped_) node_->begin_timing();
      return;
    }
    stopped_ = true;
    primaryComponentOKToEndSim();
  }

  SST::Link* control_;  // Configured first, so that a stop precedes anything else at its time.
  SST::Link* wake_;
  std::vector<Part*> parts_;
  NoNetwork no_network_;
  NodeId id_ = 0;
  Clock clock_{1};
  Settings settings_;
  std::unique_ptr<Node> node_;
  bool stopped_ = false;
};

}  // namespace farside::sst
