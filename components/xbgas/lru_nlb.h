// The paper's NLB: fully associative, with least-recently-used replacement.
#pragma once

#include <list>
#include <unordered_map>
#include <vector>

#include "components/base/wiring.h"

namespace farside {

struct NlbStats : Stats {
  Counter hits{*this, "hits", "lookups", "Lookups that found their namespace"};
  Counter misses{*this, "misses", "lookups", "Lookups that read the namespace table"};
  Counter evictions{*this, "evictions", "entries", "Entries replaced to make room"};
};

class LruNlb final : public Nlb {
 public:
  struct Settings : Params {
    std::uint64_t entries =
        count("nlb.entries", "512", {1, 1 << 20}, "Namespaces that the NLB holds");
    Cycle latency = cycles("nlb.latency", "1", {0, 100'000}, "Of a lookup (an assumption)");
  };

  static std::vector<Statistic> statistics() { return declarations_of(NlbStats{{"nlb"}}); }

  LruNlb(const Settings& settings, const NodeContext& node) : settings_(settings) {
    node.stats.push_back(&stats_);
  }

  Cycle latency() const override { return settings_.latency; }

  std::optional<NodeId> lookup(std::uint64_t namespace_id) override {
    const auto found = places_.find(namespace_id);
    if (found == places_.end()) {
      ++stats_.misses;
      return std::nullopt;
    }
    ++stats_.hits;
    by_age_.splice(by_age_.begin(), by_age_, found->second);
    return found->second->node;
  }

  void fill(std::uint64_t namespace_id, NodeId node) override {
    if (places_.size() == settings_.entries) {
      ++stats_.evictions;
      invalidate(by_age_.back().namespace_id);
    }
    by_age_.push_front({namespace_id, node});
    places_[namespace_id] = by_age_.begin();
  }

  void invalidate(std::uint64_t namespace_id) override {
    const auto found = places_.find(namespace_id);
    if (found == places_.end()) return;
    by_age_.erase(found->second);
    places_.erase(found);
  }

 private:
  struct Entry {
    std::uint64_t namespace_id;
    NodeId node;
  };

  Settings settings_;
  std::list<Entry> by_age_;  // The newest first.
  std::unordered_map<std::uint64_t, std::list<Entry>::iterator> places_;
  NlbStats stats_{{"nlb"}};
};

}  // namespace farside
