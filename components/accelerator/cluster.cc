#include "components/accelerator/cluster.h"

#include <deque>

#include "components/accelerator/small_hart.h"
#include "components/base/text.h"

namespace farside::accelerator {
namespace {

const char* describe(Awaits what) {
  switch (what) {
    case Awaits::event:
      return "an event";
    case Awaits::barrier:
      return "the barrier";
    case Awaits::mutex:
      return "the mutex";
    case Awaits::dma:
      return "its DMA channel";
    default:
      return "the RAB";
  }
}

}  // namespace

struct Cluster::Run {
  Run(Domain domain, Scratchpad& scratchpad) : hardware(std::move(domain), scratchpad) {}

  Hardware hardware;
  std::deque<SmallHart> harts;
  std::vector<Task<>> tasks;
};

Cluster::Cluster(const Settings& settings, const Wiring& wiring)
    : settings_(settings), wiring_(wiring) {
  wiring.node.stats.push_back(&stats_);
  wiring.node.stats.push_back(&rab_stats_);
  wiring.space.add_holder(*this);
}

Cluster::~Cluster() = default;

void Cluster::start(Offload offload) {
  constexpr unsigned least_vector_bits = 128;
  if (!scratchpad_) scratchpad_ = std::make_unique<Scratchpad>(settings_);
  while (spikes_.size() < settings_.harts)
    spikes_.push_back(std::make_unique<isa::Hart>(least_vector_bits));

  Timeline& timeline = wiring_.node.timeline;
  timeline.at<&Cluster::launch>(offload.begins, Unit::os, this);
  const auto all_asleep = [this, &timeline] {
    const Domain& domain = run_->hardware.domain;
    timeline.at<&Cluster::finish>(std::max(timeline.now(), domain.to_node(domain.latest)), Unit::os,
                                  this);
  };
  run_ = std::make_unique<Run>(
      Domain{wiring_, settings_, stats_, rab_stats_, std::move(offload), all_asleep}, *scratchpad_);
  for (unsigned id = 0; id < settings_.harts; ++id)
    run_->harts.emplace_back(run_->hardware, id, *spikes_[id]);
  busy_ = true;
  ++stats_.offloads;
}

// The servers start first, so that they are asleep when the first request comes.
void Cluster::launch(std::uint64_t /*unused*/) {
  run_->tasks.push_back(run_->hardware.rab.run_driver());
  for (SmallHart& hart : run_->harts) run_->tasks.push_back(hart.dma.run());
  for (SmallHart& hart : run_->harts) run_->tasks.push_back(hart.run());
}

void Cluster::finish(std::uint64_t /*unused*/) {
  const Domain& domain = run_->hardware.domain;
  stats_.cycles += domain.latest - domain.from_node(domain.offload.begins);
  for (unsigned id = 0; id < workers() && !domain.offload.abandoned(); ++id) {
    const Agent& agent = run_->harts[id].agent;
    if (agent.awaits() == Awaits::next_offload) continue;
    domain.offload.fail(agent.pc,
                        concat("deadlock on the accelerator: nothing is awake, and hart ", id,
                               " waits for ", describe(agent.awaits())),
                        {});
  }
  busy_ = false;
  run_.reset();
  for (const auto& listener : std::exchange(listeners_, {})) listener();
}

void Cluster::invalidate(Address begin, Address end) {
  if (!busy_) return;
  run_->hardware.rab.slices.invalidate(begin, end);
  run_->hardware.code.forget(begin, end);
  if (settings_.handler != Handler::ideal) wiring_.kernel.charge_interrupt(settings_.invalidation);
}

}  // namespace farside::accelerator
