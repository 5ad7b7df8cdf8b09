// The OS's side of the allocation engine. A library has only four handlers, so the OS does the
// rest:
//
//   mprotect  enters the engine's pages in the page table, where they are then found first;
//   mremap    copies them, since a library ties a frame to its page number.
//
// Under alloc.mode=software every page of the library is in the page table from the start.
#pragma once

#include <array>
#include <vector>

#include "components/base/allocation_engine.h"
#include "components/os/areas.h"

namespace farside {

struct Process;
class VirtualMemory;

class EnginePages final : private AllocationEngine::Host {
 public:
  struct Copy {
    Address page;
    std::array<std::byte, page_size> bytes;
  };

  // Boots the engine. Throws InputError.
  explicit EnginePages(Process& process);

  bool any_in(Address begin, Address end) const { return !engine_.pages_in(begin, end).empty(); }
  // Offers a page with no frame to the policy. False if the OS must serve the fault.
  bool fault(Address page, const Area& area, Bill& bill);
  // Gives a page a private frame with these contents: the policy's, or else the OS's.
  void put(Address page, sv39::Entry permissions, const std::byte* contents, Bill& bill);

  // These act on the engine's pages in a range, and leave the others alone.
  void release(Address begin, Address end, Bill& bill);
  void adopt(Address begin, Address end, Bill& bill);
  std::vector<Copy> take(Address begin, Address end, Bill& bill);
  // Puts back what was taken, `distance` further on.
  void restore(const std::vector<Copy>& copies, Address distance, Bill& bill);

 private:
  using Region = AllocationEngine::Region;

  std::optional<Region> region_at(Address address) const override;
  std::size_t region_count() const override;
  bool in_page_table(Address page) const override;
  AllocationEngine::Image load(const std::string& path) const override;
  void evict(Bill& bill) override { restore(take(0, sv39::user_end, bill), 0, bill); }
  void warn(const std::string& text) override;
  void fail(const Finding& finding) override;

  void start(std::uint64_t boot_cycles);
  std::optional<Address> place(Address page, const Region& region, Bill& bill);

  Process& process_;
  VirtualMemory& memory_;
  AllocationEngine& engine_;
  bool started_ = false;
};

}  // namespace farside
