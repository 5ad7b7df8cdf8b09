// Banked DRAM with open rows behind one data bus. Consecutive rows lie in consecutive banks.
// Requests are served in order for each bank; there is no refresh and no reordering.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "components/base/memory_port.h"
#include "components/base/stats.h"

namespace farside {

// DDR4-2400 at 17-17-17.
struct DramParams : Params {
  Clock command_clock = clock("dram.clock", "1200MHz", "The clock that DRAM timings count");
  std::uint64_t cas = count("dram.cas", "17", {1, 100'000}, "DRAM clocks to access an open row");
  std::uint64_t rcd = count("dram.rcd", "17", {1, 100'000}, "DRAM clocks to open a row");
  std::uint64_t rp = count("dram.rp", "17", {1, 100'000}, "DRAM clocks to close a row");
  std::uint64_t banks = count("dram.banks", "16", {1, 1024, true}, "Banks");
  Bytes row = size("dram.row", "8KiB", {128, 1 << 20, true}, "Bytes in a row");
  std::uint64_t bytes_per_second = bandwidth("dram.bandwidth", "19.2GB/s", "Of the data bus");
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
  // Returns when the request starts.
  Picoseconds book(Picoseconds ready, Picoseconds duration) {
    const Picoseconds early = std::max(ready, gap_from_);
    if (early + duration <= busy_from_) {
      gap_from_ = early + duration;
      return early;
    }
    if (ready > busy_until_) {
      gap_from_ = busy_until_;
      busy_from_ = ready;
    }
    const Picoseconds start = std::max(ready, busy_until_);
    busy_until_ = start + duration;
    return start;
  }

 private:
  Picoseconds gap_from_ = 0;
  Picoseconds busy_from_ = 0;
  Picoseconds busy_until_ = 0;
};

class Dram {
 public:
  Dram(const DramParams& params, Bytes line, StatRegistry& registry)
      : params_(params),
        transfer_(divide_up(line * 1'000'000'000'000, params.bytes_per_second)),
        banks_(params.banks) {
    registry.push_back(&stats_);
  }

  // Returns when the line has been transferred.
  Picoseconds access(Address line, bool write, Picoseconds ready) {
    ++(write ? stats_.writes : stats_.reads);
    const std::uint64_t row = line >> std::countr_zero(params_.row);
    Bank& bank = banks_[row & (banks_.size() - 1)];
    std::uint64_t clocks = params_.cas;
    if (bank.open_row == row) {
      ++stats_.row_hits;
    } else if (bank.open_row == never) {
      clocks += params_.rcd;
    } else {
      ++stats_.row_conflicts;
      clocks += params_.rp + params_.rcd;
    }
    bank.open_row = row;
    const Picoseconds duration = params_.command_clock.time_of(clocks);
    const Picoseconds data = bank.use.book(ready, duration) + duration;
    return bus_.book(data, transfer_) + transfer_;
  }

 private:
  struct Bank {
    std::uint64_t open_row = never;
    Resource use;
  };

  DramParams params_;
  Picoseconds transfer_;
  std::vector<Bank> banks_;
  Resource bus_;
  DramStats stats_{{"dram"}};
};

}  // namespace farside
