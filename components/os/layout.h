// The guest's address map, which is the same on every node:
//
//   0x0000_0001_0000  a program linked at a fixed address, then its brk heap
//   0x0010_0000_0000  or a position-independent one, and its heap
//   0x001f_ffff_e000  one page whose first touch, from any node, raises the last signal here
//   0x001f_ffff_f000  one page for the xBGAS barrier
//   0x0020_0000_0000  the symmetric heap
//   0x003f_0000_0000  the top of the mmap areas, which grow down
//   0x003f_ffff_f000  the top of the main stack, then one page for the vDSO
#pragma once

#include "components/base/sv39.h"
#include "isa/trap.h"

namespace farside::layout {

inline constexpr Address lowest = page_size;
inline constexpr Address pie_base = 0x10'0000'0000;
inline constexpr Address symmetric_heap = 0x20'0000'0000;
inline constexpr Address barrier = symmetric_heap - page_size;
inline constexpr Address exit_status = symmetric_heap - 8;    // Of shmem_global_exit().
inline constexpr Address exit_request = barrier - page_size;  // For shmem_global_exit().
inline constexpr Address mmap_top = 0x3f'0000'0000;
inline constexpr Address stack_top = sv39::user_end - page_size;
inline constexpr Address vdso = stack_top;
// Programs for xBGAS's Spike store here on each side of what they measure.
inline constexpr Address spike_marker = 0xc000'0000'0000'0000;

constexpr bool is_spike_marker(const isa::Trap& trap) {
  return trap.value == spike_marker && trap.access == Access::write;
}

}  // namespace farside::layout
