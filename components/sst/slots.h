// The subcomponent slots of farside.Node. A subcomponent carries its unit's parameters and
// statistics, and hands the node a model that knows nothing of SST. To replace a unit:
//
//   class MyNlb : public farside::sst::Provider<farside::sst::NlbSlot, MyNlbModel> {
//    public:
//     SST_ELI_REGISTER_SUBCOMPONENT(MyNlb, "mine", "Nlb", SST_ELI_ELEMENT_VERSION(1, 0, 0),
//                                   "My NLB", farside::sst::NlbSlot)
//     using Provider::Provider;
//   };
#pragma once

#include "components/sst/sst.h"

#include "components/base/wiring.h"
#include "components/sst/describe.h"

// Registers one of Farside's own classes under the library's name and version.
#define FARSIDE_SST_SUBCOMPONENT(type, name, description, slot)                          \
  SST_ELI_REGISTER_SUBCOMPONENT(type, "farside", name, SST_ELI_ELEMENT_VERSION(0, 1, 0), \
                                description, slot)

namespace farside::sst {

// How the two ports hand back what arrives. Nothing is passed on once the run has stopped.
class Inbox {
 public:
  // The packet's last flit arrives `remaining` from now.
  virtual void receive(PacketPtr packet, Picoseconds remaining) = 0;
  virtual void memory_replied(MemoryClient& client, std::uint32_t token) = 0;

 protected:
  ~Inbox() = default;
};

// Whatever fills a slot. The node forwards init() and the other stages to it, and refuses the run
// if setup() throws InputError.
class Part : public SST::SubComponent {
 public:
  Part(SST::ComponentId_t id, SST::Params& params) : SubComponent(id), values(values_of(params)) {}

  virtual void publish(const Ledger::Sheet& /*totals*/) {}

  // They join the node's own parameters, so a key may be given to either.
  Config::Values values;
  Inbox* inbox = nullptr;
};

template <class Interface, class Wiring>
class Slot : public Part {
 public:
  using Part::Part;
  using ModelFactory = Factory<Interface, Wiring>;
  // Reads the unit's parameters. Throws InputError.
  virtual ModelFactory factory(Config& config) = 0;
};

class CoreSlot : public Slot<Core, CoreWiring> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::CoreSlot)
  using Slot::Slot;
};

class MmuSlot : public Slot<Mmu, MmuWiring> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::MmuSlot)
  using Slot::Slot;
};

class VectorSlot : public Slot<VectorUnit, VectorWiring> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::VectorSlot)
  using Slot::Slot;
};

class NlbSlot : public Slot<Nlb, NodeContext> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::NlbSlot)
  using Slot::Slot;
};

class NicSlot : public Slot<Nic, NicWiring> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::NicSlot)
  using Slot::Slot;
};

class MemorySlot : public Slot<MemoryPort, NodeContext> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::MemorySlot)
  using Slot::Slot;
};

class EngineSlot : public Slot<AllocationEngine, EngineWiring> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::EngineSlot)
  using Slot::Slot;
};

class NetworkSlot : public Part, public NetworkPort {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT_API(farside::sst::NetworkSlot)
  using Part::Part;
  // Reads the port's parameters. Throws InputError.
  virtual void configure(Config& config, NodeId node) = 0;
};

// Fills a slot with a model that follows the conventions of components/base/wiring.h.
template <class SlotType, class Model>
class Provider : public WithStatistics<SlotType, Model>,
                 public DocumentsParams<typename Model::Settings> {
 public:
  Provider(SST::ComponentId_t id, SST::Params& params)
      : WithStatistics<SlotType, Model>(id, params) {}

  typename SlotType::ModelFactory factory(Config& config) override {
    return factory_of<Model>(config);
  }
  void publish(const Ledger::Sheet& totals) override { this->add_to_statistics(totals); }
};

}  // namespace farside::sst
