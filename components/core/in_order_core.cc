// The core's life: taking turns from the kernel, running batches, and entering the kernel again.
#include "components/core/in_order_core.h"

namespace farside {
namespace {

CodeCache::Recipe recipe_for(const InOrderCore::Settings& settings, const CoreWiring& wiring) {
  return {wiring.code,
          settings.dialect,
          wiring.extensions,
          wiring.l1i.line,
          settings.multiply,
          settings.divide,
          settings.floating,
          settings.floating_divide,
          wiring.l1d.latency,
          settings.writes_await_commit,
          wiring.node.tracer != nullptr};
}

Unit unit_of(CoreId core) { return static_cast<Unit>(static_cast<CoreId>(Unit::core) + core); }

}  // namespace

InOrderCore::InOrderCore(const Settings& settings, const CoreWiring& wiring)
    : timed_(settings.mode.timed),
      fast_forward_(settings.mode.fast_forward),
      hart_(wiring.hart),
      mmu_(wiring.mmu),
      l1i_(wiring.l1i),
      l1d_(wiring.l1d),
      predictor_(settings.predictor),
      stats_{{"core", wiring.id}},
      settings_(settings),
      wiring_(wiring),
      timeline_(wiring.node.timeline),
      vector_(wiring.vector),
      wakeup_(timeline_, unit_of(wiring.id)),
      function_cycles_(1) {
  wiring.node.stats.insert(wiring.node.stats.end(), {&stats_, &function_stats_});
  wiring.arbiter.report_to(*this);
  vector_.report_to(*this);
}

void InOrderCore::start() {
  code_ = CodeCache::shared(recipe_for(settings_, wiring_));
  life_ = live();
  wakeup_.notify(0);
}

Task<> InOrderCore::live() {
  const bool traced = tracer_ != nullptr && tracer_->wants_instructions(0, never);
  co_await wakeup_.sleep();
  while (true) {
    co_await timeline_.until(now_);
    if (interrupted_) [[unlikely]] {
      co_await take_turn();
      continue;
    }
    const Cycle& limit = timeline_.hart_limit();
    const Stop stop = traced ? run_traced(limit) : run(limit);
    hart_.pc = pc_;
    if (stop == Stop::limit || stop == Stop::order) continue;
    co_await timeline_.until(now_);
    if (interrupted_ && stop != Stop::trap && stop != Stop::vector) continue;
    switch (stop) {
      case Stop::fetch:
        co_await fetch();
        break;
      case Stop::operand:
        // The result may have come while the core was catching up with its own time.
        if (const Scoreboard::Wait wait = board_.wait_for(op_->uses, now_); wait.until >= unknown) {
          co_await sleep(wait.cause);
        }
        break;
      case Stop::access:
        co_await load_or_store();
        break;
      case Stop::special:
        co_await run_special();
        break;
      case Stop::vector:
        co_await resume_vector();
        break;
      default:
        co_await take_trap(trap_);
    }
    if (traced) trace_step();
    hart_.pc = pc_;
  }
}

Task<> InOrderCore::take_turn() {
  co_await enter_kernel();
  interrupted_ = false;
  if (const Cycle stolen = std::exchange(stolen_, 0); timed_) stall(Stall::os, now_ + stolen);
  Bill bill;
  const Turn turn = wiring_.kernel.schedule(wiring_.id, bill);
  if (turn.thread != thread_) wiring_.arbiter.drop_reservation();
  if (turn.kind == Turn::Kind::run) mmu_.switch_thread(turn.thread);
  thread_ = turn.thread;

  if (std::exchange(code_is_stale_, false)) {
    code_ = std::make_shared<CodeCache>(recipe_for(settings_, wiring_));
    enter(nullptr, hart_.pc);
  }
  if (turn.kind == Turn::Kind::idle) {
    enter(nullptr, hart_.pc);
    switch_function(0, now_);
  } else if (turn.switched || block_ == nullptr || hart_.pc != pc_) {
    go_to(hart_.pc);
  }
  co_await pay(bill);
  while (turn.kind != Turn::Kind::run && !interrupted_) {
    co_await sleep(turn.kind == Turn::Kind::wait ? Stall::wait : Stall::idle);
    stolen_ = 0;
  }
}

// The kernel may read or swap the registers, so every remote result must be in them first.
Task<> InOrderCore::enter_kernel() {
  while (wiring_.arbiter.results_due() != 0) co_await sleep(Stall::remote);
  if (vector_.idle() > now_) co_await await_vector_unit();
  co_await timeline_.until(now_);
}

Task<> InOrderCore::take_trap(isa::Trap trap) {
  if (trap.cause == isa::Trap::Cause::access) {
    const bool resolved = co_await resolve_fault(trap.value, trap.access);
    if (resolved) co_return;
  }
  hart_.pc = pc_;
  co_await enter_kernel();
  Bill bill;
  wiring_.kernel.trap(wiring_.id, trap, bill);
  go_to(hart_.pc);
  interrupted_ = true;
  co_await pay(bill);
}

Task<> InOrderCore::pay(const Bill& bill) {
  if (!timed_) {
    if (bill.drains) co_await drain();
    co_return;
  }
  stall(Stall::os, now_ + bill.cycles);
  stats_.kernel_instructions += bill.cycles;
  if (bill.displaces) {
    for (Cache* cache : {&l1i_, &l1d_}) cache->clear(now_);
    mmu_.clear();
  }
  for (const Bill::VectorState& state : bill.vector_states) co_await move_vector_state(state);
  for (const Bill::Traffic& traffic : bill.traffic) {
    const Address end = traffic.physical + traffic.size;
    stats_.kernel_instructions += divide_up(traffic.size, sizeof(std::uint64_t));
    for (Address at = traffic.physical; at < end;) {
      const Address next = std::min(end, align_down(at, l1d_.line) + l1d_.line);
      const Cycle arrives = co_await touch(l1d_, at, traffic.write, Stall::os,
                                           traffic.write && next - at == l1d_.line);
      if (!traffic.write) co_await await_line(l1d_, arrives, Stall::os);
      stall(Stall::os, now_ + divide_up(next - at, sizeof(std::uint64_t)));
      at = next;
    }
  }
  for (const auto& wait : bill.waits) {
    co_await timeline_.until(now_);
    co_await wait();
    stall(Stall::os, timeline_.now());
  }
  if (bill.drains) co_await drain();
}

// Until any miss or remote operation moves on, or the core is interrupted.
Task<> InOrderCore::sleep(Stall cause) {
  asleep_ = cause;
  co_await wakeup_.sleep();
  asleep_.reset();
  stall(cause, timeline_.now());
}

void InOrderCore::interrupt() {
  interrupted_ = true;
  if (asleep_ == Stall::wait || asleep_ == Stall::idle) wakeup_.notify(timeline_.now());
}

// An interrupt from another core takes as long to arrive as this one may have run ahead.
void InOrderCore::steal(Cycle cycles) {
  if (timeline_.unit() < Unit::core || timeline_.unit() == unit_of(wiring_.id)) {
    take_interrupt(cycles);
  } else {
    timeline_.at<&InOrderCore::take_interrupt>(timeline_.now() + timeline_.lead(), Unit::os, this,
                                               cycles);
  }
}

void InOrderCore::take_interrupt(Cycle cycles) {
  if (asleep_ == Stall::wait || asleep_ == Stall::idle) return;
  stolen_ += cycles;
  interrupted_ = true;
}

void InOrderCore::forget_code() {
  code_is_private_ = code_is_stale_ = true;
  interrupt();
}

void InOrderCore::remote_progress(unsigned ready) {
  board_.produce(ready, timeline_.now(), Stall::remote);
  wakeup_.notify(timeline_.now());
}

void InOrderCore::MissListener::completed(std::uint32_t token, Cycle cycle) {
  if (&cache == &core.l1d_) {
    core.board_.line_arrived(token, cycle);
    if (core.load_port_free_ == (unknown | token)) core.load_port_free_ = cycle;
    core.refresh_order();
  }
  if (&cache == core.awaited_cache_ && core.awaited_ == (unknown | token)) core.awaited_ = cycle;
  core.wakeup_.notify(cycle);
}

void InOrderCore::settle(Cycle cycle) {
  if (asleep_) stall(*asleep_, cycle);
  const Tally tally = std::exchange(tally_, {});
  stats_.instructions += tally.instructions;
  stats_.stalls[static_cast<std::size_t>(Stall::load_use)] += tally.load_use_stalls;
  stats_.stalls[static_cast<std::size_t>(Stall::execute)] += tally.execute_stalls;
  stats_.cycles += now_ - stats_.cycles.value();
  mmu_.count_hits(tally.fetches, tally.reads + tally.writes + std::exchange(data_tlb_hits_, 0));
  l1i_.count_hits(tally.fetches, 0);
  l1d_.count_hits(tally.reads, tally.writes);

  switch_function(function_, now_);
  for (const std::uint32_t function : functions_run_) {
    function_stats_.cycles[wiring_.code->function_start(function)] +=
        std::exchange(function_cycles_[function], 0);
  }
  functions_run_.clear();
}

}  // namespace farside
