#include "components/alloc/telemetry.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace farside::alloc {
namespace {

constexpr std::uint64_t present = 1, dirty = 2;

constexpr std::uint64_t at_least_one(std::uint64_t count) {
  return std::max<std::uint64_t>(count, 1);
}

}  // namespace

Telemetry::Telemetry(const Geometry& geometry, Clock clock)
    : frames_per_row(at_least_one(geometry.dram.row_span() / page_size)),
      banks(at_least_one(geometry.dram.banks_in_channel() * geometry.dram.row_span() / page_size /
                         frames_per_row)),
      colours(at_least_one(geometry.l2.capacity / geometry.l2.ways / page_size)),
      line_(geometry.line),
      ways_(geometry.l2.ways),
      sets_(at_least_one(geometry.l2.capacity / ways_ / line_)),
      lines_per_cycle_(static_cast<double>(geometry.dram.peak_bytes_per_second()) * 1e-12 *
                       static_cast<double>(clock.period()) / static_cast<double>(line_)) {}

Cycle Telemetry::access(const MemoryRequest& request) {
  if (!tags_.empty()) {
    catch_up(request.issued);
    look_up(request);
  }
  return below_->access(request);
}

void Telemetry::look_up(const MemoryRequest& request) {
  const Address line = request.line;
  const std::span<std::uint64_t> set(&tags_[line / line_ % sets_ * ways_], ways_);
  auto way = std::ranges::find_if(set, [&](auto tag) { return (tag & ~dirty) == line + present; });
  if (way == set.end()) {
    if (*--way == 0) ++lines_held_[line / page_size % colours];
    if ((*way & dirty) != 0) count(*way);
    if (!request.whole_line) count(line);
    *way = line + present;
  }
  if (request.write) *way |= dirty;
  std::rotate(set.begin(), way, way + 1);
}

void Telemetry::catch_up(Cycle now) {
  if (tags_.empty()) {
    tags_.resize(sets_ * ways_);
    loads_.resize(banks);
    lines_held_.resize(colours);
  }
  if (now < window_began_ + window) return;
  const Cycle halvings = std::min<Cycle>((now - window_began_) / window, 63);
  for (std::uint64_t& load : loads_) load >>= halvings;
  window_began_ = align_down(now, window);
}

std::uint64_t Telemetry::bank_load(std::uint64_t bank, Cycle now) {
  catch_up(now);
  return loads_[bank % banks];
}

// At a steady rate, the halved earlier windows add up to one more.
std::uint64_t Telemetry::bandwidth(Cycle now) {
  catch_up(now);
  const auto lines = static_cast<double>(std::reduce(loads_.begin(), loads_.end()));
  const auto cycles = static_cast<double>(window + std::max(now, window_began_) - window_began_);
  return static_cast<std::uint64_t>(std::min(100 * lines / (cycles * lines_per_cycle_), 100.0));
}

std::uint64_t Telemetry::occupancy(std::uint64_t colour, Cycle now) {
  catch_up(now);
  return 100 * lines_held_[colour % colours] * colours / tags_.size();
}

}  // namespace farside::alloc
