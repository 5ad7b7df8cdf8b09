// Banked DRAM with open rows behind one data bus. Consecutive rows lie in consecutive banks.
//
// As in memHierarchy's simpleDRAM, the controller starts requests in order, one in each slot of the
// time that a line takes on the bus. A bank serves one at a time, so a request for a busy bank
// holds up all those behind it. There is no refresh and no reordering.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "components/base/memory_geometry.h"
#include "components/base/stats.h"

namespace farside {

// DDR4-2400 at 17-17-17.
struct DramParams : Params {
  Clock command_clock = clock("dram.clock", "1200MHz", "The clock that DRAM timings count");
  std::uint64_t cas = count("dram.cas", "17", {1, 100'000}, "DRAM clocks to access an open row");
  std::uint64_t rcd = count("dram.rcd", "17", {1, 100'000}, "DRAM clocks to open a row");
  std::uint64_t rp = count("dram.rp", "17", {1, 100'000}, "DRAM clocks to close a row");
  std::uint64_t banks = nested<DramShape>().banks;
  Bytes row = nested<DramShape>().row;
  std::uint64_t bytes_per_second = nested<DramShape>().bytes_per_second;
};

struct DramStats : Stats {
  Counter reads{*this, "reads", "lines", "Lines read (builtin memory)"};
  Counter writes{*this, "writes", "lines", "Lines written (builtin memory)"};
  Counter row_hits{*this, "row_hits", "lines", "Accesses to the open row (builtin memory)"};
  Counter row_conflicts{*this, "row_conflicts", "lines",
                        "Accesses that had to close another row (builtin memory)"};
};

// Something used by one request at a time. Requests do not always come in order of time, so one
// that fits in the gap before the latest stretch of use does not wait for that stretch.
class Resource {
 public:
  // When a request would start.
  std::uint64_t first_free(std::uint64_t ready, std::uint64_t duration) const {
    const std::uint64_t early = std::max(ready, gap_from_);
    return early + duration <= busy_from_ ? early : std::max(ready, busy_until_);
  }

  // `from` must come from first_free().
  void use(std::uint64_t from, std::uint64_t until) {
    if (from < busy_from_) {
      gap_from_ = until;
    } else if (from > busy_until_) {
      gap_from_ = busy_until_;
      busy_from_ = from;
    }
    busy_until_ = std::max(busy_until_, until);
  }

 private:
  std::uint64_t gap_from_ = 0;
  std::uint64_t busy_from_ = 0;
  std::uint64_t busy_until_ = 0;
};

class Dram {
 public:
  Dram(const DramParams& params, Bytes line, StatRegistry& registry)
      : params_(params),
        slot_time_(Clock{params.bytes_per_second / line}.period()),
        row_hit_(timing_of(params.cas)),
        row_empty_(timing_of(params.rcd + params.cas)),
        row_conflict_(timing_of(params.rp + params.rcd + params.cas)),
        banks_(params.banks) {
    registry.push_back(&stats_);
  }

  // Returns when the line has been read or written.
  Picoseconds access(Address line, bool write, Picoseconds ready) {
    ++(write ? stats_.writes : stats_.reads);
    const std::uint64_t row = line >> std::countr_zero(params_.row);
    Bank& bank = banks_[row & (banks_.size() - 1)];
    Timing timing = row_empty_;
    if (bank.open_row == row) {
      ++stats_.row_hits;
      timing = row_hit_;
    } else if (bank.open_row != never) {
      ++stats_.row_conflicts;
      timing = row_conflict_;
    }
    bank.open_row = row;

    const std::uint64_t at_head = queue_.first_free(ready / slot_time_ + 1, 1);
    const std::uint64_t start = bank.slots.first_free(at_head, timing.slots);
    bank.slots.use(start, start + timing.slots);
    queue_.use(at_head, start + 1);
    return start * slot_time_ + timing.latency;
  }

 private:
  struct Timing {
    Picoseconds latency;
    std::uint64_t slots;  // Until the bank can start another access.
  };

  struct Bank {
    std::uint64_t open_row = never;
    Resource slots;
  };

  Timing timing_of(std::uint64_t clocks) const {
    const Picoseconds latency = params_.command_clock.time_of(clocks);
    return {latency, latency / slot_time_ + 1};
  }

  DramParams params_;
  Picoseconds slot_time_;
  Timing row_hit_, row_empty_, row_conflict_;
  std::vector<Bank> banks_;
  Resource queue_;
  DramStats stats_{{"dram"}};
};

}  // namespace farside
