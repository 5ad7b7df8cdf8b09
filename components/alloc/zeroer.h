// The engine's clearing unit, which works beside its hart. A free frame always reads as zero; this
// keeps track of which frames still owe the time for that, and spends it.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include "components/alloc/layout.h"
#include "components/alloc/stats.h"
#include "components/alloc/work.h"

namespace farside::alloc {

class Zeroer {
 public:
  Zeroer(const Settings& settings, const Layout& layout, Timeline& timeline, EngineStats& stats)
      : layout_(layout),
        timeline_(timeline),
        queue_(timeline, settings.geometry->line),
        owes_(layout.frames, true),
        wakeup_(timeline, Unit::os),
        stats_(stats),
        life_(live()) {}

  void connect(MemoryPort& memory) { queue_.connect(memory); }

  void all_cleared() { owes_.assign(owes_.size(), false); }
  void dirtied(Address frame) { owes_[layout_.index_of(frame)] = true; }
  // Whether the frame still has to be cleared, which is then up to the caller.
  bool take(Address frame) {
    const bool owed = owes_[layout_.index_of(frame)];
    owes_[layout_.index_of(frame)] = false;
    if (owed) ++stats_.pages_zeroed;
    return owed;
  }
  bool is_clearing(Address frame) const { return frame == clearing_; }

  // Clears these frames, after the one that is under way and before any others.
  Task<> clear(std::span<const Address> frames) {
    Work work;
    for (const Address frame : frames) work.access(frame, page_size, Work::Kind::write);
    co_await queue_.serve(work);
  }

  // Clears the frame in the background, unless it is taken first.
  void clear_ahead(Address frame) {
    if (!owes_[layout_.index_of(frame)]) return;
    if (ahead_.size() < layout_.frames) ahead_.push_back(frame);
    wakeup_.notify(timeline_.now());
  }
  // The same for the whole pool, after any frames that were named.
  void sweep() {
    swept_ = 0;
    wakeup_.notify(timeline_.now());
  }

 private:
  Task<> live() {
    while (true) {
      while (ahead_.empty() && swept_ >= layout_.frames) co_await wakeup_.sleep();
      const Address frame = ahead_.empty() ? layout_.pool + swept_++ * page_size : ahead_.front();
      if (!ahead_.empty()) ahead_.pop_front();
      if (!take(frame)) continue;
      ++stats_.pages_zeroed_ahead;
      clearing_ = frame;
      co_await clear({&frame, 1});
      clearing_ = never;
    }
  }

  Layout layout_;
  Timeline& timeline_;
  WorkQueue queue_;
  std::vector<bool> owes_;
  std::deque<Address> ahead_;
  std::uint64_t swept_ = never;
  Address clearing_ = never;
  Wakeup wakeup_;
  EngineStats& stats_;
  Task<> life_;
};

}  // namespace farside::alloc
