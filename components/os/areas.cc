#include "components/os/areas.h"

#include <algorithm>

namespace farside {
namespace {

bool continues(const Area& low, const Area& high) {
  return low.end == high.begin && low.permissions == high.permissions &&
         low.huge_pages == high.huge_pages && low.backing == high.backing &&
         low.lock == high.lock && low.grows_down == high.grows_down &&
         low.set_aside == high.set_aside &&
         (!low.backing || low.offset + low.size() == high.offset);
}

}  // namespace

const Area* Areas::find(Address address) const {
  auto after = by_begin_.upper_bound(address);
  if (after == by_begin_.begin()) return nullptr;
  const Area& area = (--after)->second;
  return address < area.end ? &area : nullptr;
}

std::vector<Area> Areas::parts(Address begin, Address end) const {
  std::vector<Area> found;
  auto at = by_begin_.upper_bound(begin);
  if (at != by_begin_.begin() && std::prev(at)->second.end > begin) --at;
  for (; begin < end && at != by_begin_.end() && at->first < end; ++at) {
    Area& part = found.emplace_back(at->second);
    part.begin = std::max(begin, part.begin);
    part.end = std::min(end, part.end);
    part.offset += part.begin - at->first;
  }
  return found;
}

bool Areas::covers(Address begin, Address end) const {
  while (begin < end) {
    const Area* area = find(begin);
    if (area == nullptr) return false;
    begin = area->end;
  }
  return true;
}

Bytes Areas::allowed(Address begin, Bytes size, Access access) const {
  Bytes count = 0;
  while (count < size) {
    const Area* area = find(begin + count);
    if (area == nullptr || (area->permissions & sv39::permission_for(access)) == 0) break;
    count = std::min(size, area->end - begin);
  }
  return count;
}

bool Areas::is_free(Address begin, Address end) const {
  const auto after = by_begin_.lower_bound(end);
  return after == by_begin_.begin() || std::prev(after)->second.end <= begin;
}

void Areas::add(const Area& area) {
  by_begin_.emplace(area.begin, area);
  tally(area, 1);
  gaps_.occupy(area.begin, area.end);
  merge(area.begin, area.end);
}

void Areas::remove(Address begin, Address end) {
  split_at(begin);
  split_at(end);
  for (auto at = by_begin_.lower_bound(begin); at != by_begin_.end() && at->first < end;
       at = by_begin_.erase(at))
    tally(at->second, -1);
  gaps_.release(std::max(begin, layout::lowest), end);
}

void Areas::tally(const Area& area, int sign) {
  if (area.set_aside) return;
  const Bytes change = sign * area.size();
  totals_.mapped += change;
  if (area.is_data()) totals_.data += change;
  if (area.is_locked()) totals_.locked += change;
}

void Areas::split_at(Address address) {
  const Area* whole = find(address);
  if (whole == nullptr || whole->begin == address) return;
  Area high = *whole;
  high.offset += address - high.begin;
  high.begin = by_begin_.at(whole->begin).end = address;
  by_begin_.emplace(address, high);
}

void Areas::merge(Address begin, Address end) {
  auto low = by_begin_.lower_bound(begin);
  if (low != by_begin_.begin()) --low;
  while (low != by_begin_.end() && low->first < end) {
    const auto high = std::next(low);
    if (high != by_begin_.end() && continues(low->second, high->second)) {
      low->second.end = high->second.end;
      by_begin_.erase(high);
    } else {
      low = high;
    }
  }
}

}  // namespace farside
