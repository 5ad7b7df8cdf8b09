#pragma once

#include <cstdint>
#include <deque>
#include <vector>

namespace farside {

// Records in flight, named by small numbers that are reused. References stay valid as it grows.
template <class Record>
class SlotPool {
 public:
  std::uint32_t add(Record record) {
    if (free_.empty()) {
      records_.push_back(std::move(record));
      return static_cast<std::uint32_t>(records_.size() - 1);
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    records_[slot] = std::move(record);
    return slot;
  }
  void remove(std::uint32_t slot) { free_.push_back(slot); }

  Record& operator[](std::uint32_t slot) { return records_[slot]; }
  std::size_t size() const { return records_.size() - free_.size(); }

 private:
  std::deque<Record> records_;
  std::vector<std::uint32_t> free_;
};

}  // namespace farside
