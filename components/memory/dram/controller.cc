#include "components/memory/dram/controller.h"

#include <algorithm>

namespace farside {

DramController::DramController(const DramParams& params, Picoseconds burst, DramStats& stats,
                               DramListener& listener)
    : params_(params),
      stats_(stats),
      listener_(listener),
      channel_(params, burst, stats),
      lookahead_(params.rp + params.rcd),
      conflict_round_(params.shape.banks_in_channel()) {}

Picoseconds DramController::access(const Request& request) {
  advance(request.arrived);
  if (entrance_.empty() && has_room_for(request)) return admit(request);
  entrance_.push_back(request);
  return never;
}

bool DramController::has_room_for(const Request& request) const {
  if (request.operation == DramOperation::read) return reads_.size() < params_.read_queue;
  return request.operation == DramOperation::allocate || writes_.size() < params_.write_queue;
}

Picoseconds DramController::admit(const Request& request) {
  if (request.operation == DramOperation::allocate) return request.arrived;
  const bool write = request.operation == DramOperation::write;
  ++(write ? stats_.writes : stats_.reads);
  // The write queue takes a newer copy of a line that it holds, and serves a read of it.
  if (std::ranges::any_of(writes_, [&](const Request& held) {
        return held.address.line == request.address.line;
      })) {
    return request.arrived;
  }
  if (write) {
    writes_.push_back(request);
    return request.arrived;
  }
  if (reads_.empty() && ready_time(request) == request.arrived) {
    return channel_.end_of_read(channel_.access(request.address, false, request.arrived));
  }
  reads_.push_back(request);
  consider_read(reads_.size() - 1);
  if (next_read_ + 1 != reads_.size() || next_read_time_ != request.arrived) return never;
  reads_.pop_back();
  const Picoseconds command = channel_.access(request.address, false, request.arrived);
  choose_next_read();
  return channel_.end_of_read(command);
}

void DramController::advance(Picoseconds now) {
  while (true) {
    const Picoseconds time = std::min(next_read_time_, drain_time());
    if (time > now) return;
    if (time == next_read_time_) {
      issue_next_read(time);
    } else {
      drain(time);
    }
    for (; !entrance_.empty() && has_room_for(entrance_.front()); entrance_.pop_front()) {
      Request& request = entrance_.front();
      request.arrived = std::max(request.arrived, time);
      const Picoseconds done = admit(request);
      if (done != never) listener_.scheduled(request.token, done);
    }
  }
}

void DramController::reset(Picoseconds now) {
  advance(now);
  if (entrance_.empty()) writes_.clear();
  channel_.reset(now);
  choose_next_read();
}

// A row hit is ready before its bank may change rows, which is what puts it first.
inline Picoseconds DramController::ready_time(const Request& request) const {
  const std::uint32_t bank = request.address.bank;
  if (!channel_.is_open(request.address)) return std::max(request.arrived, channel_.row_free(bank));
  return std::max(request.arrived + lookahead_, channel_.last_access(bank)) - lookahead_;
}

// Makes the read the next if it is ready before all older ones.
inline void DramController::consider_read(std::size_t index) {
  const DramAddress& address = reads_[index].address;
  if (index != 0 && address.shares_row_with(reads_[index - 1].address)) return;
  if (!channel_.is_open(address)) {
    conflict_round_[address.bank] = round_;
  } else if (conflict_round_[address.bank] == round_ &&
             channel_.uses_of_row(address.bank) >= row_hit_cap) {
    return;
  }
  const Picoseconds ready = ready_time(reads_[index]);
  if (ready >= next_read_time_) return;
  next_read_time_ = ready;
  next_read_ = index;
}

void DramController::choose_next_read() {
  ++round_;
  next_read_time_ = never;
  for (std::size_t index = 0; index < reads_.size(); ++index) consider_read(index);
}

void DramController::issue_next_read(Picoseconds now) {
  const Request read = reads_[next_read_];
  reads_.erase(reads_.begin() + static_cast<std::ptrdiff_t>(next_read_));
  const Picoseconds command = channel_.access(read.address, false, std::max(now, read.arrived));
  choose_next_read();
  listener_.scheduled(read.token, channel_.end_of_read(command));
}

// A batch starts no sooner than a clock after its last write, so the fill that follows a write-back
// goes first.
Picoseconds DramController::drain_time() const {
  if (writes_.size() <= params_.write_queue / 8) return never;
  const Picoseconds gathered = writes_.back().arrived + params_.command_clock.period();
  if (writes_.size() == params_.write_queue) {
    return std::max(gathered + lookahead_, batch_ends_) - lookahead_;
  }
  return reads_.empty() ? std::max(gathered, channel_.last_access()) : never;
}

// The reads that are waiting go first, so that a flood of writes cannot starve them.
void DramController::drain(Picoseconds now) {
  while (!reads_.empty()) issue_next_read(now);
  ++stats_.write_batches;
  const std::size_t kept = writes_.size() == params_.write_queue ? writes_.size() / 2 : 0;
  while (writes_.size() > kept) {
    auto next = writes_.begin();
    Picoseconds soonest = ready_time(*next);
    for (auto write = next + 1; write != writes_.end(); ++write) {
      if (write->address.shares_row_with(write[-1].address)) continue;
      const Picoseconds ready = ready_time(*write);
      if (ready < soonest) soonest = ready, next = write;
    }
    batch_ends_ = std::max(batch_ends_, channel_.access(next->address, true, now));
    writes_.erase(next);
  }
}

}  // namespace farside
