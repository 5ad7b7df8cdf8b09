// How Spike reaches guest bytes: an untimed shadow of the page table, cached inside Spike.
//
// A page in which another thread or the NIC holds a reservation is never cached for writing, so
// every store to it comes through here and can break that reservation.
#pragma once

#include <cstring>

#include "components/base/address_space.h"
#include "isa/hart.h"

namespace farside {

class HartWindow final : private isa::Hart::Memory, private TranslationHolder {
 public:
  HartWindow(isa::Hart& hart, AddressSpace& space) : hart_(hart), space_(space) {
    hart.attach(*this);
    space.add_holder(*this);
  }

  // Returns the host bytes at `address`.
  std::byte* open(Address address, Address physical, bool writable) {
    std::byte* host = space_.memory().at(physical);
    const Address page = page_of(address);
    hart_.map(page, host - page_offset(address), writable && !is_watched(page));
    return host;
  }

  bool is_watched(Address page) const { return space_.is_watched(page, thread_); }

  void switch_thread(Reserver thread) {
    // The last thread may be asleep on a reservation in a page that it had cached for writing.
    if (thread != thread_) hart_.unmap(0, sv39::user_end);
    thread_ = thread;
  }

 private:
  std::byte* reach(Address address, Access access) {
    const sv39::Walk found = space_.walk(address);
    if (!found.allows(access)) return nullptr;
    return open(address, found.physical(address), found.allows(Access::write));
  }

  bool load(Address address, std::size_t size, std::byte* into) override {
    const std::byte* host = reach(address, Access::read);
    if (host != nullptr) std::memcpy(into, host, size);
    return host != nullptr;
  }

  bool store(Address address, std::size_t size, const std::byte* from) override {
    std::byte* host = reach(address, Access::write);
    if (host == nullptr) return false;
    std::memcpy(host, from, size);
    space_.stored(address, size, thread_);
    return true;
  }

  void invalidate(Address begin, Address end) override { hart_.unmap(begin, end); }

  void watch_stores(Address page, Reserver reserver) override {
    if (reserver != thread_) hart_.unmap_for_writing(page);
  }

  isa::Hart& hart_;
  AddressSpace& space_;
  Reserver thread_ = nobody;
};

}  // namespace farside
