// A queue of items by tick, with constant cost for ticks in the near future.
// Items of one tick come out in an order that depends only on the calls made.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

#include "components/base/queue_pool.h"
#include "components/base/units.h"

namespace farside {

template <class Item>
class TimingWheel {
 public:
  // The earliest tick that holds an item, or `never`.
  std::uint64_t next() const { return next_; }

  // `tick` must not be earlier than the last one taken.
  void push(std::uint64_t tick, Item item) {
    next_ = std::min(next_, tick);
    if (tick - now_ >= span) [[unlikely]] {
      distant_.emplace(tick, item);
      return;
    }
    const std::size_t slot = tick % span;
    items_.push(buckets_[slot], item);
    occupied_[slot / 64] |= std::uint64_t{1} << (slot % 64);
    summary_ |= std::uint64_t{1} << (slot / 64);
  }

  // Removes the items of next(). They stay valid until the next call.
  std::vector<Item>& take() {
    now_ = next_;
    taken_.clear();
    // Distant items were pushed before the near ones of their tick.
    for (; !distant_.empty() && distant_.begin()->first == now_; distant_.erase(distant_.begin())) {
      taken_.push_back(distant_.begin()->second);
    }
    const std::size_t slot = now_ % span;
    while (!buckets_[slot].empty()) taken_.push_back(items_.pop(buckets_[slot]));
    std::uint64_t& word = occupied_[slot / 64];
    word &= ~(std::uint64_t{1} << (slot % 64));
    summary_ &= ~(std::uint64_t{word == 0} << (slot / 64));
    next_ = std::min(next_occupied(), distant_.empty() ? never : distant_.begin()->first);
    return taken_;
  }

 private:
  static constexpr std::size_t span = std::size_t{64} * 64;

  std::uint64_t next_occupied() const {
    const std::uint64_t bits = occupied_[now_ % span / 64] >> (now_ % 64);
    if (bits != 0) return now_ + std::countr_zero(bits);
    if (summary_ == 0) return never;
    std::uint64_t word = now_ / 64 + 1;
    word += std::countr_zero(std::rotr(summary_, static_cast<int>(word % 64)));
    return 64 * word + std::countr_zero(occupied_[word % 64]);
  }

  std::uint64_t now_ = 0;
  std::uint64_t next_ = never;
  std::uint64_t summary_ = 0;  // One bit for each word of `occupied_` that is not zero.
  std::array<std::uint64_t, span / 64> occupied_{};
  QueuePool<Item> items_;
  std::vector<typename QueuePool<Item>::Queue> buckets_{span};
  std::vector<Item> taken_;
  std::multimap<std::uint64_t, Item> distant_;
};

}  // namespace farside
