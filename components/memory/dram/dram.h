// A node's DRAM: the address map, over one controller for each channel. The builtin memory and
// Farside's backend for memHierarchy both hold one. docs/dram.md compares it with DRAMsim3.
#pragma once

#include <vector>

#include "components/memory/dram/controller.h"

namespace farside {

class Dram {
 public:
  // Throws InputError.
  Dram(const DramParams& params, Bytes line, DramListener& listener);
  Dram(const Dram&) = delete;
  Dram& operator=(const Dram&) = delete;

  // Returns when the request is done, or `never` if the listener will be told. The listener may
  // hear of earlier requests during the call. Requests should come roughly in order of time.
  Picoseconds access(Address line, DramOperation operation, Picoseconds now, std::uint64_t token);
  // When advance() must next be called, or `never`. A call that is late by less than the owner
  // takes to pass on an answer changes nothing.
  Picoseconds next_decision() const;
  void advance(Picoseconds now);
  // Forgets the open rows, the queued writes and the time since the last refresh, all of which
  // depend on the exact timing of what came before. Requests that are awaited go on.
  void reset(Picoseconds now);

  const DramStats& stats() const { return stats_; }

 private:
  DramParams params_;
  unsigned line_shift_;
  DramStats stats_{{"dram"}};
  std::vector<DramController> controllers_;
};

}  // namespace farside
