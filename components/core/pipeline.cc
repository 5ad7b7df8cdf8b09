// The core's hot loops. Nothing here waits: whatever might is handed back as a Stop.
#include <span>

#include "components/core/in_order_core.h"

namespace farside {

using isa::Kind;

[[gnu::always_inline]] inline bool InOrderCore::fetch_hits(const Block& block, Cycle now) {
  block.visits.fetched = now;
  return block.visits.page_stamp != nullptr || first_fetch_hits(block, now);
}

bool InOrderCore::first_fetch_hits(const Block& block, Cycle now) {
  Address address = block.pc;
  if (!mmu_.fetch_hits.hit(address, 1, now) && !mmu_.probe(address, Access::execute, now)) {
    return false;
  }
  CacheLine* line = l1i_.hits.hit(address, 1, now);
  if (line == nullptr) line = l1i_.probe(address, now);
  if (line == nullptr) return false;
  block.visits.page_stamp = mmu_.fetch_hits.stamp_of(block.pc);
  block.visits.line_stamp = &line->last_use;
  visited_.push_back(&block);
  return true;
}

void InOrderCore::collect_visits() {
  for (const Block* block : visited_) {
    const Block::Visits visits = std::exchange(block->visits, {});
    *visits.page_stamp = std::max(*visits.page_stamp, visits.fetched);
    *visits.line_stamp = std::max(*visits.line_stamp, visits.fetched);
    tally_.add(block->tally, visits.whole);
    tally_.fetches += visits.whole;
  }
  visited_.clear();
}

// Makes an access, if it leaves the block's timing as it was found at decoding.
[[gnu::always_inline]] inline bool InOrderCore::keeps_time(const Op& op, Cycle now) {
  Address address = address_of(op);
  if ((address & (op.size - 1U)) != 0) return false;
  return (mmu_.data_hits.hit(address, op.reading, now) &&
          l1d_.hits.hit(address, op.reading, now) != nullptr) ||
         keeps_time_slowly(op, now);
}

[[gnu::noinline]] bool InOrderCore::keeps_time_slowly(const Op& op, Cycle now) {
  Address address = address_of(op);
  if (!in_order(now) || !translate_quickly(address, op, now)) return false;
  const bool write = op.reading == 0;
  if (!write && !fast_forward_) return l1d_.probe(address, now) != nullptr;
  // A store that the cache accepts delays nothing. The cache counts it, so the tally must not.
  if (l1d_.access(address, write, now).refusal != Cache::Refusal::none) return false;
  --(write ? tally_.writes : tally_.reads);
  ++data_tlb_hits_;
  return true;
}

[[gnu::always_inline]] inline bool InOrderCore::translate_quickly(Address& address, const Op& op,
                                                                  Cycle now) {
  return mmu_.data_hits.hit(address, op.reading, now) ||
         mmu_.probe(address, op.reading != 0 ? Access::read : Access::write, now);
}

[[gnu::always_inline]] inline void InOrderCore::predicted(bool wrongly, Cycle& now) {
  const Cycle lost = settings_.predictor.penalty & -Cycle{wrongly};
  ++stats_.branches;
  stats_.mispredictions += std::uint64_t{wrongly};
  stats_.stalls[static_cast<std::size_t>(Stall::branch)] += lost;
  now += lost;
}

[[gnu::always_inline]] inline const Block* InOrderCore::successor(const Block& block, bool taken,
                                                                  Address next_pc, Cycle now) {
  const Block*& link = block.next[taken ? 1 : 0];
  const Block* next = link;
  if (next->pc != next_pc) [[unlikely]] {
    next = code_->find(next_pc, wiring_.space, hart_);
    if (next == nullptr) return nullptr;
    link = next;
  }
  if (next->function != function_) [[unlikely]] {
    switch_function(next->function, now);
  }
  return next;
}

// Spends what the block's exit costs, and returns the next block. Each way out has its own code, so
// that the host predicts the way and need not wait for `next_pc`.
[[gnu::always_inline]] inline const Block* InOrderCore::leave(const Block& block, Address next_pc,
                                                              Cycle& now) {
  if (block.exit == Kind::branch) {
    if (next_pc != block.end) {
      predicted(predictor_.branch(block, true), now);
      return successor(block, true, next_pc, now);
    }
    predicted(predictor_.branch(block, false), now);
  } else if (block.exit >= Kind::indirect_jump && block.exit != Kind::vector) {
    predicted(predictor_.jump(block, next_pc), now);
  } else if (block.exit == Kind::call) {
    predictor_.jump(block, next_pc);
  }
  return successor(block, false, next_pc, now);
}

void InOrderCore::switch_function(std::uint32_t function, Cycle now) {
  if (function_cycles_[function_] == 0 && now != function_since_)
    functions_run_.push_back(function_);
  function_cycles_[function_] += now - std::exchange(function_since_, now);
  if (tracer_ != nullptr) [[unlikely]] {
    tracer_->enter_function(wiring_.id, function, now);
  }
  function_ = function;
  if (function >= function_cycles_.size()) function_cycles_.resize(function + 1);
}

void InOrderCore::enter(const Block* block, Address pc) {
  block_ = block;
  pc_ = pc;
  op_ = nullptr;
}

void InOrderCore::go_to(Address pc) {
  enter(code_->find(pc, wiring_.space, hart_), pc);
  if (block_ != nullptr) switch_function(block_->function, now_);
}

InOrderCore::Stop InOrderCore::run(const Cycle& limit) {
  if (!timed_) return run_untimed(limit);
  const Stop stop = run_timed(limit);
  collect_visits();
  return stop;
}

InOrderCore::Stop InOrderCore::run_timed(const Cycle& limit) {
  while (true) {
    if (op_ == nullptr && block_ != nullptr && now_ >= ordered_until_) run_whole_blocks(limit);
    if (op_ == nullptr) {
      if (now_ >= limit) return Stop::limit;
      if (block_ == nullptr || !fetch_hits(*block_, now_)) return Stop::fetch;
      ++tally_.fetches;
      op_ = block_->first;
    }
    if (const std::optional<Stop> stop = run_single_ops(limit)) return *stop;
    enter(leave(*block_, pc_, now_), pc_);
  }
}

// Stops before a block that it cannot start, or at the first op that may delay the rest.
void InOrderCore::run_whole_blocks(const Cycle& limit) {
  void* const processor = hart_.processor();
  const Block* block = block_;
  const Op* op = nullptr;
  Address pc = pc_;
  Cycle now = now_;
  try {
    while (block != nullptr && now + block->cycles < limit) {
      if (board_.may_delay(block->uses) && board_.delays(*block, now)) break;
      if (!fetch_hits(*block, now)) break;
      const Op* const last = block->last;
      for (op = block->first; op != last; ++op) {
        if (op->size != 0 && !keeps_time(*op, now + op->issue)) break;
        pc = op->execute(processor, op->bits, pc);
      }
      if (op != last) break;
      ++block->visits.whole;
      for (const Op* slow : block->carried) board_.issue(*slow, now + slow->issue);
      now += block->cycles;
      if (is_special(block->exit)) {
        block_ = block, op_ = op, pc_ = pc, now_ = now;
        return;
      }
      block = leave(*block, pc, now);
      op = nullptr;
    }
  } catch (...) {  // NOLINT(bugprone-empty-catch)
    // run_single_ops() meets the same trap, and takes it.
  }
  block_ = block, op_ = op, pc_ = pc, now_ = now;
  if (op == nullptr) return;
  ++tally_.fetches;
  now_ = time_hits(std::span(block->first, op), now, board_, tally_, [](const Op&, Cycle) {});
}

// Empty once the block is done.
std::optional<InOrderCore::Stop> InOrderCore::run_single_ops(const Cycle& limit) {
  const Op* const end = block_->last + (is_special(block_->exit) ? 1 : 0);
  for (; op_ != end; ++op_) {
    const Op& op = *op_;
    if (board_.may_delay(op.uses)) {
      const Scoreboard::Wait wait = board_.wait_for(op.uses, now_);
      if (wait.until >= unknown) return Stop::operand;
      stall(wait.cause, wait.until);
    }
    if (now_ < ordered_until_ && op.size != 0) [[unlikely]] {
      const Scoreboard::Wait wait = order_for(op.reading != 0);
      if (wait.until >= unknown) return op_ == block_->last ? Stop::special : Stop::access;
      stall(wait.cause, wait.until);
    }
    if (now_ >= limit) return Stop::limit;
    if (op_ == block_->last) return op.kind == Kind::vector ? issue_vector(op) : Stop::special;
    if (op.size == 0) {
      board_.issue(op, now_);
    } else if (const std::optional<Stop> stop = start_access(op)) {
      return stop;
    }
    if (!guarded([&] { pc_ = op.execute(hart_.processor(), op.bits, pc_); })) return Stop::trap;
    retire();
  }
  return std::nullopt;
}

// Makes a load or store that stays within a line, hits the TLB and is accepted by the cache.
std::optional<InOrderCore::Stop> InOrderCore::start_access(const Op& op) {
  Address address = address_of(op);
  const bool write = op.reading == 0;
  if ((address & (l1d_.line - 1)) + op.size > l1d_.line) return Stop::access;
  if (!mmu_.data_hits.hit(address, op.reading, now_)) {
    if (!in_order(now_)) return Stop::order;
    if (!mmu_.probe(address, write ? Access::write : Access::read, now_)) return Stop::access;
  }
  if (l1d_.hits.hit(address, op.reading, now_) != nullptr) {
    ++(write ? tally_.writes : tally_.reads);
    board_.issue(op, now_);
    return std::nullopt;
  }
  if (!in_order(now_)) return Stop::order;
  const Cache::Outcome outcome = l1d_.access(address, write, now_);
  if (outcome.refusal != Cache::Refusal::none) return Stop::access;
  ++data_tlb_hits_;
  load_arrives(op, outcome.cycle);
  return std::nullopt;
}

// One cycle an instruction. Only remote results are waited for.
InOrderCore::Stop InOrderCore::run_untimed(const Cycle& limit) {
  void* const processor = hart_.processor();
  const Block* block = block_;
  if (block == nullptr) return Stop::fetch;
  const Op* first = op_ != nullptr ? op_ : block->first;
  const Op* op = first;
  Address pc = pc_;
  Cycle now = now_;
  Stop stop = Stop::limit;
  try {
    while (true) {
      const Op* last = block->last;
      if (board_.may_delay(block->uses) || is_special(block->exit)) [[unlikely]] {
        const Op* const end = block->ops.data() + block->ops.size();
        if (block->exit == Kind::vector) last = end;
        const Op* waiting = std::find_if(op, end, [&](const Op& candidate) {
          return board_.wait_for(candidate.uses, now).until >= unknown;
        });
        stop = waiting != end ? Stop::operand : last != end ? Stop::special : Stop::limit;
        last = std::min(last, waiting);
      }
      for (; op != last; ++op) pc = op->execute(processor, op->bits, pc);
      if (stop != Stop::limit) break;
      now += op - first;
      block = successor(*block, pc != block->end && block->exit == Kind::branch, pc, now);
      first = op = nullptr;
      if (block == nullptr || now >= limit) break;
      first = op = block->first;
    }
  } catch (...) {
    trap_ = isa::Hart::current_trap();
    stop = Stop::trap;
  }
  now += op - first;
  tally_.instructions += now - now_;
  block_ = block, op_ = op, pc_ = pc, now_ = now;
  return stop;
}

}  // namespace farside
