// Which pages more than one of a node's cores can reach without a TLB miss. A core runs ahead of
// the others only over pages that are its own, and accesses a shared page in order of time.
//
// A page becomes shared when a second core begins to walk it. The walk takes time, in which that
// core catches up with any that ran ahead. This decides only the order of simulation, not timing.
#pragma once

#include <bit>
#include <unordered_map>
#include <vector>

#include "components/base/units.h"

namespace farside {

class PageSharing {
 public:
  class User {
   public:
    // Whether its data TLB holds or is fetching this address. If so, the page is now shared.
    virtual bool share(Address address) = 0;

   protected:
    ~User() = default;
  };

  explicit PageSharing(CoreId cores) : users_(cores) {}

  void attach(CoreId core, User& user) { users_[core].push_back(&user); }

  // The core is about to use the address, which lies in the page that begins at `page`. Returns
  // whether another core is using it too.
  bool join(CoreId core, Address page, Address address) {
    const std::uint64_t own = std::uint64_t{1} << core;
    std::uint64_t& cores = cores_[page];
    std::uint64_t others = cores & ~own;
    for (cores = own; others != 0; others &= others - 1) {
      for (User* user : users_[std::countr_zero(others)]) {
        if (user->share(address)) cores |= others & -others;
      }
    }
    return cores != own;
  }

 private:
  std::vector<std::vector<User*>> users_;
  std::unordered_map<Address, std::uint64_t> cores_;  // One bit for each that may hold the page.
};

}  // namespace farside
