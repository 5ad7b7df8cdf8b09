// The vector unit's own way to memory, past the L1: a queue of requests in flight, and a bus that
// carries their data in order, a beat a cycle. It changes direction only when the queue is empty.
//
// Elements that follow each other in one line make one access to it, and the rest take a hit's
// time. Both memory models would make them take turns at the line, which a pipelined cache does
// not.
#pragma once

#include <functional>
#include <vector>

#include "components/base/caches.h"
#include "components/vector/sequencer.h"

namespace farside {

class MemoryChannel final : private MemoryClient {
 public:
  static constexpr Cycle port_latency = 2;   // The unit's register on the bus, there and back.
  static constexpr Cycle beat_to_write = 2;  // Through the load unit's queue to the registers.

  // All the requests of one instruction.
  struct Transfer {
    Span known;
    unsigned pending = 0;

    Span span() const { return pending == 0 ? known : Span{unknown, unknown}; }
  };

  // `progress` hears of each reply whose time was unknown.
  MemoryChannel(const VectorParams& params, CoherentPort& memory, Cache& l1d,
                std::function<void(Cycle)> progress);

  // Begins an instruction. The Transfer is reused once `vector.queue` more of its direction have
  // begun. `operands` is when the registers let it move its first and last data.
  const Transfer& open(bool write, Bytes beat, Span operands);
  // When the queue has room for its next request, perhaps `unknown`.
  Cycle room() const;
  // `last` marks the instruction's final request.
  void request(Address physical, Bytes size, Cycle now, bool last);

  // When all so far are done, perhaps `unknown`.
  Cycle loads_done() const { return unsettled_ == 0 ? loads_done_ : unknown; }
  Cycle stores_done() const { return writes_due_ == 0 ? stores_done_ : unknown; }

 private:
  struct Burst {
    Transfer* transfer = nullptr;
    Cycle start = 0;
    Cycle beats = 0;
    bool follows = false;  // In the line of the request before it.
    Cycle first_line = 0;  // When that arrives.
    Cycle streams = 0;     // The earliest start from which no beat would wait for its line.
    Cycle end = 0;         // When it leaves the queue.
    unsigned pending = 0;
  };

  void read(Address physical, Bytes size, Cycle now);
  void write(Address physical, Bytes size, Cycle now, bool last);
  bool follows(Address physical, Bytes size);
  Cycle beats_between(Address from, Address to) const;
  static void line_read(Burst& burst, Cycle beat, Cycle arrives);
  void line_written(Transfer& transfer, Cycle cycle);
  void settle();
  void completed(std::uint32_t token, Cycle cycle) override;

  CoherentPort& memory_;
  Cache& l1d_;
  std::function<void(Cycle)> progress_;
  bool clears_sets_;

  std::vector<Transfer> transfers_;  // The loads', then the stores'.
  std::array<std::size_t, 2> opened_{};
  Transfer* transfer_ = nullptr;
  bool writing_ = false;
  bool sent_writes_ = false;
  unsigned beat_shift_ = 0;
  Span operands_;
  Address last_line_ = never;  // Of the instruction's latest request.

  std::vector<Burst> queue_;
  std::size_t next_ = 0;
  std::size_t unsettled_ = 0;  // The latest bursts, whose ends are unknown.
  Cycle lines_free_ = 0;       // Lines are read no faster than the bus takes them.
  Cycle hit_time_ = never;     // The quickest that memory has answered a read.
  Cycle bus_free_ = 0;
  Cycle loads_done_ = 0, stores_done_ = 0;
  unsigned writes_due_ = 0;
};

}  // namespace farside
