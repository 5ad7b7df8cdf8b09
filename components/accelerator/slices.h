// The RAB's slices and the filter on their configuration port (the RAB paper, 4.3 and 6.2),
// without time.
#pragma once

#include <optional>
#include <vector>

#include "components/accelerator/stats.h"
#include "components/base/sv39.h"
#include "workloads/include/farside_rab.h"

namespace farside::accelerator {

struct Slice {
  Address begin = 0, end = 0;  // Empty if it is disabled.
  Address physical = 0;
  bool writable = false;
  bool coherent = true;
  // For a page table: its level, and the first address that it translates.
  std::optional<int> level;
  Address covers = 0;
  std::uint64_t used = 0;

  Address translate(Address address) const { return physical + (address - begin); }

  // The whole of the page that a walk found.
  static Slice of_leaf(const sv39::Walk& walk, Address address, bool coherent) {
    const Bytes span = sv39::span_of(walk.level);
    const Address begin = align_down(address, span);
    return {begin, begin + span, sv39::frame_of(walk.leaf), walk.allows(Access::write), coherent};
  }
};

class Slices {
 public:
  Slices(unsigned count, RabStats& stats) : slices_(count), stats_(stats) {}

  // A slice that allows all of the access, or null. use() also marks it as recent.
  const Slice* find(Address address, Bytes size, bool write) const;
  const Slice* use(Address address, Bytes size, bool write);
  unsigned index_of(const Slice& slice) const { return &slice - slices_.data(); }
  // The least recently used from `first` on. A disabled slice comes before any other.
  unsigned coldest(unsigned first) const;

  // The host's writes pass no filter.
  void write(unsigned index, const Slice& slice);
  void map_root(Address table);
  // The invalidation register. It also disables the tables that translate the range, which the
  // host may have freed.
  void invalidate(Address begin, Address end);

  // The filter sees a read of `entry` at `address`, through a table's slice.
  void snoop(const Slice& table, Address address, sv39::Entry entry);
  // A write from the accelerator. `flags` is the value stored to FARSIDE_RAB_COMMIT.
  farside_filter_answer configure(Slice slice, std::uint64_t flags);

 private:
  struct Lookup {
    int level = 0;
    Address covers = 0;
    sv39::Entry entry = 0;
  };

  farside_filter_answer check_table(const Slice& slice) const;
  farside_filter_answer check_data(const Slice& slice) const;

  std::vector<Slice> slices_;
  Lookup last_;
  std::uint64_t uses_ = 0;
  RabStats& stats_;
};

}  // namespace farside::accelerator
