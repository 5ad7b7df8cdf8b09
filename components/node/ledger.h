// A node's statistics over the whole run and over each region that its program names.
//
// A region covers the whole node from a begin to the matching end, and adds up if it recurs.
// Regions may nest or overlap; one that several threads enter lasts until the last of them leaves.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "components/base/stats.h"
#include "components/base/units.h"

namespace farside {

class Ledger {
 public:
  using Key =
      std::tuple<std::string_view, std::uint64_t, std::string_view>;  // Unit, index, statistic.
  using Sheet = std::vector<std::pair<Key, std::uint64_t>>;           // In order of key.

  explicit Ledger(const StatRegistry& registry) : registry_(registry) {}

  // The counters must be up to date. Both return an error message, or nothing.
  std::string begin(const std::string& name);
  std::string end(const std::string& name);

  Sheet totals() const;
  // The node's lines of stats.csv, given its totals(). Regions that are still open end now.
  std::string rows(NodeId node, const Sheet& whole) const;

 private:
  // In the registry's order.
  struct Sums {
    std::vector<std::uint64_t> counters;
    std::vector<Series> series;
  };
  struct Region {
    unsigned depth = 0;
    Sums sums;  // While it is open, its counters are less their values at its beginning.
  };

  void collect_series();
  // Adds each counter so many times, and once what the series hold.
  void add_counts(Sums& sums, std::uint64_t times) const;
  Sheet sheet_of(const Sums& sums) const;

  const StatRegistry& registry_;
  std::map<std::string, Region> regions_;
  std::vector<Sums*> open_;
  Sums collected_;  // The series, up to the last marker.
};

}  // namespace farside
