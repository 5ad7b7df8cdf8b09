#include "components/node/ledger.h"

#include <algorithm>

#include "components/node/csv.h"
#include "components/node/digits.h"

namespace farside {
namespace {

constexpr std::string_view whole_run = "all";
constexpr std::size_t most_regions = 1024;
constexpr std::uint64_t minus_one = ~std::uint64_t{0};

void add_series(std::vector<Series>& sums, std::size_t family, const Series& counts) {
  if (family == sums.size()) sums.emplace_back();
  counts.each([&](std::uint64_t key, std::uint64_t value) { sums[family][key] += value; });
}

}  // namespace

// Moves the series' counts to the totals and the open regions. A marker then costs as much as has
// been counted since the last, however many functions, nodes or buckets came before.
void Ledger::collect_series() {
  std::size_t family = 0;
  for (const Stats* group : registry_) {
    for (const Stats::Entry& entry : group->entries()) {
      if (entry.series == nullptr) continue;
      add_series(collected_.series, family, *entry.series);
      for (Sums* sums : open_) add_series(sums->series, family, *entry.series);
      entry.series->clear();
      ++family;
    }
  }
}

void Ledger::add_counts(Sums& sums, std::uint64_t times) const {
  std::size_t counters = 0;
  std::size_t families = 0;
  for (const Stats* group : registry_) {
    for (const Stats::Entry& entry : group->entries()) {
      if (entry.counter != nullptr) {
        if (counters == sums.counters.size()) sums.counters.push_back(0);
        sums.counters[counters++] += *entry.counter * times;
      } else {
        add_series(sums.series, families++, *entry.series);
      }
    }
  }
}

Ledger::Sheet Ledger::sheet_of(const Sums& sums) const {
  Sheet entries;
  std::size_t counters = 0;
  std::size_t families = 0;
  for (const Stats* group : registry_) {
    for (const Stats::Entry& entry : group->entries()) {
      const Statistic& declared = entry.declared;
      if (entry.counter != nullptr) {
        if (counters == sums.counters.size()) continue;
        entries.emplace_back(Key{declared.unit, group->index(), declared.name},
                             sums.counters[counters++]);
      } else if (families < sums.series.size()) {
        sums.series[families++].each([&](std::uint64_t key, std::uint64_t value) {
          if (value != 0) entries.emplace_back(Key{declared.unit, key, declared.name}, value);
        });
      }
    }
  }
  std::ranges::sort(entries, [](const auto& one, const auto& other) {
    // Most entries are of one series, whose unit is the very same literal.
    const auto& [unit, index, name] = one.first;
    const auto& [other_unit, other_index, other_name] = other.first;
    if (unit.data() == other_unit.data() && index != other_index) return index < other_index;
    return one.first < other.first;
  });
  Sheet sheet;  // Several groups may share a key, as the cores share a function's.
  sheet.reserve(entries.size());
  for (const auto& [key, value] : entries) {
    if (sheet.empty() || sheet.back().first != key) sheet.emplace_back(key, 0);
    sheet.back().second += value;
  }
  return sheet;
}

std::string Ledger::begin(const std::string& name) {
  if (name.empty() || name == whole_run) return concat("a region may not be named '", name, "'");
  if (regions_.size() == most_regions && !regions_.contains(name)) {
    return concat("region '", name, "' is one more than the limit of ", most_regions, " names");
  }
  Region& region = regions_[name];
  if (region.depth++ != 0) return "";
  collect_series();
  add_counts(region.sums, minus_one);
  open_.push_back(&region.sums);
  return "";
}

std::string Ledger::end(const std::string& name) {
  const auto found = regions_.find(name);
  if (found == regions_.end() || found->second.depth == 0)
    return concat("region '", name, "' ends but has not begun");
  if (--found->second.depth != 0) return "";
  collect_series();
  add_counts(found->second.sums, 1);
  std::erase(open_, &found->second.sums);
  return "";
}

Ledger::Sheet Ledger::totals() const {
  Sums sums = collected_;
  add_counts(sums, 1);
  return sheet_of(sums);
}

std::string Ledger::rows(NodeId node, const Sheet& whole) const {
  std::string rows;
  const auto append = [&](std::string_view region, const Sheet& sheet) {
    for (const auto& [key, value] : sheet) {
      const auto& [unit, index, statistic] = key;
      append_number(rows, node);
      (rows += ',').append(unit) += ',';
      append_number(rows, index);
      (rows += ',').append(region) += ',';
      rows.append(statistic) += ',';
      append_number(rows, value);
      rows += '\n';
    }
  };
  append(whole_run, whole);
  for (auto [name, region] : regions_) {
    if (region.depth != 0) add_counts(region.sums, 1);
    append(csv_text(name), sheet_of(region.sums));
  }
  return rows;
}

}  // namespace farside
