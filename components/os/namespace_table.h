// The node's table from namespaces to nodes, in guest physical memory, which the NIC reads when its
// NLB misses. Namespace p + 1 is node p, as in both public xBGAS simulators.
#pragma once

#include <vector>

#include "components/base/nlb.h"
#include "components/os/virtual_memory.h"

namespace farside {

class NamespaceTable {
 public:
  static constexpr std::uint64_t capacity = 1 << 20;

  NamespaceTable(NodeId nodes, VirtualMemory& memory, PhysicalMemory& frames, Nlb& nlb)
      : memory_(memory), physical_(frames), nlb_(nlb) {
    Bill before_time_starts;
    for (NodeId node = 0; node < nodes; ++node) write(node + 1, node + 1, before_time_starts);
  }

  // Zero if no page of the table holds this namespace.
  Address entry_of(std::uint64_t id) const {
    const std::uint64_t page = id / per_page;
    return page < pages_.size() && pages_[page] != 0 ? pages_[page] + id % per_page * sizeof id : 0;
  }

  // `id` must be below the capacity. `entry` is a node plus one, or zero to remove the namespace.
  void set(std::uint64_t id, std::uint64_t entry, Bill& bill) {
    write(id, entry, bill);
    nlb_.invalidate(id);
  }

 private:
  static constexpr std::uint64_t per_page = page_size / sizeof(std::uint64_t);

  void write(std::uint64_t id, std::uint64_t entry, Bill& bill) {
    pages_.resize(std::max<std::size_t>(pages_.size(), id / per_page + 1));
    if (pages_[id / per_page] == 0) pages_[id / per_page] = memory_.zeroed_frame(bill);
    physical_.write_word(entry_of(id), entry);
    bill.traffic.push_back({entry_of(id), sizeof entry, true});
  }

  VirtualMemory& memory_;
  PhysicalMemory& physical_;
  Nlb& nlb_;
  std::vector<Address> pages_;
};

}  // namespace farside
