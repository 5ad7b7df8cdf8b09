// One channel's controller: the order in which requests reach the banks.
//
//   - Reads go first-ready, first-come first-served (FR-FCFS): a hit on the open row passes older
//     reads that need another, until the row has served `row_hit_cap`.
//   - A write is done once it is in the write queue. Half of a full queue drains as one batch,
//     also first-ready. All of it drains if it is over an eighth full and the channel is idle.
//   - A request whose queue is full waits at the entrance, and holds up all those behind it.
//
// There is no clock. A read is scheduled as soon as no later arrival could pass it, which at low
// load is at once. Otherwise the owner must call advance() at next_decision().
#pragma once

#include <list>
#include <vector>

#include "components/memory/dram/channel.h"

namespace farside {

// `allocate` stands for a cache's miss on a line that will be overwritten whole. It moves no data,
// and is done when the write-backs before it have found room.
enum class DramOperation : std::uint8_t { read, write, allocate };

class DramListener {
 public:
  // Tells when a request will be done, which is never before the decision that settled it.
  virtual void scheduled(std::uint64_t token, Picoseconds done) = 0;

 protected:
  ~DramListener() = default;
};

class DramController {
 public:
  struct Request {
    DramAddress address;
    DramOperation operation;
    Picoseconds arrived;
    std::uint64_t token;
  };

  static constexpr std::uint64_t row_hit_cap = 16;  // As in gem5's controller.

  DramController(const DramParams& params, Picoseconds burst, DramStats& stats,
                 DramListener& listener);

  // Returns when the request is done, or `never` if the listener will be told.
  Picoseconds access(const Request& request);
  // `never` if no request is waiting.
  Picoseconds next_decision() const {
    return entrance_.empty() && reads_.empty() ? never : std::min(next_read_time_, drain_time());
  }
  // Takes every decision up to this time.
  void advance(Picoseconds now);
  void reset(Picoseconds now);

 private:
  bool has_room_for(const Request& request) const;
  Picoseconds admit(const Request& request);
  Picoseconds ready_time(const Request& request) const;
  void consider_read(std::size_t index);
  void choose_next_read();
  void issue_next_read(Picoseconds now);
  Picoseconds drain_time() const;
  void drain(Picoseconds now);

  const DramParams& params_;
  DramStats& stats_;
  DramListener& listener_;
  DramChannel channel_;
  // How long before its turn on the bus a row hit is scheduled: the time to change rows. Any less,
  // and reads that must change rows would always take the bus first.
  Picoseconds lookahead_;
  std::list<Request> entrance_;
  std::vector<Request> reads_, writes_;  // From the oldest.
  std::size_t next_read_ = 0;
  Picoseconds next_read_time_ = never;
  Picoseconds batch_ends_ = 0;
  // For each bank, the latest round of choosing in which a read was waiting for another row.
  std::vector<std::uint64_t> conflict_round_;
  std::uint64_t round_ = 1;
};

}  // namespace farside
