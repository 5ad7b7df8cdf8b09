// The base registers by their ABI names.
#pragma once

#include <array>
#include <string_view>

namespace farside::isa {

inline constexpr std::array<std::string_view, 32> register_names{
    "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0",
    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};

namespace reg {
inline constexpr unsigned ra = 1, sp = 2, gp = 3, tp = 4, t0 = 5, fp = 8, a0 = 10, a1 = 11, a2 = 12;
inline constexpr unsigned a7 = 17;
}  // namespace reg

}  // namespace farside::isa
