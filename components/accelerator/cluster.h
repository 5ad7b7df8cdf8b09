// The many-core accelerator of Vogel and others' RAB paper, which shares the process's virtual
// memory. An offload begins with an empty RAB and ends when everything in it is asleep. Only the
// scratchpad's contents last from one to the next.
#pragma once

#include <memory>
#include <vector>

#include "components/accelerator/agent.h"

namespace farside::accelerator {

class Scratchpad;

class Cluster final : public Accelerator, private TranslationHolder {
 public:
  Cluster(const Settings& settings, const Wiring& wiring);
  ~Cluster() override;

  unsigned workers() const override { return settings_.harts - 1; }
  bool busy() const override { return busy_; }
  void start(Offload offload) override;
  void when_done(std::function<void()> listener) override {
    listeners_.push_back(std::move(listener));
  }

 private:
  struct Run;

  void invalidate(Address begin, Address end) override;
  void launch(std::uint64_t /*unused*/);
  void finish(std::uint64_t /*unused*/);

  Settings settings_;
  Wiring wiring_;
  ClusterStats stats_{{"accelerator"}};
  RabStats rab_stats_{{"rab"}};
  std::unique_ptr<Scratchpad> scratchpad_;  // This and the Spikes are built on first use.
  std::vector<std::unique_ptr<isa::Hart>> spikes_;
  std::unique_ptr<Run> run_;
  bool busy_ = false;
  std::vector<std::function<void()>> listeners_;
};

}  // namespace farside::accelerator
