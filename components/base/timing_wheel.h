// A queue of items by tick, with constant cost for ticks in the near future.
// Items of one tick come out in an order that depends only on the calls made.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

#include "components/base/units.h"

namespace farside {

template <class Item>
class TimingWheel {
 public:
  // The earliest tick that holds an item, or `never`.
  std::uint64_t next() const { return next_; }

  // `tick` must not be earlier than the last one taken.
  void push(std::uint64_t tick, const Item& item) {
    next_ = std::min(next_, tick);
    if (tick - now_ >= span) {
      distant_.emplace(tick, item);
      return;
    }
    const std::size_t slot = tick % span;
    std::vector<Item>& bucket = buckets_[slot];
    if (bucket.empty() && !spare_.empty()) {
      bucket.swap(spare_.back());
      spare_.pop_back();
    }
    bucket.push_back(item);
    occupied_[slot / 64] |= std::uint64_t{1} << (slot % 64);
  }

  // Removes the items of next(). They stay valid until the next call.
  std::vector<Item>& take() {
    now_ = next_;
    const std::size_t slot = now_ % span;
    taken_.clear();
    if (!buckets_[slot].empty()) {
      spare_.push_back(std::move(taken_));  // Reusing warm storage keeps the wheel in the cache.
      taken_ = std::move(buckets_[slot]);
    }
    occupied_[slot / 64] &= ~(std::uint64_t{1} << (slot % 64));
    // Distant items were pushed before the near ones of their tick.
    auto place = taken_.begin();
    for (; !distant_.empty() && distant_.begin()->first == now_; distant_.erase(distant_.begin())) {
      place = taken_.insert(place, distant_.begin()->second) + 1;
    }
    next_ = std::min(next_occupied(), distant_.empty() ? never : distant_.begin()->first);
    return taken_;
  }

 private:
  static constexpr std::size_t span = 4096;

  std::uint64_t next_occupied() const {
    for (std::uint64_t tick = now_; tick < now_ + span; tick = (tick | 63) + 1) {
      const std::uint64_t bits = occupied_[tick % span / 64] >> (tick % 64);
      if (bits != 0) return tick + std::countr_zero(bits);
    }
    return never;
  }

  std::uint64_t now_ = 0;
  std::uint64_t next_ = never;
  std::array<std::uint64_t, span / 64> occupied_{};
  std::vector<std::vector<Item>> buckets_{span};
  std::vector<std::vector<Item>> spare_;
  std::vector<Item> taken_;
  std::multimap<std::uint64_t, Item> distant_;
};

}  // namespace farside
