// The accelerator's clock domain, and whatever acts in it: a hart, a DMA channel or the driver.
#pragma once

#include <functional>

#include "components/accelerator/settings.h"
#include "components/accelerator/stats.h"
#include "components/base/accelerator.h"
#include "components/base/wiring.h"

namespace farside::accelerator {

struct Wiring {
  NodeContext node;
  AddressSpace& space;
  CoherentPort& coherent;
  MemoryPort& direct;
  Kernel& kernel;
};

// What the parts of one offload share.
struct Domain : Wiring {
  const Settings& settings;
  ClusterStats& stats;
  RabStats& rab_stats;
  Accelerator::Offload offload;
  std::function<void()> all_asleep;
  unsigned awake = 0;
  Cycle latest = 0;  // When an agent last fell asleep.

  // One rounds down and the other up, so that a round trip adds no time.
  Cycle to_node(Cycle own) const { return settings.own_clock.time_of(own) / node.clock.period(); }
  Cycle from_node(Cycle cycle) const {
    return settings.own_clock.cycle_at(node.clock.time_of(cycle));
  }
};

// It keeps its own time, and calls sync() before it touches anything that another agent can see.
class Agent {
 public:
  enum class Awaits : std::uint8_t {
    nothing,
    slice,
    work,
    event,
    barrier,
    mutex,
    dma,
    next_offload
  };

  explicit Agent(Domain& domain)
      : cycle(domain.from_node(domain.offload.begins)),
        domain_(domain),
        wakeup_(domain.node.timeline, Unit::os) {
    ++domain.awake;
  }

  auto sync() { return domain_.node.timeline.until(domain_.to_node(cycle)); }
  auto spend(Cycle cycles) {
    cycle += cycles;
    return sync();
  }

  auto sleep(Awaits what) {
    awaits_ = what;
    domain_.latest = std::max(domain_.latest, cycle);
    if (--domain_.awake == 0) domain_.all_asleep();
    return wakeup_.sleep();
  }
  // Does nothing unless it sleeps for that.
  void wake(Awaits what, Cycle at) {
    if (awaits_ != what) return;
    awaits_ = Awaits::nothing;
    ++domain_.awake;
    cycle = std::max(cycle, at);
    wakeup_.notify(std::max(domain_.to_node(cycle), domain_.node.timeline.now()));
  }
  Awaits awaits() const { return awaits_; }

  Cycle cycle;
  Address pc = 0;  // Whom to blame for a fault.

 private:
  Domain& domain_;
  Wakeup wakeup_;
  Awaits awaits_ = Awaits::nothing;
};

using Awaits = Agent::Awaits;

}  // namespace farside::accelerator
