// What the node hands to each replaceable unit when it builds it. A model has a `Settings` struct
// of parameters, a constructor from that and its wiring, and a static `statistics()`.
#pragma once

#include <functional>
#include <memory>

#include "components/base/allocation_engine.h"
#include "components/base/caches.h"
#include "components/base/core.h"
#include "components/base/kernel.h"
#include "components/base/mmu.h"
#include "components/base/nic.h"
#include "components/base/nlb.h"
#include "components/base/stats.h"
#include "components/base/timeline.h"
#include "components/base/tracer.h"
#include "components/base/vector_unit.h"
#include "isa/extensions.h"
#include "isa/hart.h"
#include "network/network_port.h"

namespace farside {

class PageSharing;

// Shared by every unit of a node.
struct NodeContext {
  NodeId id;
  Clock clock;
  Timeline& timeline;
  StatRegistry& stats;
  Tracer* tracer = nullptr;  // Null unless the node is traced.
};

struct MmuWiring {
  NodeContext node;
  AddressSpace& space;
  CoreId core;
  isa::Hart* hart;                 // Null unless it is a core's MMU.
  bool for_vectors = false;        // It is private to the core's vector unit.
  PageSharing* sharing = nullptr;  // Null for the NIC, and in a node with one core.
};

struct VectorWiring {
  NodeContext node;
  CoreId core;
  isa::Hart& hart;
  Mmu& mmu;                                       // The core's.
  std::function<std::unique_ptr<Mmu>()> new_mmu;  // Builds a private one, during construction.
  Cache& l1d;
  CoherentPort& memory;
};

struct CoreWiring {
  NodeContext node;
  CoreId id;
  isa::Hart& hart;
  AddressSpace& space;
  Mmu& mmu;
  Cache& l1i;
  Cache& l1d;
  VectorUnit& vector;
  Arbiter& arbiter;
  Kernel& kernel;
  std::shared_ptr<const SharedCode> code;
  // An instruction of any other extension must trap as illegal.
  isa::Extensions extensions = isa::extensions("mafdcvx");
};

struct NicWiring {
  NodeContext node;
  AddressSpace& space;
  Mmu& mmu;
  Nlb& nlb;
  CoherentPort& memory;
  Bytes line;
  NetworkPort& network;
  Kernel& kernel;
};

struct EngineWiring {
  NodeContext node;
  PhysicalMemory& memory;
};

template <class Interface, class Wiring>
using Factory = std::function<std::unique_ptr<Interface>(const Wiring&)>;

struct NodeParts {
  Factory<Core, CoreWiring> core;
  Factory<Mmu, MmuWiring> mmu;
  Factory<Nlb, NodeContext> nlb;
  Factory<Nic, NicWiring> nic;
  Factory<MemoryPort, NodeContext> memory;
  Factory<VectorUnit, VectorWiring> vector;
  Factory<AllocationEngine, EngineWiring> engine;  // It may build nothing.
};

// Reads a model's parameters now, and returns the means to build it. A model that a node may do
// without has a static `make`, which can return null.
template <class Model>
auto factory_of(Config& config) {
  return [settings = typename Model::Settings{{config}}](const auto& wiring) {
    if constexpr (requires { Model::make(settings, wiring); }) {
      return Model::make(settings, wiring);
    } else {
      return std::make_unique<Model>(settings, wiring);
    }
  };
}

// How much of a run is timed. The node, its cores and its memory all read this.
struct TimingMode : Params {
  bool timed = !choice<bool>("core.timing", {"inorder", "none"},
                             "none: one cycle an instruction, with no caches, TLBs or kernel time");
  bool fast_forward =
      flag("core.fast_forward",
           "Only warm the caches, TLBs and predictors until any node begins a region", if_timed) &&
      timed;
};

// A NIC's latency also sets the node's step, so both read this.
struct NicLatency : Params {
  Cycle value = cycles("nic.latency", "64", {1, 1'000'000},
                       "Through the NIC, for each packet sent and each received (an assumption)");
};

}  // namespace farside
