// The address space behind the Sv39 tables that the OS keeps in guest memory.
#pragma once

#include <vector>

#include "components/base/address_space.h"

namespace farside {

class Sv39Space final : public AddressSpace {
 public:
  // A reservation covers one aligned `granule`.
  Sv39Space(Bytes memory_size, Bytes granule) : memory_(memory_size), granule_(granule) {}

  PhysicalMemory& memory() override { return memory_; }
  void set_root(Address table) override { root_ = table; }
  sv39::Walk walk(Address address) override;
  sv39::Walk walk_table(Address address) override { return sv39::walk(memory_, root_, address); }

  bool read(Address address, std::span<std::byte> into, Access access) override;
  bool write(Address address, std::span<const std::byte> from) override;

  void add_holder(TranslationHolder& holder) override { holders_.push_back(&holder); }
  void shoot_down(Address begin, Address end) override;

  void reserve(Reserver reserver, Address address) override;
  std::optional<Address> reservation(Reserver reserver) const override;
  bool release(Reserver reserver, Address address) override;
  bool is_watched(Address page, Reserver storer) const override;
  void stored(Address address, Bytes size, Reserver storer) override;
  void on_broken_reservation(std::function<void(Reserver)> listener) override {
    listener_ = std::move(listener);
  }

 private:
  struct Reservation {
    Reserver reserver;
    Address granule;
  };

  template <class Copy>
  bool each_page(Address address, Bytes size, Access access, Copy copy);

  PhysicalMemory memory_;
  Bytes granule_;
  Address root_ = 0;
  std::vector<TranslationHolder*> holders_;
  std::vector<Reservation> reservations_;
  std::function<void(Reserver)> listener_ = [](Reserver) {};
};

}  // namespace farside
