// An element library of its own, `stranger`, that replaces Farside's NLB with a direct-mapped one.
#include <optional>
#include <vector>

#include "components/sst/slots.h"

namespace stranger {

struct DirectMappedStats : farside::Stats {
  Counter misses{*this, "misses", "lookups", "Lookups that read the namespace table"};
};

class DirectMappedNlb final : public farside::Nlb {
 public:
  struct Settings : farside::Params {
    std::uint64_t slots = count("direct.slots", "4", {1, 1 << 20}, "Namespaces held");
  };

  static std::vector<farside::Statistic> statistics() {
    return farside::declarations_of(DirectMappedStats{{"direct"}});
  }

  DirectMappedNlb(const Settings& settings, const farside::NodeContext& node)
      : slots_(settings.slots) {
    node.stats.push_back(&stats_);
  }

  farside::Cycle latency() const override { return 1; }

  std::optional<farside::NodeId> lookup(std::uint64_t id) override {
    if (slot_of(id).id == id) return slot_of(id).node;
    ++stats_.misses;
    return std::nullopt;
  }
  void fill(std::uint64_t id, farside::NodeId node) override { slot_of(id) = {id, node}; }
  void invalidate(std::uint64_t id) override { slot_of(id) = {}; }

 private:
  struct Slot {
    std::uint64_t id = 0;  // Namespace 0 never reaches an NLB.
    farside::NodeId node = 0;
  };

  Slot& slot_of(std::uint64_t id) { return slots_[id % slots_.size()]; }

  std::vector<Slot> slots_;
  DirectMappedStats stats_{{"direct"}};
};

class NlbPart final : public farside::sst::Provider<farside::sst::NlbSlot, DirectMappedNlb> {
 public:
  SST_ELI_REGISTER_SUBCOMPONENT(NlbPart, "stranger", "Nlb", SST_ELI_ELEMENT_VERSION(1, 0, 0),
                                "A direct-mapped NLB", farside::sst::NlbSlot)
  using Provider::Provider;
};

}  // namespace stranger
