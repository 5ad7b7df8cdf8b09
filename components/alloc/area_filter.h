// The VMA filter: an LRU CAM of areas in front of a walker of the kernel's tree.
//
// The kernel is a model and keeps no tree in guest memory, so a walk reads one line for each level
// of a balanced tree of as many areas, at addresses that only stand for its nodes.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "components/alloc/layout.h"
#include "components/alloc/stats.h"
#include "components/alloc/work.h"
#include "components/base/allocation_engine.h"

namespace farside::alloc {

class AreaFilter {
 public:
  using Region = AllocationEngine::Region;

  AreaFilter(const Settings& settings, const Layout& layout, EngineStats& stats)
      : capacity_(settings.filter_entries), tree_(layout.tree), stats_(stats) {}

  // Adds the time of finding `region`, among `count`. An area that has changed since it entered the
  // CAM no longer matches, as if the kernel had invalidated it.
  void look_up(const std::optional<Region>& region, std::size_t count, Work& work) {
    ++work.cycles;
    const auto entry = std::ranges::find(recent_, region);
    if (entry != recent_.end()) {
      ++stats_.filter_hits;
      std::rotate(recent_.begin(), entry, entry + 1);
      return;
    }
    ++stats_.filter_misses;
    walk(region ? region->begin : 0, count, work);
    if (!region) return;
    std::erase_if(recent_, [&](const Region& old) {
      return old.begin < region->end && region->begin < old.end;
    });
    recent_.insert(recent_.begin(), *region);
    if (recent_.size() > capacity_) recent_.pop_back();
  }

 private:
  void walk(Address key, std::size_t count, Work& work) const {
    constexpr Bytes node_size = 64;
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::uint64_t turns = key / page_size * golden_ratio;
    for (std::uint64_t node = 1; node <= count; node = 2 * node + (turns & 1)) {
      work.access(tree_ + node * node_size % Layout::tree_size, sizeof key, Work::Kind::read);
      ++work.cycles;
      turns = std::rotl(turns, 1);
    }
  }

  std::size_t capacity_;
  Address tree_;
  EngineStats& stats_;
  std::vector<Region> recent_;  // From the most recently used.
};

}  // namespace farside::alloc
