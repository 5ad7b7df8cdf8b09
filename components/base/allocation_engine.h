// The allocation engine, as the MMUs, the address space and the OS see it. A node whose OS
// allocates every page has none, and AddressSpace::engine is null.
//
// The engine gives out frames of a pool that the OS sets aside at boot, and keeps their mappings
// outside the page table. Like the kernel, it acts at once and the time is spent afterwards.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "components/base/finding.h"
#include "components/base/kernel.h"
#include "components/base/memory_port.h"
#include "components/base/mmu.h"

namespace farside {

class AllocationEngine {
 public:
  // What the engine knows of a mapped area.
  struct Region {
    Address begin, end;
    sv39::Entry permissions;
    bool anonymous;

    bool operator==(const Region&) const = default;
  };

  // A linked allocation library.
  struct Image {
    struct Segment {
      Address begin, end;
      sv39::Entry permissions;
      std::span<const std::byte> contents;
    };

    Address entry;
    std::vector<Segment> segments;
    std::function<std::string(Address)> function_name;  // It also keeps the contents alive.
  };

  // What the engine asks of the OS.
  class Host {
   public:
    virtual std::optional<Region> region_at(Address address) const = 0;
    virtual std::size_t region_count() const = 0;
    virtual bool in_page_table(Address page) const = 0;
    // Throws InputError.
    virtual Image load(const std::string& path) const = 0;
    // Frees every page of the engine and leaves its contents in a frame of the OS.
    virtual void evict(Bill& bill) = 0;
    virtual void warn(const std::string& text) = 0;
    // Ends the run. Before time starts it throws InputError.
    virtual void fail(const Finding& finding) = 0;

   protected:
    ~Host() = default;
  };

  struct Page {
    Address address;
    Address frame;
    bool in_page_table;
  };

  virtual ~AllocationEngine() = default;

  // The node puts this between its L1s and `below`, so that the engine can watch the traffic, and
  // then gives the engine its own way to memory.
  virtual MemoryPort& watch(MemoryPort& below) = 0;
  virtual void connect(MemoryPort& coherent) = 0;

  // The page's entry if the engine maps it and the page table does not, or else zero. Untimed.
  virtual sv39::Entry leaf_of(Address page) const = 0;
  // For an MMU whose walk found nothing: translates or allocates the page, or leaves it to the OS.
  virtual Task<> resolve(Address address, Access access, Origin origin, Requester& requester) = 0;

  // The rest is for the OS. Physical memory from here up is the engine's.
  virtual Address reserved_from() const = 0;
  // Installs the configured library before time starts, and returns the cycles that this costs.
  virtual Cycle boot(Host& host) = 0;
  // False if the library runs in the fault handler, so that its pages need the page table.
  virtual bool is_hardware() const = 0;
  // A zeroed frame for a page that has none, or nothing if the OS must find one.
  virtual std::optional<Address> place(Address page, const Region& region, Bill& bill) = 0;
  virtual std::vector<Page> pages_in(Address begin, Address end) const = 0;
  // The OS has entered the page in its table. The frame stays the engine's until it is freed.
  virtual void hand_over(Address page) = 0;

  // The free instruction. The OS removes the pages from its table and from the TLBs.
  virtual void free(Address begin, Address end, Bill& bill) = 0;
  // The ioctl instruction, and the install, start and end calls. Errors are negative.
  virtual std::int64_t ioctl(std::uint64_t command, std::uint64_t value, Bill& bill) = 0;
  virtual std::int64_t install(const std::string& library, Bill& bill) = 0;
  virtual void enable(bool allocating) = 0;
};

}  // namespace farside
