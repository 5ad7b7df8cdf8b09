// The Sv39 page-table format (RISC-V privileged specification), which the OS writes and MMUs read.
#pragma once

#include <array>
#include <cstdint>

#include "components/base/physical_memory.h"

namespace farside::sv39 {

using Entry = std::uint64_t;

inline constexpr Entry valid = 1, readable = 2, writable = 4, executable = 8, user = 16;
inline constexpr Entry accessed = 64, dirty = 128;
inline constexpr Entry permissions = readable | writable | executable;

inline constexpr int top_level = 2;
inline constexpr Address user_end = Address{1} << 38;

constexpr Bytes span_of(int level) { return page_size << (9 * level); }
constexpr Address frame_of(Entry entry) { return entry >> 10 << page_shift; }
constexpr Entry pointing_at(Address frame) { return frame >> page_shift << 10; }
// Where `table` keeps the entry for `address`.
constexpr Address slot_of(Address table, Address address, int level) {
  return table + sizeof(Entry) * (address / span_of(level) % 512);
}
constexpr Entry permission_for(Access access) {
  return access == Access::read ? readable : access == Access::write ? writable : executable;
}

struct Walk {
  std::array<Address, top_level + 1> slots{};  // The entries read, by level.
  int level = top_level + 1;                   // The last level read.
  Entry leaf = 0;                              // Zero if nothing is mapped.

  bool allows(Access access) const { return (leaf & permission_for(access)) != 0; }
  Address physical(Address address) const { return frame_of(leaf) + address % span_of(level); }
};

inline Walk walk(PhysicalMemory& memory, Address root, Address address) {
  Walk result;
  if (address >= user_end) return result;
  for (Address table = root; result.level > 0;) {
    --result.level;
    result.slots[result.level] = slot_of(table, address, result.level);
    const Entry entry = memory.read_word(result.slots[result.level]);
    if ((entry & valid) == 0) break;
    if ((entry & permissions) != 0) {
      result.leaf = entry;
      break;
    }
    table = frame_of(entry);
  }
  return result;
}

}  // namespace farside::sv39
