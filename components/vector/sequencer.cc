#include "components/vector/sequencer.h"

#include <bit>

namespace farside {
namespace {

constexpr std::size_t slide_queue = 2;

template <class Visit>
void each_register(std::uint32_t registers, Visit visit) {
  for (; registers != 0; registers &= registers - 1) visit(std::countr_zero(registers));
}

}  // namespace

Sequencer::Sequencer(const VectorParams& params) : window_(params.window) {
  for (const Pipe pipe : {Pipe::alu, Pipe::fpu, Pipe::load, Pipe::store}) {
    line(pipe).queue = Places(params.queue);
  }
  line(Pipe::slide).queue = Places(slide_queue);
}

template <class Visit>
void Sequencer::each_hazard(std::uint32_t reads, std::uint32_t writes, Visit visit) const {
  each_register(reads | writes, [&](int number) { visit(writers_[number]); });
  each_register(writes, [&](int number) { visit(readers_[number]); });
}

Cycle Sequencer::earliest(const Work& work, Cycle offered) const {
  Cycle issue = std::max({offered, window_.front(), line(work.pipe).queue.free()});
  if (work.uses_slide) issue = std::max(issue, line(Pipe::slide).queue.free());
  if (work.uses_mask) issue = std::max(issue, line(Pipe::mask).queue.free());
  each_hazard(work.reads & work.awaited, work.writes & work.awaited,
              [&](const Span& other) { issue = std::max(issue, other.last + write_to_done); });
  return issue;
}

Span Sequencer::operands(const Work& work, Cycle issued) const {
  Span reads{issued + issue_to_read, issued + issue_to_read};
  each_hazard(work.reads, work.writes, [&](const Span& other) {
    reads = {std::max(reads.first, other.first + 1), std::max(reads.last, other.last + 1)};
  });
  return reads;
}

Span Sequencer::run(const Work& work, Cycle issued) {
  Line& pipe = line(work.pipe);
  const Span allowed = operands(work, issued);
  const bool drains = work.stages < pipe.stages || work.iterates || pipe.iterates;
  const Cycle start = std::max(allowed.first, drains ? pipe.drained : pipe.free);
  Cycle last_read = std::max(start + work.busy - 1, allowed.last);
  if (allowed.last > start && last_read < unknown) {
    // The rows that were written before it started are left until their writer is known to be done.
    each_hazard(work.reads, work.writes, [&](const Span& other) {
      if (other.last < start) return;
      const Cycle left = work.busy * (start - other.first - 1) / (other.last - other.first + 1);
      if (left != 0) last_read = std::max(last_read, other.last + write_to_done + left);
    });
  }

  const Cycle latency = read_to_write + work.stages;
  const Cycle last = last_read + work.tail + latency;
  const Span span{work.chains ? start + latency : last, last};
  pipe.free = last_read + work.tail + 1;
  pipe.drained = pipe.free + work.stages;
  pipe.stages = work.stages;
  pipe.iterates = work.iterates;
  if (work.uses_slide) line(Pipe::slide).free = line(Pipe::slide).drained = pipe.free;
  record(work, span);
  return span;
}

void Sequencer::record(const Work& work, Span span) {
  const Cycle done = span.last + write_to_done;
  idle_ = std::max(idle_, done);
  auto place = window_.begin();
  for (; place + 1 != window_.end() && place[1] < done; ++place) *place = place[1];
  *place = done;
  line(work.pipe).queue.take(done);
  if (work.uses_slide) line(Pipe::slide).queue.take(done);
  if (work.uses_mask && work.pipe != Pipe::mask) line(Pipe::mask).queue.take(done);
  each_register(work.reads, [&](int number) { readers_[number] = span; });
  each_register(work.writes, [&](int number) { writers_[number] = span; });
}

}  // namespace farside
