// Time, size and identity types shared by every model.
#pragma once

#include <cstdint>
#include <limits>

namespace farside {

using Cycle = std::uint64_t;        // A point on a node's clock, or a span of its cycles.
using Picoseconds = std::uint64_t;  // Time between clock domains; SST's own resolution.
using Bytes = std::uint64_t;
using Address = std::uint64_t;
using NodeId = std::uint32_t;
using CoreId = std::uint32_t;

inline constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

inline constexpr unsigned page_shift = 12;
inline constexpr Bytes page_size = Bytes{1} << page_shift;
inline constexpr Bytes huge_page_size = Bytes{2} << 20;

enum class Access : std::uint8_t { read, write, execute };

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step;
}
// `step` must be a power of two.
constexpr Address align_down(Address address, Bytes step) { return address & ~(step - 1); }
constexpr Address align_up(Address address, Bytes step) {
  return align_down(address + step - 1, step);
}
constexpr Address page_of(Address address) { return align_down(address, page_size); }
constexpr Bytes page_offset(Address address) { return address & (page_size - 1); }

// A clock whose period is rounded to whole picoseconds, as SST rounds it.
class Clock {
 public:
  explicit constexpr Clock(std::uint64_t hertz)
      : period_((1'000'000'000'000 + hertz / 2) / hertz) {}

  constexpr Picoseconds period() const { return period_; }
  constexpr Picoseconds time_of(Cycle cycle) const { return cycle * period_; }
  constexpr std::uint64_t nanoseconds(Cycle cycle) const { return time_of(cycle) / 1000; }
  // The first edge at or after `time`.
  constexpr Cycle cycle_at(Picoseconds time) const { return divide_up(time, period_); }

 private:
  Picoseconds period_;
};

}  // namespace farside
