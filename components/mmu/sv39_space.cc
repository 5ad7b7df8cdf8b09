#include "components/mmu/sv39_space.h"

#include <algorithm>

#include "components/base/allocation_engine.h"

namespace farside {

sv39::Walk Sv39Space::walk(Address address) {
  sv39::Walk found = walk_table(address);
  if (found.leaf == 0 && engine != nullptr) {
    found.leaf = engine->leaf_of(page_of(address));
    if (found.leaf != 0) found.level = 0;
  }
  return found;
}

template <class Copy>
bool Sv39Space::each_page(Address address, Bytes size, Access access, Copy copy) {
  for (Bytes done = 0; done < size;) {
    const Address at = address + done;
    const sv39::Walk found = walk(at);
    if (!found.allows(access)) return false;
    const Bytes part = std::min(size - done, page_size - page_offset(at));
    copy(memory_.at(found.physical(at)), done, part);
    done += part;
  }
  return true;
}

bool Sv39Space::read(Address address, std::span<std::byte> into, Access access) {
  return each_page(address, into.size(), access, [&](std::byte* host, Bytes done, Bytes part) {
    std::memcpy(&into[done], host, part);
  });
}

bool Sv39Space::write(Address address, std::span<const std::byte> from) {
  return each_page(address, from.size(), Access::write,
                   [&](std::byte* host, Bytes done, Bytes part) {
                     std::memcpy(host, &from[done], part);
                     stored(address + done, part, nobody);
                   });
}

void Sv39Space::shoot_down(Address begin, Address end) {
  for (TranslationHolder* holder : holders_) holder->invalidate(begin, end);
  stored(begin, end - begin, nobody);
}

void Sv39Space::reserve(Reserver reserver, Address address) {
  release(reserver, address);
  reservations_.push_back({reserver, align_down(address, granule_)});
  for (TranslationHolder* holder : holders_) holder->watch_stores(page_of(address), reserver);
}

std::optional<Address> Sv39Space::reservation(Reserver reserver) const {
  const auto held = std::ranges::find(reservations_, reserver, &Reservation::reserver);
  return held == reservations_.end() ? std::nullopt : std::optional(held->granule);
}

bool Sv39Space::release(Reserver reserver, Address address) {
  const auto held = std::ranges::find(reservations_, reserver, &Reservation::reserver);
  if (held == reservations_.end()) return false;
  const bool covered = held->granule == align_down(address, granule_);
  reservations_.erase(held);
  return covered;
}

bool Sv39Space::is_watched(Address page, Reserver storer) const {
  return std::ranges::any_of(reservations_, [&](const Reservation& held) {
    return held.reserver != storer && page_of(held.granule) == page;
  });
}

void Sv39Space::stored(Address address, Bytes size, Reserver storer) {
  for (std::size_t index = 0; index < reservations_.size();) {
    const Reservation held = reservations_[index];
    if (held.reserver == storer || held.granule + granule_ <= address ||
        held.granule >= address + size) {
      ++index;
      continue;
    }
    reservations_.erase(reservations_.begin() + static_cast<std::ptrdiff_t>(index));
    listener_(held.reserver);
  }
}

}  // namespace farside
