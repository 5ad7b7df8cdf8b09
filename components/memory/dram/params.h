// The DRAM's parameters and statistics. Timings have the names that JEDEC gives them, less the "t".
#pragma once

#include "components/base/memory_geometry.h"
#include "components/base/stats.h"

namespace farside {

// The timings are those of 8 Gb x8 DDR4-2400 at 17-17-17, as DRAMsim3 lists them.
struct DramParams : Params {
  DramShape shape = nested<DramShape>();
  std::uint64_t bank_groups =
      count("dram.bank_groups", "4", {1, 1024, true}, "Bank groups in each rank; 1 for DDR3");
  Clock command_clock = clock("dram.clock", "1200MHz", "The clock that DRAM timings count");
  Picoseconds cas = clocks("dram.cas", "17", "DRAM clocks from a read command to its data");
  Picoseconds cwl =
      std::min(cas, clocks("dram.cwl", "12", "From a write command to its data, up to dram.cas"));
  Picoseconds rcd = clocks("dram.rcd", "17", "DRAM clocks to open (activate) a row");
  Picoseconds rp = clocks("dram.rp", "17", "DRAM clocks to close (precharge) a row");
  Picoseconds ras = clocks("dram.ras", "39", "DRAM clocks that a row must stay open");
  Picoseconds rtp = clocks("dram.rtp", "9", "DRAM clocks from a read command to a precharge");
  Picoseconds wr = clocks("dram.wr", "18", "DRAM clocks from the end of a write to a precharge");
  Picoseconds ccd_l =
      clocks("dram.ccd_l", "6", "DRAM clocks between reads, or writes, in one bank group");
  Picoseconds rrd_s = clocks("dram.rrd_s", "4", "DRAM clocks between activations in one rank");
  Picoseconds rrd_l = clocks("dram.rrd_l", "6", "The same in one bank group");
  Picoseconds faw =
      clocks("dram.faw", "26", "DRAM clocks in which a rank allows only four activations");
  Picoseconds wtr_s =
      clocks("dram.wtr_s", "3", "DRAM clocks from the end of a write to a read in its rank");
  Picoseconds wtr_l = clocks("dram.wtr_l", "9", "The same in its bank group");
  Picoseconds refi = time("dram.refi", "7800ns", {0, 1'000'000'000'000},
                          "Between refreshes of a rank; 0ns for no refresh");
  Picoseconds rfc = time("dram.rfc", "350ns", {1, 1'000'000'000}, "That a refresh takes");
  std::uint64_t read_queue = count("dram.read_queue", "64", {1, 1024},
                                   "Reads that a controller chooses among (an assumption)");
  std::uint64_t write_queue =
      count("dram.write_queue", "64", {1, 1024},
            "Writes that a controller holds; half of them make a batch (an assumption)");

 private:
  Picoseconds clocks(Text key, Text fallback, Text meaning) {
    return command_clock.time_of(count(key, fallback, {1, 100'000}, meaning));
  }
};

struct DramStats : Stats {
  Counter reads{*this, "reads", "lines", "Lines read (builtin memory)"};
  Counter writes{*this, "writes", "lines", "Lines written (builtin memory)"};
  Counter row_hits{*this, "row_hits", "lines", "Accesses to the open row (builtin memory)"};
  Counter row_misses{*this, "row_misses", "lines",
                     "Accesses to a bank with no open row (builtin memory)"};
  Counter row_conflicts{*this, "row_conflicts", "lines",
                        "Accesses that had to close another row (builtin memory)"};
  Counter write_batches{*this, "write_batches", "batches",
                        "Times that a write queue was drained (builtin memory)"};
};

}  // namespace farside
