// Counts by key, in one flat hash table, so that counting costs a multiply and one cache line.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace farside {

class Series {
 public:
  // Any key but ~0. The reference lasts until another key is added.
  std::uint64_t& operator[](std::uint64_t key) {
    Slot& slot = slots_[place_for(key)];
    return slot.key == key ? slot.value : insert(key);
  }

  // Zero for a key that was never added.
  std::uint64_t at(std::uint64_t key) const { return slots_[place_for(key)].value; }

  // Calls `visit(key, value)` in no useful order.
  template <class Visit>
  void each(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.key != vacant) visit(slot.key, slot.value);
    }
  }

  // A large table shrinks, so that each() never costs much more than the keys added since.
  void clear() {
    constexpr std::size_t small = 32;
    if (slots_.size() > small) *this = {};
    if (std::exchange(used_, 0) != 0) slots_.assign(slots_.size(), {});
  }

 private:
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};

  struct Slot {
    std::uint64_t key = vacant;
    std::uint64_t value = 0;
  };

  std::size_t place_for(std::uint64_t key) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    std::uint64_t place = key * golden_ratio >> shift_;
    while (slots_[place].key != key && slots_[place].key != vacant) {
      place = (place + 1) & (vacant >> shift_);
    }
    return place;
  }

  [[gnu::noinline]] std::uint64_t& insert(std::uint64_t key) {
    if (2 * ++used_ > slots_.size()) {
      --shift_;
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
        if (slot.key != vacant) slots_[place_for(slot.key)] = slot;
      }
    }
    return (slots_[place_for(key)] = {key, 0}).value;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(2);  // At most half are used.
  unsigned shift_ = 63;
  std::size_t used_ = 0;
};

}  // namespace farside
