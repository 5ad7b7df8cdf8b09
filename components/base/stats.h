// The one way to declare a statistic. A unit lists its counters as members of a struct:
//
//   struct NlbStats : Stats {
//     Counter hits{*this, "hits", "lookups", "Lookups that found their namespace"};
//   };
//   NlbStats stats{{"nlb"}};
//
// and hands it to the node's StatRegistry. Models keep raw counts; analysis computes ratios.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "components/base/series.h"

namespace farside {

// The views point at string literals.
struct Statistic {
  std::string_view unit;
  std::string_view name;
  std::string_view measure;  // What is counted in: cycles, bytes, packets.
  std::string_view meaning;
};

class Stats {
 public:
  struct Entry {
    Statistic declared;
    const std::uint64_t* counter;  // Either this or `series` is null.
    Series* series;                // The ledger empties it at each region marker.
  };

  // `index` tells apart several units of one kind, such as each core's L1.
  Stats(std::string_view unit, unsigned index = 0)  // NOLINT(*-explicit-*)
      : unit_(unit), index_(index) {}
  Stats(const Stats&) = delete;
  Stats& operator=(const Stats&) = delete;

  unsigned index() const { return index_; }
  const std::vector<Entry>& entries() const { return entries_; }

  class Counter {
   public:
    Counter(Stats& owner, std::string_view name, std::string_view measure,
            std::string_view meaning) {
      owner.entries_.push_back({{owner.unit_, name, measure, meaning}, &value_, nullptr});
    }
    Counter(const Counter&) = delete;
    Counter& operator=(const Counter&) = delete;

    void operator++() { ++value_; }
    void operator+=(std::uint64_t amount) { value_ += amount; }
    std::uint64_t value() const { return value_; }

   private:
    friend Stats;
    std::uint64_t value_ = 0;
  };

  // A family of counters, of which those above zero are reported. Their keys go in the `index`
  // column of stats.csv, so its meaning must say what they are.
  class Counters : public Series {
   public:
    Counters(Stats& owner, std::string_view name, std::string_view measure,
             std::string_view meaning) {
      owner.entries_.push_back({{owner.unit_, name, measure, meaning}, nullptr, this});
    }
  };

  // Counts values in buckets at most 1/32 wide, each keyed by its least value, so that histograms
  // add up across nodes. Analysis knows one by its meaning, which must begin with "Histogram".
  class Histogram : public Counters {
   public:
    using Counters::Counters;

    void add(std::uint64_t value) {
      constexpr int kept_bits = 6;
      const int dropped = std::max(static_cast<int>(std::bit_width(value)) - kept_bits, 0);
      ++(*this)[value >> dropped << dropped];
    }
  };

  // Both search the group, so they are for traces. The statistic must be one of this group's.
  std::string_view name_of(const Counter& counter) const {
    return std::ranges::find(entries_, &counter.value_, &Entry::counter)->declared.name;
  }
  std::string_view name_of(const Series& series) const {
    return std::ranges::find(entries_, &series, &Entry::series)->declared.name;
  }

 private:
  std::string_view unit_;
  unsigned index_;
  std::vector<Entry> entries_;
};

// Every group must outlive the run.
using StatRegistry = std::vector<const Stats*>;

// The declarations in some groups, for documenting a model without building it.
template <class... Groups>
std::vector<Statistic> declarations_of(const Groups&... groups) {
  std::vector<Statistic> declared;
  for (const Stats* group : {static_cast<const Stats*>(&groups)...}) {
    for (const Stats::Entry& entry : group->entries()) declared.push_back(entry.declared);
  }
  return declared;
}

}  // namespace farside
