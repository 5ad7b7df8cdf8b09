#pragma once

#include <cstdint>
#include <vector>

namespace farside {

// Storage for very many first-in first-out queues, most of which are empty at any time.
template <class Item>
class QueuePool {
 public:
  class Queue {
   public:
    bool empty() const { return head_ == none; }

   private:
    friend QueuePool;
    std::uint32_t head_ = none, tail_ = none;
  };

  void push(Queue& queue, Item item) {
    if (free_ == none) [[unlikely]] {
      grow(item);
    }
    const std::uint32_t slot = free_;
    free_ = slots_[slot].next;
    slots_[slot].item = item;
    slots_[slot].next = none;
    (queue.empty() ? queue.head_ : slots_[queue.tail_].next) = slot;
    queue.tail_ = slot;
  }

  Item pop(Queue& queue) {
    const std::uint32_t slot = queue.head_;
    queue.head_ = slots_[slot].next;
    slots_[slot].next = free_;
    free_ = slot;
    return slots_[slot].item;
  }

  void prefetch(const Queue& queue) const {
    __builtin_prefetch(slots_.data() + (queue.empty() ? 0 : queue.head_));
  }

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Slot {
    Item item;
    std::uint32_t next;
  };

  [[gnu::noinline]] void grow(Item filler) {
    free_ = slots_.size();
    slots_.push_back({filler, none});
  }

  std::vector<Slot> slots_;
  std::uint32_t free_ = none;
};

}  // namespace farside
