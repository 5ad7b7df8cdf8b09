// The sequencer, for a memory that says only later how long an access took.
//
// Instructions go on issuing behind such an access, with unknown times where they depend on it.
// They are also logged, and timed again from a checkpoint when its time is known.
#pragma once

#include <deque>
#include <utility>

#include "components/vector/memory_channel.h"

namespace farside {

class Schedule {
 public:
  explicit Schedule(const VectorParams& params) : current_(params), checkpoint_(params) {}

  const Sequencer* operator->() const { return &current_; }

  Span run(const Work& work, Cycle issued) {
    if (!log_.empty()) log_.push_back({work, issued});
    return current_.run(work, issued);
  }

  void record(const Work& work, const MemoryChannel::Transfer& transfer) {
    if (log_.empty() && transfer.pending != 0) checkpoint_ = current_;
    const Entry entry{work, 0, settled(transfer), transfer.pending != 0 ? &transfer : nullptr};
    if (!log_.empty() || transfer.pending != 0) log_.push_back(entry);
    current_.record(work, entry.span);
  }

  // Call it after each reply.
  void catch_up() {
    bool news = false;
    for (Entry& entry : log_) {
      if (entry.awaited == nullptr || entry.awaited->pending != 0) continue;
      entry.span = settled(*std::exchange(entry.awaited, nullptr));
      news = true;
    }
    if (!news) return;
    for (; !log_.empty() && log_.front().awaited == nullptr; log_.pop_front()) {
      log_.front().apply(checkpoint_);
    }
    current_ = checkpoint_;
    for (const Entry& entry : log_) entry.apply(current_);
  }

 private:
  struct Entry {
    Work work;
    Cycle issued = 0;  // For work in the lanes.
    Span span;         // For an access.
    const MemoryChannel::Transfer* awaited = nullptr;

    void apply(Sequencer& sequencer) const {
      if (work.pipe == Pipe::load || work.pipe == Pipe::store) return sequencer.record(work, span);
      sequencer.run(work, issued);
    }
  };

  // An access that sent no request has no first row.
  static Span settled(const MemoryChannel::Transfer& transfer) {
    const Span span = transfer.span();
    return {std::min(span.first, span.last), span.last};
  }

  Sequencer current_, checkpoint_;
  std::deque<Entry> log_;
};

}  // namespace farside
