// The Valinor thesis's fixed hardware: the `ultrafast` policy as a circuit. It hashes a page to a
// set of four tags in memory, and examines them one a cycle through a cache of whole sets.
#pragma once

#include <cerrno>

#include "components/alloc/direct_cache.h"
#include "components/alloc/layout.h"
#include "components/alloc/policy.h"
#include "components/alloc/stats.h"

namespace farside::alloc {

class FixedCircuit final : public Policy {
 public:
  FixedCircuit(const Settings& settings, const Layout& layout, PhysicalMemory& memory,
               EngineStats& stats)
      : layout_(layout),
        sets_(layout.frames / ways),
        memory_(memory),
        cache_(settings.set_cache, set_size),
        stats_(stats) {}

  sv39::Entry translate(std::uint64_t page, Work& work) override {
    const std::uint64_t way = search(page, page + 1, work);
    return way == ways ? 0 : entry_of(page, way);
  }

  sv39::Entry allocate(std::uint64_t page, sv39::Entry permissions, Work& work) override {
    const std::uint64_t way = search(page, 0, work);
    if (way == ways) return 0;
    write(page, way, (page + 1) << permission_bits | permissions, work);
    return entry_of(page, way);
  }

  void free(std::uint64_t first, std::uint64_t end, Work& work) override {
    for (std::uint64_t page = first; page < end; ++page) {
      const std::uint64_t way = search(page, page + 1, work);
      if (way != ways) write(page, way, 0, work);
    }
  }

  std::int64_t ioctl(std::uint64_t /*command*/, std::uint64_t /*value*/, Work& /*work*/) override {
    return -ENOTTY;
  }

 private:
  static constexpr std::uint64_t ways = 4;
  static constexpr Bytes set_size = ways * sizeof(std::uint64_t);
  static constexpr unsigned permission_bits = 8;  // Below the page number plus one, in a tag.

  Address tag_of(std::uint64_t page, std::uint64_t way) const {
    return layout_.local + page % sets_ * set_size + way * sizeof(std::uint64_t);
  }

  sv39::Entry entry_of(std::uint64_t page, std::uint64_t way) {
    return sv39::pointing_at(layout_.pool + (way * sets_ + page % sets_) * page_size) |
           (memory_.read_word(tag_of(page, way)) & sv39::permissions);
  }

  // The first way of the page's set that holds `key`, or `ways`. Finding the set takes a cycle.
  std::uint64_t search(std::uint64_t page, std::uint64_t key, Work& work) {
    ++work.cycles;
    ++(cache_.access(tag_of(page, 0), false, work) ? stats_.l1d_hits : stats_.l1d_misses);
    for (std::uint64_t way = 0; way < ways; ++way) {
      ++work.cycles;
      if (memory_.read_word(tag_of(page, way)) >> permission_bits == key) return way;
    }
    return ways;
  }

  void write(std::uint64_t page, std::uint64_t way, std::uint64_t tag, Work& work) {
    ++work.cycles;
    cache_.access(tag_of(page, way), true, work);
    memory_.write_word(tag_of(page, way), tag);
  }

  Layout layout_;
  std::uint64_t sets_;
  PhysicalMemory& memory_;
  DirectCache cache_;
  EngineStats& stats_;
};

}  // namespace farside::alloc
