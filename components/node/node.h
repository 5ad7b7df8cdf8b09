// One node of the cluster: its cores, caches, MMUs, NIC and OS on one timeline.
#pragma once

#include <memory>
#include <vector>

#include "components/accelerator/settings.h"
#include "components/base/accelerator.h"
#include "components/base/wiring.h"
#include "components/memory/snoop_bus.h"
#include "components/migration/firmware.h"
#include "components/mmu/page_sharing.h"
#include "components/mmu/sv39_space.h"
#include "components/node/ledger.h"
#include "components/node/node_tracer.h"
#include "components/node/progress.h"
#include "components/node/report.h"
#include "components/os/lender.h"
#include "components/os/linux.h"
#include "components/xbgas/core_arbiter.h"

namespace farside {

// The seam to the engine's scheduler.
class NodeHost {
 public:
  // Asks for a call of Node::activate(). An earlier request is not withdrawn.
  virtual void activate_at(NodeId node, Cycle cycle) = 0;
  // For the monitor, stamped with the engine's time.
  virtual void state_changed(NodeState from, NodeState to) = 0;
  // Also for the monitor: the node has stopped fast-forwarding, and so must all the others.
  virtual void began_timing() = 0;

 protected:
  ~NodeHost() = default;
};

struct NodeStats : Stats {
  Counter cycles{*this, "cycles", "cycles", "Time on the node's clock"};
};

class Node {
 public:
  struct Settings : Params {
    CoreSet cores = nested<CoreSet>();
    Clock core_clock = clock("node.clock", "2GHz", "Of the cores, caches and NIC");
    Cycle quantum = cycles("node.quantum", "16384", {1, 1 << 24},
                           "The longest step of a node, and with several nodes at most "
                           "nic.latency. 1 is the reference");
    Cycle core_quantum = cycles("node.core_quantum", "16", {1, 1 << 24},
                                "How far a core runs ahead of the others over its own pages, and "
                                "how long an interrupt takes between cores",
                                "node.cores>1 or migration.mode=affinity|fast");
    Cycle limit = cycles("limit.cycles", "0", {0, 1'000'000'000'000'000},
                         "Stops the run there; 0 for no limit");
    Cycle nic_latency = nested<NicLatency>().value;
    bool fast_forward = nested<TimingMode>().fast_forward;
    MemoryShape memory = nested<MemoryShape>();
    L1Params l1 = nested<L1Params>();
    ProcessParams process = nested<ProcessParams>();
    TraceParams trace = nested<TraceParams>();
    accelerator::Settings accelerator = nested<accelerator::Settings>();
    migration::Settings migration = nested<migration::Settings>();
  };

  // Those of the units that cannot be replaced.
  static std::vector<Statistic> statistics();

  // Throws InputError.
  Node(NodeId id, const Settings& settings, const NodeParts& parts, NodeHost& host,
       NetworkPort& network);

  // The engine calls these in order of time, with arrivals before activations of the same cycle.
  void start();
  void activate(Cycle now);
  // The packet's last flit arrives at `arrival`, which is not before `now`.
  void receive(PacketPtr packet, Cycle now, Cycle arrival);
  // The answer to a memory request whose completion was unknown.
  void complete(MemoryClient& client, std::uint32_t token, Cycle now);
  // Ends fast-forwarding, if it has not ended yet.
  void begin_timing();

  // Ends the node's run, and writes out the rest of its output.
  NodeReport finish();
  Ledger::Sheet totals() const { return ledger_.totals(); }

 private:
  struct Cpu {
    Cpu(Node& node, CoreId id, const Settings& settings, const NodeParts& parts);

    isa::Hart hart;
    std::unique_ptr<Mmu> mmu;
    L1Cache l1i, l1d;
    std::unique_ptr<VectorUnit> vector;
    CoreArbiter arbiter;
    std::unique_ptr<Core> core;
  };

  void run();
  void arm();
  NodeState state() const;
  void settle(Cycle cycle);
  AddressSpace& space_with_engine();
  RegionHooks region_hooks();
  void begin_first_region();

  NodeHost& host_;
  Cycle armed_ = never;
  NodeState reported_ = NodeState::running;
  Progress progress_;
  Timeline timeline_;
  StatRegistry registry_;
  std::unique_ptr<NodeTracer> tracer_;
  NodeContext context_;
  Cycle limit_;
  bool fast_forward_;
  bool has_regions_ = false;
  NodeStats stats_{{"node"}};
  Ledger ledger_{registry_};
  Sv39Space space_;
  std::unique_ptr<PageSharing> sharing_;  // Null with one core.
  std::unique_ptr<MemoryPort> memory_;
  std::unique_ptr<AllocationEngine> engine_;
  SnoopBus bus_;
  std::unique_ptr<Nlb> nlb_;
  Linux kernel_;
  Lender lender_{kernel_.process()};
  std::optional<migration::Firmware> firmware_;  // Stands between the cores and the kernel.
  std::unique_ptr<Mmu> nic_mmu_;
  std::unique_ptr<Nic> nic_;
  std::vector<std::unique_ptr<Cpu>> cpus_;
  std::unique_ptr<Accelerator> accelerator_;
};

}  // namespace farside
