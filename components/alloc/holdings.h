// The simulator's own record of the pages that a policy has placed. It takes no simulated time. It
// lets Spike, the NIC and the kernel reach those pages, and every answer of the policy is checked
// against it.
#pragma once

#include <map>
#include <vector>

#include "components/alloc/layout.h"
#include "components/alloc/policy.h"
#include "components/base/allocation_engine.h"

namespace farside::alloc {

class Holdings {
 public:
  using Page = AllocationEngine::Page;

  explicit Holdings(const Layout& layout) : layout_(layout), owners_(layout.frames, vacant) {}

  bool empty() const { return held_.empty(); }
  // Zero if the page is absent, or in the page table.
  sv39::Entry leaf_of(Address page) const;
  bool holds(Address page) const { return held_.contains(page); }
  std::vector<Page> pages_in(Address begin, Address end) const;

  // These two take what a handler returned, and throw Misconduct if it is wrong.
  void check_translation(Address page, sv39::Entry entry, const Policy& policy) const;
  void add(Address page, sv39::Entry entry, sv39::Entry permissions, const Policy& policy);

  void hand_over(Address page) { held_.at(page).in_page_table = true; }
  void remove(const Page& page);

 private:
  static constexpr std::uint32_t vacant = 0;  // Page 0 is never mapped.

  struct Held {
    sv39::Entry entry;
    bool in_page_table;
  };

  Layout layout_;
  std::map<Address, Held> held_;
  std::vector<std::uint32_t> owners_;  // The page number in each frame.
};

}  // namespace farside::alloc
