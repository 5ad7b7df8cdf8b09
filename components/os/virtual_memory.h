// The process's memory as Linux manages it: areas, demand or eager paging, the shared zero page and
// transparent huge pages. There is no swap. Ranges are page-aligned and within user space, and
// whatever needs a frame throws OutOfMemory if there is none.
#pragma once

#include <functional>

#include "components/base/memory_port.h"
#include "components/os/areas.h"
#include "components/os/engine_pages.h"
#include "components/os/os_stats.h"
#include "components/os/page_table.h"
#include "components/os/profile.h"
#include "components/os/program.h"

namespace farside {

struct PagingParams : Params {
  enum class Paging : std::uint8_t { demand, eager };
  enum class HugePages : std::uint8_t { off, advised, always };

  Bytes memory = nested<MemoryShape>().capacity;
  Paging paging =
      choice<Paging>("os.paging", {"demand", "eager"},
                     "eager: allocate writable pages when they are mapped, except stacks");
  HugePages huge_pages = choice<HugePages>("os.huge_pages", {"never", "madvise", "always"},
                                           "Transparent 2 MiB pages for anonymous memory");
  std::uint64_t fragmentation =
      count("os.fragmentation", "0", {0, 100},
            "Percent of 2 MiB blocks that start with one random frame in use");
};

class VirtualMemory {
 public:
  // What the rest of the OS must do when mappings change.
  struct Hooks {
    std::function<void()> code_changed;
    std::function<void()> shot_down;
  };

  VirtualMemory(const PagingParams& params, const KernelCosts& costs, std::uint64_t seed,
                AddressSpace& space, OsStats& stats);

  void set_hooks(Hooks hooks) { hooks_ = std::move(hooks); }
  const PagingParams& params() const { return params_; }
  const Areas& areas() const { return areas_; }
  Bytes free_bytes() const { return frames_.free_bytes(); }
  Bytes used_bytes() const { return frames_.used_bytes(); }
  Bytes peak_bytes() const { return frames_.peak_bytes(); }
  // For the kernel's own tables.
  Address zeroed_frame(Bill& bill) { return table_.zeroed_frames(0, bill); }
  std::optional<Address> kernel_frames(unsigned order) { return frames_.allocate(order); }

  // Makes the segment's file pages resident, as they are once exec has read the program.
  void load(const Program::Segment& segment);
  // Replaces whatever is in the area's range. Nothing becomes resident.
  void map(Area area, Bill& bill);
  void unmap(Address begin, Address end, Bill& bill);
  void protect(Address begin, Address end, sv39::Entry permissions, Bill& bill);
  void advise_huge_pages(Address begin, Address end, bool wanted);
  void lock(Address begin, Address end, Area::Lock lock) {
    areas_.modify(begin, end, [&](Area& area) { area.lock = lock; });
  }
  // Frees the resident pages, so that they read afresh.
  void discard(Address begin, Address end, Bill& bill);
  // Moves part of one area, pages and all, to a free range.
  void move(Address begin, Address end, Address to, Bill& bill);
  // Faults in every page: for `access`, or else for writing where that is allowed. It stops at a
  // page that cannot be, and returns false.
  bool populate(Address begin, Address end, Bill& bill, std::optional<Access> access = {});
  void populate_if_eager(Address begin, Address end, Bill& bill);

  // Extends the stack above an unmapped address down to it, if it may grow so far.
  void grow_stack_to(Address address);
  // Sets how far stacks may grow. The main one gives up what it has not used beyond that.
  void limit_stacks(Bytes size, Bill& bill);

  // Makes the access possible. False if no area allows it.
  bool fault(Address address, Access access, Bill& bill);

  Area::Lock future_lock = Area::Lock::none;  // From mlockall.
  std::unique_ptr<EnginePages> engine_pages;  // Null without an allocation engine.

 private:
  friend EnginePages;

  static constexpr Address zero_page = 0;

  bool fault_huge_page(const Area& area, Address address, Bill& bill);
  void update(Address begin, Address end, Bill& bill,
              const std::function<sv39::Entry(const PageTable::Leaf&)>& change);
  void shoot_down(Address begin, Address end);
  void note_code_in(Address begin, Address end);

  PagingParams params_;
  KernelCosts costs_;
  AddressSpace& space_;
  OsStats& stats_;
  BuddyAllocator frames_;
  PageTable table_;
  Areas areas_;
  Bytes stack_limit_ = 0;
  Hooks hooks_{[] {}, [] {}};
};

}  // namespace farside
