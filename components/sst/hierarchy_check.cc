#include "components/sst/hierarchy_check.h"

#include <sst/elements/memHierarchy/memLinkBase.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "components/base/quantity.h"
#include "components/base/text.h"
#include "components/sst/component_tree.h"

namespace farside::sst {
namespace {

using SST::MemHierarchy::MemLinkBase;
using SST::MemHierarchy::MemRegion;

// The one that leads to memory, or else the component's only one.
MemLinkBase* lower_link(SST::ComponentInfo& component) {
  for (const char* slot : {"lowlink", "memlink", "highlink", "cpulink"}) {
    if (SST::ComponentInfo* link = component.findSubComponent(slot, 0))
      return dynamic_cast<MemLinkBase*>(link->getComponent());
  }
  return nullptr;
}

class RoutingTables {
 public:
  explicit RoutingTables(SST::ComponentInfo& interface) { add("", interface); }

  // The lines at which the routes can differ from those of all lines before. Between the ends of
  // ranges they repeat, with the common period of the interleaving.
  std::set<Address> telling_lines(Bytes capacity, Bytes line) const {
    std::set<Address> ends{0}, lines;
    Bytes period = line, grain = 0;
    for (const auto& [name, routes] : tables_) {
      for (const auto& [next, range] : routes) {
        if (range.start < capacity) ends.insert(align_up(range.start, line));
        if (range.end < capacity) ends.insert(align_up(range.end + 1, line));
        if (range.interleaveSize == 0) continue;
        period = std::min(std::lcm(period, range.interleaveStep), capacity);
        for (const Bytes edge : {range.start, range.interleaveSize, range.interleaveStep})
          grain = std::gcd(grain, edge);
      }
    }
    if (grain == 0 || grain % line != 0) grain = line;
    for (const Address end : ends) {
      for (Address at = end; at < std::min(end + period, capacity); at += grain - (at % grain))
        lines.insert(at);
    }
    return lines;
  }

  void follow(Address address, Bytes capacity) const {
    auto table = tables_.find("");
    for (std::size_t hops = 0; table != tables_.end() && hops < tables_.size(); ++hops) {
      std::vector<Route> taken = table->second;
      std::erase_if(taken, [&](const Route& route) { return !route.range.contains(address); });
      if (taken.empty()) {
        throw InputError("nothing serves address ", hex(address), ", in a gap beside ",
                         listed(table->second, capacity), "; ", range_rule(capacity));
      }
      if (taken.size() > 1) {
        throw InputError("address ", hex(address), " is in an overlap of ", listed(taken, capacity),
                         "; set addr_range_start, addr_range_end and interleave_step so that each ",
                         "address has one");
      }
      if (taken.front().next == table->first) return;
      table = tables_.find(taken.front().next);
    }
  }

 private:
  struct Route {
    std::string next;
    MemRegion range;
  };

  void add(const std::string& name, SST::ComponentInfo& component) {
    MemLinkBase* const link = lower_link(component);
    if (link == nullptr || tables_.contains(name)) return;
    const std::string& type = component.getType();
    if (type.ends_with("MemController")) {
      // It announced its range before it cut that down to mem_size.
      tables_[name] = {{name, link->getRegion()}};
    } else if (name.empty() || type.ends_with(".Cache") || type.ends_with(".DirectoryController")) {
      std::vector<Route>& routes = tables_[name];
      for (const auto& next : *link->getDests()) {
        routes.push_back({next.name, next.region});
        if (SST::ComponentInfo* below = find_component(next.name)) add(next.name, *below);
      }
    }
  }

  static std::string listed(const std::vector<Route>& routes, Bytes capacity) {
    std::string text;
    for (const auto& [next, range] : routes) {
      const Address last = range.start < capacity ? std::min(range.end, capacity - 1) : range.end;
      text += concat(text.empty() ? "" : " and ", next, " (", hex(range.start), " to ", hex(last));
      if (range.interleaveSize != 0)
        text += concat(", ", range.interleaveSize, "B in every ", range.interleaveStep, "B");
      text += ')';
    }
    return text.empty() ? "no memory at all" : text;
  }

  std::map<std::string, std::vector<Route>> tables_;  // By component; the interface's has no name.
};

void check_first_caches(SST::ComponentInfo& interface) {
  MemLinkBase* const link = lower_link(interface);
  if (link == nullptr) return;
  for (const auto& first : *link->getDests()) {
    SST::ComponentInfo* const cache = find_component(first.name);
    const auto* protocol = cache != nullptr ? cache->findSubComponent("coherence", 0) : nullptr;
    if (protocol != nullptr && !protocol->getType().ends_with("_l1")) {
      throw InputError(first.name, " is its first cache, and so must have L1=1: no other kind of ",
                       "cache accepts a write");
    }
  }
}

}  // namespace

void check_routes(SST::BaseComponent& interface, Bytes capacity, Bytes line) {
  check_first_caches(info_of(interface));
  const RoutingTables tables(info_of(interface));
  for (const Address address : tables.telling_lines(capacity, line))
    tables.follow(address, capacity);
}

std::string range_rule(Bytes capacity) {
  return concat("its memory must serve every address from 0 up to memory.size (",
                format_quantity(Quantity::size, capacity),
                "); check each mem_size and address range, or lower memory.size");
}

}  // namespace farside::sst
