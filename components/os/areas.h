// The process's mapped areas: which addresses exist and what they allow, resident or not.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "components/os/gaps.h"
#include "components/os/layout.h"

namespace farside {

// The contents behind a file-backed area.
class Backing {
 public:
  virtual ~Backing() = default;
  // Fills a zeroed page from this offset.
  virtual void read(std::uint64_t offset, std::span<std::byte> page) = 0;
  // False past the end of a file.
  virtual bool holds(std::uint64_t /*offset*/) const { return true; }
  virtual bool may_write() const { return true; }

  // A shared mapping uses the file's own pages in place of copies.
  virtual bool is_shared() const { return false; }
  virtual std::byte* shared_page(std::uint64_t /*offset*/) { return nullptr; }
  virtual void write_back() {}
  virtual void zero(std::uint64_t /*offset*/, Bytes /*size*/) {}
};

struct Area {
  // There is no swap, so a lock only makes pages resident and keeps them from being discarded.
  enum class Lock : std::uint8_t { none, on_fault, resident };

  Address begin = 0;
  Address end = 0;
  sv39::Entry permissions = 0;
  bool huge_pages = false;           // Faults may take a transparent huge page.
  std::shared_ptr<Backing> backing;  // Null if anonymous.
  std::uint64_t offset = 0;          // Of `begin` in the backing.
  Lock lock = Lock::none;
  bool grows_down = false;  // A stack.
  bool set_aside = false;   // By the kernel, for the main stack or the symmetric heap.

  Bytes size() const { return end - begin; }
  bool is_shared() const { return backing && backing->is_shared(); }
  bool is_locked() const { return lock != Lock::none; }
  bool is_writable() const { return (permissions & sv39::writable) != 0; }
  bool is_data() const { return is_writable() && !is_shared() && !grows_down; }
};

class Areas {
 public:
  // What RLIMIT_AS, RLIMIT_DATA and RLIMIT_MEMLOCK limit: all but what is set aside.
  struct Totals {
    Bytes mapped = 0, data = 0, locked = 0;
  };

  const Totals& totals() const { return totals_; }
  std::size_t count() const { return by_begin_.size(); }
  const std::map<Address, Area>& all() const { return by_begin_; }
  const Area* find(Address address) const;
  // Copies of the parts of areas that lie within a range.
  std::vector<Area> parts(Address begin, Address end) const;
  bool covers(Address begin, Address end) const;
  // How many of the `size` bytes from `begin` come before the first that forbids the access.
  Bytes allowed(Address begin, Bytes size, Access access) const;
  bool is_free(Address begin, Address end) const;
  const Gaps& gaps() const { return gaps_; }

  // The range must be free.
  void add(const Area& area);
  void remove(Address begin, Address end);

  // Calls `change(area)` for the parts of areas within the range.
  template <class Change>
  void modify(Address begin, Address end, Change change) {
    split_at(begin);
    split_at(end);
    for (auto at = by_begin_.lower_bound(begin); at != by_begin_.end() && at->first < end; ++at) {
      tally(at->second, -1);
      change(at->second);
      tally(at->second, 1);
    }
    merge(begin, end);
  }

 private:
  void tally(const Area& area, int sign);
  void split_at(Address address);
  void merge(Address begin, Address end);

  std::map<Address, Area> by_begin_;
  Totals totals_;
  Gaps gaps_{layout::lowest, sv39::user_end};
};

}  // namespace farside
