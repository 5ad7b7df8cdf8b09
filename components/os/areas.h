// The process's mapped areas: which addresses exist and what they allow, resident or not.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>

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
};

struct Area {
  Address begin = 0;
  Address end = 0;
  sv39::Entry permissions = 0;
  bool huge_pages = false;           // Faults may take a transparent huge page.
  std::shared_ptr<Backing> backing;  // Null if anonymous.
  std::uint64_t offset = 0;          // Of `begin` in the backing.

  bool is_shared() const { return backing && backing->is_shared(); }
};

class Areas {
 public:
  std::size_t count() const { return by_begin_.size(); }
  const std::map<Address, Area>& all() const { return by_begin_; }
  const Area* find(Address address) const;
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
      change(at->second);
    }
    merge(begin, end);
  }

 private:
  void split_at(Address address);
  void merge(Address begin, Address end);

  std::map<Address, Area> by_begin_;
  Gaps gaps_{layout::lowest, sv39::user_end};
};

}  // namespace farside
