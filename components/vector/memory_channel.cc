#include "components/vector/memory_channel.h"

#include <bit>
#include <utility>

namespace farside {
namespace {

// A read's token is its burst and its first beat there. A write's is its transfer.
constexpr std::uint32_t write_token = 1U << 31;
constexpr unsigned burst_shift = 16;

}  // namespace

MemoryChannel::MemoryChannel(const VectorParams& params, CoherentPort& memory, Cache& l1d,
                             std::function<void(Cycle)> progress)
    : memory_(memory),
      l1d_(l1d),
      progress_(std::move(progress)),
      clears_sets_(params.invalidation == VectorParams::Invalidation::set),
      transfers_(2 * params.queue),
      queue_(params.bursts) {}

const MemoryChannel::Transfer& MemoryChannel::open(bool write, Bytes beat, Span operands) {
  const std::size_t each = transfers_.size() / 2;
  std::size_t& turn = opened_[write ? 1 : 0];
  turn = turn + 1 == each ? 0 : turn + 1;
  transfer_ = &transfers_[(write ? each : 0) + turn];
  *transfer_ = {{never, operands.last}};
  writing_ = write;
  beat_shift_ = std::countr_zero(beat);
  operands_ = operands;
  last_line_ = never;
  return *transfer_;
}

Cycle MemoryChannel::room() const {
  if (writing_ == sent_writes_) return queue_[next_].end;
  return unsettled_ == 0 ? bus_free_ : unknown;
}

Cycle MemoryChannel::beats_between(Address from, Address to) const {
  return ((to - 1) >> beat_shift_) - (from >> beat_shift_) + 1;
}

// Whether the request lies wholly in the line that the last one ended in.
bool MemoryChannel::follows(Address physical, Bytes size) {
  const Address line = align_down(physical + size - 1, l1d_.line);
  return std::exchange(last_line_, line) == line && physical >= line;
}

void MemoryChannel::request(Address physical, Bytes size, Cycle now, bool last) {
  sent_writes_ = writing_;
  if (writing_) {
    write(physical, size, now, last);
  } else {
    read(physical, size, now);
    ++unsettled_;
  }
  if (++next_ == queue_.size()) next_ = 0;
  settle();
}

void MemoryChannel::read(Address physical, Bytes size, Cycle now) {
  const Address end = physical + size;
  Burst& burst = queue_[next_];
  const Cycle start = std::max(now + port_latency, lines_free_);
  burst = {.transfer = transfer_,
           .start = start,
           .beats = beats_between(physical, end),
           .follows = follows(physical, size),
           .end = unknown};
  ++transfer_->pending;
  lines_free_ = start + burst.beats;
  if (burst.follows) return;
  for (Address at = physical; at < end; at = align_down(at, l1d_.line) + l1d_.line) {
    const Cycle beat = (at >> beat_shift_) - (physical >> beat_shift_);
    const auto token = static_cast<std::uint32_t>(next_ << burst_shift | beat);
    const Cycle arrives =
        memory_.access({align_down(at, l1d_.line), false, start + beat, this, token});
    if (arrives == unknown) {
      ++burst.pending;
    } else {
      line_read(burst, beat, arrives);
    }
  }
}

void MemoryChannel::line_read(Burst& burst, Cycle beat, Cycle arrives) {
  if (beat == 0) burst.first_line = std::max(burst.first_line, arrives);
  burst.streams = std::max(burst.streams, arrives - beat);
}

// Gives the bus to each read in turn whose lines have all been heard of.
void MemoryChannel::settle() {
  for (; unsettled_ != 0; --unsettled_) {
    Burst& burst = queue_[next_ - unsettled_ + (next_ < unsettled_ ? queue_.size() : 0)];
    if (burst.pending != 0) return;
    // One that follows cannot pass the request that fetched its line, since the bus keeps order.
    if (burst.follows) line_read(burst, 0, burst.start + hit_time_);
    hit_time_ = std::min(hit_time_, burst.first_line - burst.start);
    Span& span = burst.transfer->known;
    span.first = std::min(span.first, std::max(burst.first_line, bus_free_) + beat_to_write);
    burst.end = bus_free_ = std::max(burst.streams, bus_free_) + burst.beats;
    loads_done_ = span.last = std::max(span.last, burst.end - 1 + beat_to_write);
    --burst.transfer->pending;
  }
}

void MemoryChannel::write(Address physical, Bytes size, Cycle now, bool last) {
  const Address end = physical + size;
  const Cycle beats = beats_between(physical, end);
  Cycle start = std::max({now, bus_free_, operands_.first + Sequencer::read_to_pipe});
  if (last) start = std::max(start + beats, operands_.last + Sequencer::read_to_pipe + 1) - beats;
  queue_[next_] = {.end = bus_free_ = start + beats};
  if (follows(physical, size) && hit_time_ != never) {
    return line_written(*transfer_, bus_free_ + port_latency + hit_time_);
  }
  const auto token = write_token | static_cast<std::uint32_t>(transfer_ - transfers_.data());
  for (Address line = align_down(physical, l1d_.line); line < end; line += l1d_.line) {
    const Cycle sent = start + beats_between(physical, std::min(end, line + l1d_.line));
    const Cycle done = memory_.access(
        {line, true, sent + port_latency, this, token, covers(physical, size, line, l1d_.line)});
    if (clears_sets_) l1d_.clear_set(line, sent);
    if (done == unknown) {
      ++transfer_->pending;
      ++writes_due_;
    } else {
      line_written(*transfer_, done);
    }
  }
}

// A store writes no register, so nothing can chain on it.
void MemoryChannel::line_written(Transfer& transfer, Cycle cycle) {
  transfer.known.first = transfer.known.last = std::max(transfer.known.last, cycle);
  stores_done_ = std::max(stores_done_, cycle);
}

void MemoryChannel::completed(std::uint32_t token, Cycle cycle) {
  if ((token & write_token) != 0) {
    Transfer& transfer = transfers_[token & ~write_token];
    --transfer.pending;
    --writes_due_;
    line_written(transfer, cycle);
  } else {
    Burst& burst = queue_[token >> burst_shift];
    --burst.pending;
    line_read(burst, token & ((1U << burst_shift) - 1), cycle);
    settle();
  }
  progress_(cycle);
}

}  // namespace farside
