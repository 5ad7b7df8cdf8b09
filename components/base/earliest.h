#pragma once

#include <functional>
#include <iterator>

#include "components/base/units.h"

namespace farside {

// The first item with the least cycle, of a range that is not empty. std::min_element would load
// the least so far again for each item, which makes every miss wait on a chain of loads.
template <class Range, class Projection = std::identity>
auto& earliest(Range&& items, Projection cycle_of = {}) {
  auto* found = std::data(items);
  Cycle least = never;
  for (auto& item : items) {
    const Cycle cycle = std::invoke(cycle_of, item);
    found = cycle < least ? &item : found;
    least = cycle < least ? cycle : least;
  }
  return *found;
}

}  // namespace farside
