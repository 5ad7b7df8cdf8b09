// The paper's NLB: fully associative, with least-recently-used replacement.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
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
    Entry* entry = find(namespace_id);
    ++(entry != nullptr ? stats_.hits : stats_.misses);
    if (entry == nullptr) return std::nullopt;
    entry->last_use = ++uses_;
    return entry->node;
  }

  void fill(std::uint64_t namespace_id, NodeId node) override {
    if (free_.empty() && entries_.size() < settings_.entries) {
      free_.push_back(entries_.size());
      entries_.emplace_back();
    }
    if (free_.empty()) {
      ++stats_.evictions;
      invalidate(oldest().namespace_id);
    }
    places_[namespace_id] = free_.back() + 1;
    entries_[free_.back()] = {namespace_id, ++uses_, node};
    free_.pop_back();
  }

  void invalidate(std::uint64_t namespace_id) override {
    Entry* entry = find(namespace_id);
    if (entry == nullptr) return;
    places_[namespace_id] = 0;
    free_.push_back(entry - entries_.data());
  }

 private:
  struct Entry {
    std::uint64_t namespace_id;
    std::uint64_t last_use;
    NodeId node;
  };

  Entry* find(std::uint64_t namespace_id) {
    const std::uint64_t place = places_.at(namespace_id);
    return place == 0 ? nullptr : &entries_[place - 1];
  }

  // A hit only stamps its entry. Any entry stamped since the last sort is newer than all the rest.
  const Entry& oldest() {
    while (!by_age_.empty() && by_age_.back().first != entries_[by_age_.back().second].last_use) {
      by_age_.pop_back();
    }
    if (by_age_.empty()) {
      for (const Entry& entry : entries_) by_age_.emplace_back(entry.last_use, by_age_.size());
      std::ranges::sort(by_age_, std::greater{});
    }
    return entries_[by_age_.back().second];
  }

  Settings settings_;
  Series places_;  // By namespace: its place among the entries plus one, or zero.
  std::vector<Entry> entries_;
  std::uint64_t uses_ = 0;
  std::vector<std::size_t> free_;
  std::vector<std::pair<std::uint64_t, std::size_t>> by_age_;  // Stamps and places, oldest last.
  NlbStats stats_{{"nlb"}};
};

}  // namespace farside
