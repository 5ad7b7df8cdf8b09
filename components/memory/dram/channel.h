// The banks, ranks and data bus of one channel: when each command may be given. A row stays open
// until its bank needs another. The controller chooses the order; this works out the times.
//
// Power-down states and clashes on the command bus are left out.
#pragma once

#include <vector>

#include "components/memory/dram/calendar.h"
#include "components/memory/dram/params.h"

namespace farside {

struct DramAddress {
  std::uint64_t line;  // Its number within the channel.
  std::uint64_t row;
  std::uint32_t bank;  // Counted through all the ranks.

  bool shares_row_with(const DramAddress& other) const {
    return row == other.row && bank == other.bank;
  }
};

class DramChannel {
 public:
  // `burst` is the time that a line takes on the bus.
  DramChannel(const DramParams& params, Picoseconds burst, DramStats& stats);

  bool is_open(const DramAddress& address) const { return banks_[address.bank].row == address.row; }
  // The accesses to the bank's row since it was opened.
  std::uint64_t uses_of_row(std::uint32_t bank) const { return banks_[bank].uses; }
  // When the bank has had its latest read or write command, and when it may change rows.
  Picoseconds last_access(std::uint32_t bank) const { return banks_[bank].accessed; }
  Picoseconds row_free(std::uint32_t bank) const { return banks_[bank].free; }
  // The latest read or write command of all.
  Picoseconds last_access() const { return last_access_; }

  // Gives a time to each command that the access needs, none before `now`. Returns that of the read
  // or write command itself.
  Picoseconds access(const DramAddress& address, bool write, Picoseconds now);
  Picoseconds end_of_read(Picoseconds command) const { return command + params_.cas + burst_; }

  // Closes every row at no cost, and puts the present midway between two refreshes.
  void reset(Picoseconds now);

 private:
  struct Bank {
    std::uint64_t row = never;
    std::uint64_t uses = 0;
    Picoseconds accessed = 0;
    Picoseconds free = 0;  // For a precharge or, with no row open, for an activation.
  };

  struct Rank {
    CommandCalendar activations;
    Picoseconds refresh_due;
  };

  void set_refreshes(Picoseconds first);
  void refresh(std::uint16_t rank, Picoseconds now);
  Picoseconds activate(DramCommand command, Picoseconds now);
  Picoseconds bus_spacing(const DramCommand& first, const DramCommand& second) const;

  const DramParams& params_;
  DramStats& stats_;
  Picoseconds burst_;
  Picoseconds turnaround_;  // The bus idles for a clock when its driver changes.
  Picoseconds last_access_ = 0;
  std::vector<Bank> banks_;
  std::vector<Rank> ranks_;
  CommandCalendar bus_;
};

}  // namespace farside
