#include "components/node/ledger.h"

#include "components/node/csv.h"

namespace farside {
namespace {

constexpr std::string_view whole_run = "all";
constexpr std::size_t most_regions = 1024;

template <class Visit>
void each_counter(const StatRegistry& registry, Visit visit) {
  for (const Stats* group : registry) {
    for (const auto& [declared, counter, series] : group->entries()) {
      if (counter != nullptr) {
        visit({declared.unit, group->index(), declared.name}, *counter, false);
        continue;
      }
      for (const auto& [index, value] : *series)
        visit({declared.unit, index, declared.name}, value, true);
    }
  }
}

void add_totals(const StatRegistry& registry, Ledger::Sheet& sheet) {
  each_counter(registry, [&](const Ledger::Key& key, std::uint64_t value, bool /*sparse*/) {
    sheet[key] += value;
  });
  // A series reports only the keys that counted something.
  each_counter(registry, [&](const Ledger::Key& key, std::uint64_t /*value*/, bool sparse) {
    if (sparse && sheet[key] == 0) sheet.erase(key);
  });
}

void append_rows(std::string& rows, NodeId node, const std::string& region,
                 const Ledger::Sheet& sheet) {
  for (const auto& [key, value] : sheet) {
    const auto& [unit, index, statistic] = key;
    rows.append(std::to_string(node))
        .append(",")
        .append(unit)
        .append(",")
        .append(std::to_string(index));
    rows.append(",").append(region).append(",").append(statistic).append(",").append(
        std::to_string(value)) += '\n';
  }
}

}  // namespace

std::string Ledger::begin(const std::string& name) {
  if (name.empty() || name == whole_run) return concat("a region may not be named '", name, "'");
  if (regions_.size() == most_regions && !regions_.contains(name)) {
    return concat("region '", name, "' is one more than the limit of ", most_regions, " names");
  }
  Region& region = regions_[name];
  if (region.depth++ == 0) {
    each_counter(registry_, [&](const Key& key, std::uint64_t value, bool /*sparse*/) {
      region.sums[key] -= value;
    });
  }
  return "";
}

std::string Ledger::end(const std::string& name) {
  const auto found = regions_.find(name);
  if (found == regions_.end() || found->second.depth == 0)
    return concat("region '", name, "' ends but has not begun");
  if (--found->second.depth == 0) add_totals(registry_, found->second.sums);
  return "";
}

Ledger::Sheet Ledger::totals() const {
  Sheet sheet;
  add_totals(registry_, sheet);
  return sheet;
}

std::string Ledger::rows(NodeId node) const {
  std::string rows;
  append_rows(rows, node, std::string(whole_run), totals());
  for (auto [name, region] : regions_) {
    if (region.depth != 0) add_totals(registry_, region.sums);
    append_rows(rows, node, csv_text(name), region.sums);
  }
  return rows;
}

}  // namespace farside
