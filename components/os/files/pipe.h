// One end of a pipe between the threads of a process.
#pragma once

#include <deque>

#include "components/os/files/open_file.h"
#include "components/os/scheduler.h"

namespace farside {

class PipeEnd final : public OpenFile {
 public:
  struct Pipe {
    Scheduler& scheduler;
    std::deque<std::byte> bytes;
    Bytes capacity = 65536;
    Watchers watchers;
    bool has_both_ends = true;
  };

  PipeEnd(InodePtr opened, int open_flags, std::shared_ptr<Pipe> pipe)
      : OpenFile(std::move(opened), open_flags), pipe_(std::move(pipe)) {}

  ~PipeEnd() override {
    pipe_->has_both_ends = false;
    pipe_->watchers.wake();
  }

  Bytes read(Bytes /*offset*/, std::span<std::byte> into) override {
    const auto end = pipe_->bytes.begin() + std::min(into.size(), size());
    const Bytes count = std::copy(pipe_->bytes.begin(), end, into.begin()) - into.begin();
    pipe_->bytes.erase(pipe_->bytes.begin(), end);
    pipe_->watchers.wake();
    return count;
  }

  Bytes write(Bytes /*offset*/, std::span<const std::byte> from) override {
    pipe_->bytes.insert(pipe_->bytes.end(), from.begin(), from.end());
    pipe_->watchers.wake();
    return from.size();
  }

  Pipe& pipe() { return *pipe_; }
  Bytes size() override { return pipe_->bytes.size(); }
  bool seeks() const override { return false; }

  int ready() const override {
    if (may_write())
      return (room(page_size) != 0 ? POLLOUT : 0) | (pipe_->has_both_ends ? 0 : POLLERR);
    return (pipe_->bytes.empty() ? 0 : POLLIN) | (pipe_->has_both_ends ? 0 : POLLHUP);
  }

  // A write of up to a page is never split.
  Bytes room(Bytes wanted) const override {
    const Bytes free = pipe_->capacity - pipe_->bytes.size();
    return free < std::min(wanted, page_size) ? 0 : std::min(wanted, free);
  }

  void watch(const Thread& thread) override { pipe_->watchers.add(pipe_->scheduler, thread.id); }

 private:
  std::shared_ptr<Pipe> pipe_;
};

}  // namespace farside
