// The node's one virtual address space, without time: mappings, who caches them, and LR/SC
// reservations. Harts, the NIC and the OS all reach guest data through it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>

#include "components/base/sv39.h"

namespace farside {

class AllocationEngine;

// Who holds a reservation: a thread of this node, or a core of some node through the NIC.
enum class Reserver : std::uint64_t {};
inline constexpr Reserver nobody{};
constexpr Reserver thread_reserver(std::uint32_t thread) { return Reserver{thread}; }
constexpr Reserver remote_reserver(NodeId node, CoreId core) {
  return Reserver{(std::uint64_t{node} + 1) << 32 | core};
}

// Anything that caches translations. A shootdown reaches every one.
class TranslationHolder {
 public:
  virtual void invalidate(Address begin, Address end) = 0;
  // Stores to this page, except the reserver's, must now be reported to AddressSpace::stored().
  virtual void watch_stores(Address /*page*/, Reserver /*reserver*/) {}

 protected:
  ~TranslationHolder() = default;
};

class AddressSpace {
 public:
  virtual ~AddressSpace() = default;

  virtual PhysicalMemory& memory() = 0;
  virtual void set_root(Address table) = 0;
  // Finds any mapping. One that is held outside the page table shows as a leaf at level 0.
  virtual sv39::Walk walk(Address address) = 0;
  // What a hardware walker finds.
  virtual sv39::Walk walk_table(Address address) = 0;

  // Copy across pages. They fail at the first page that is absent or forbids the access.
  virtual bool read(Address address, std::span<std::byte> into, Access access) = 0;
  virtual bool write(Address address, std::span<const std::byte> from) = 0;

  virtual void add_holder(TranslationHolder& holder) = 0;
  virtual void shoot_down(Address begin, Address end) = 0;

  // Reserves the line around `address` in place of the reserver's last one.
  virtual void reserve(Reserver reserver, Address address) = 0;
  virtual std::optional<Address> reservation(Reserver reserver) const = 0;
  // Ends the reservation, and says whether it still covered `address`.
  virtual bool release(Reserver reserver, Address address) = 0;
  // Whether stores to this page by `storer` must be reported, because another has reserved in it.
  virtual bool is_watched(Address page, Reserver storer) const = 0;
  // Breaks the reservations on these bytes, except the storer's own.
  virtual void stored(Address address, Bytes size, Reserver storer) = 0;
  virtual void on_broken_reservation(std::function<void(Reserver)> listener) = 0;

  AllocationEngine* engine = nullptr;  // Null if the OS allocates every page.
};

}  // namespace farside
