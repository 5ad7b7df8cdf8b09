// A single-issue, in-order core. Spike executes each instruction; this decides when.
//
// It works at three speeds, which give the same cycles:
//   whole blocks   whose timing was worked out at decoding, while everything hits (pipeline.cc);
//   single ops     against the scoreboard, around misses and batch limits (pipeline.cc);
//   coroutines     for whatever may have to wait: walks and full buffers (memory_path.cc), and
//                  atomics, fences and xBGAS instructions (special_ops.cc).
// A vector instruction is a single op, and needs a coroutine only to wait (vector_ops.cc).
// in_order_core.cc ties them to the timeline and the kernel.
//
// Only an access that hits both inline look-ups runs ahead of the node's other cores. Any other
// first reaches its cycle on the timeline. While fast-forwarding, no access waits for that, and a
// load that misses the L1 takes a hit's time.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "components/base/wiring.h"
#include "components/core/branch_predictor.h"
#include "components/core/code_cache.h"
#include "components/core/scoreboard.h"
#include "components/xbgas/dialect.h"

namespace farside {

class InOrderCore final : public Core,
                          private Requester,
                          private Arbiter::Client,
                          private VectorUnit::Client {
 public:
  // Latencies run from issue to the first dependent issue. Those not assumed are CVA6's.
  struct Settings : Params {
    TimingMode mode = nested<TimingMode>();
    isa::xbgas::Dialect dialect = nested<DialectChoice>().value;
    Cycle multiply =
        cycles("core.latency.multiply", "2", {1, 1000}, "Integer multiply, pipelined", if_timed);
    Cycle divide = cycles(
        "core.latency.divide", "32", {1, 1000},
        "Integer divide, on the one divider (an assumption: half CVA6's worst case)", if_timed);
    Cycle floating = cycles("core.latency.float", "4", {1, 1000},
                            "Floating-point arithmetic, pipelined", if_timed);
    Cycle floating_divide =
        cycles("core.latency.float_divide", "22", {1, 1000},
               "Floating-point divide and square root, on the same divider", if_timed);
    bool blocking_loads =
        flag("core.blocking_loads", "No load starts while an earlier one misses, as in CVA6's L1",
             if_timed);
    bool writes_await_commit =
        flag("core.writes_await_commit",
             "A register is written again only a cycle after its last value is ready, as in CVA6",
             if_timed);
    PredictorParams predictor = nested<PredictorParams>();
  };

  static std::vector<Statistic> statistics() {
    return declarations_of(CoreStats{{"core"}}, FunctionStats{{"function"}});
  }

  InOrderCore(const Settings& settings, const CoreWiring& wiring);

  void start() override;
  void interrupt() override;
  void steal(Cycle cycles) override;
  void forget_code() override;
  void begin_timing() override { fast_forward_ = false; }
  void settle(Cycle cycle) override;
  Cycle cycle() const override { return now_; }
  std::uint64_t instructions() const override {
    return stats_.instructions.value() + tally_.instructions;
  }

 private:
  // Why the pipeline handed back to the coroutines.
  enum class Stop : std::uint8_t { limit, order, fetch, operand, access, special, vector, trap };

  class VectorRequester;

  struct MissListener final : MemoryClient {
    MissListener(InOrderCore& owner, Cache& source) : core(owner), cache(source) {
      cache.report_to(*this);
    }
    void completed(std::uint32_t token, Cycle cycle) override;
    InOrderCore& core;
    Cache& cache;
  };

  // pipeline.cc
  Stop run(const Cycle& limit);
  Stop run_timed(const Cycle& limit);
  Stop run_untimed(const Cycle& limit);
  void run_whole_blocks(const Cycle& limit);
  std::optional<Stop> run_single_ops(const Cycle& limit);
  bool fetch_hits(const Block& block, Cycle now);
  bool first_fetch_hits(const Block& block, Cycle now);
  void collect_visits();
  bool keeps_time(const Op& op, Cycle now);
  bool keeps_time_slowly(const Op& op, Cycle now);
  bool translate_quickly(Address& address, const Op& op, Cycle now);
  std::optional<Stop> start_access(const Op& op);
  bool in_order(Cycle now) { return fast_forward_ || timeline_.reach(now); }
  const Block* leave(const Block& block, Address next_pc, Cycle& now);
  void predicted(bool wrongly, Cycle& now);
  const Block* successor(const Block& block, bool taken, Address next_pc, Cycle now);
  void enter(const Block* block, Address pc);
  void switch_function(std::uint32_t function, Cycle now);

  // in_order_core.cc
  Task<> live();
  Task<> take_turn();
  Task<> enter_kernel();
  Task<> take_trap(isa::Trap trap);
  Task<> pay(const Bill& bill);
  Task<> sleep(Stall cause);
  void take_interrupt(Cycle cycles);
  void go_to(Address pc);
  void stall(Stall cause, Cycle until) {
    if (until <= now_) return;
    if (tracer_ != nullptr) [[unlikely]] {
      trace_stall(cause, until);
    }
    stats_.stalls[static_cast<std::size_t>(cause)] += until - now_;
    now_ = until;
  }
  void retire() {
    ++tally_.instructions;
    ++now_;
  }
  void remote_progress(unsigned ready) override;

  // trace.cc
  Stop run_traced(const Cycle& limit);
  void trace_step();
  void trace_stall(Stall cause, Cycle until);

  // memory_path.cc
  Task<> fetch();
  Task<> load_or_store();
  Task<std::optional<Cycle>> access(Address address, Bytes size, Access kind);
  Task<Cycle> touch(Cache& cache, Address physical, bool write, std::optional<Stall> cause,
                    bool whole_line = false);
  Task<> await_line(Cache& cache, Cycle arrives, Stall cause);
  Cycle now() const override { return now_; }
  Task<> wait_for_tlb(Cycle cycles) override;
  Task<> read_table(Address physical) override;
  Task<bool> resolve_fault(Address address, Access access) override;

  // special_ops.cc. Each returns false after leaving a trap in `trap_`.
  Task<> run_special();
  Task<bool> run_atomic(const Op& op);
  Task<bool> run_xbgas(const Op& op, isa::xbgas::Operation operation);
  Task<> drain();
  std::uint64_t read_counter(const Op& op) const;

  // vector_ops.cc
  std::optional<Stop> issue_vector(const Op& op);
  Task<> resume_vector();
  Task<> follow(VectorUnit::Step step, Stall cause = Stall::vector);
  Task<> await_vector_unit(Stall cause = Stall::vector);
  Task<> move_vector_state(Bill::VectorState state);
  void vector_progress(Cycle cycle) override;
  Scoreboard::Wait order_for(bool reading) const;
  Task<> await_order(bool reading);
  void refresh_order() {
    ordered_until_ = std::max(vector_.scalar_access_from[0], load_port_free_);
  }
  void load_arrives(const Op& op, Cycle arrives) {
    board_.load(op.destination, arrives, now_ + op.latency);
    if (!settings_.blocking_loads || op.reading == 0) return;
    load_port_free_ = arrives;
    refresh_order();
  }

  // Runs Spike. False if it trapped.
  template <class Call>
  bool guarded(Call call) {
    try {
      call();
      return true;
    } catch (...) {
      trap_ = isa::Hart::current_trap();
      return false;
    }
  }
  bool execute(const Op& op) {
    return guarded([&] { op.execute(hart_.processor(), op.bits, pc_); });
  }
  Address address_of(const Op& op) const { return hart_.x[op.base] + op.offset; }

  Cycle now_ = 0;  // When the next instruction could issue.
  Address pc_ = 0;
  const Block* block_ = nullptr;  // Null if the code at pc_ could not be read.
  const Op* op_ = nullptr;        // The next op, or null before the block is fetched.
  std::uint32_t function_ = 0;
  bool timed_;
  bool fast_forward_;
  bool interrupted_ = true;
  Cycle ordered_until_ = 0;          // From then on, no scalar access has to wait its turn.
  Tally tally_;                      // Not yet added to the statistics.
  std::uint64_t data_tlb_hits_ = 0;  // Besides those that `tally_` implies.
  isa::Hart& hart_;
  Mmu& mmu_;
  Cache& l1i_;
  Cache& l1d_;
  BranchPredictor predictor_;
  Scoreboard board_;
  std::vector<const Block*> visited_;  // In this batch.
  CoreStats stats_;

  Settings settings_;
  CoreWiring wiring_;
  Tracer* const tracer_ = wiring_.node.tracer;
  Timeline& timeline_;
  std::shared_ptr<CodeCache> code_;
  bool code_is_private_ = false;
  bool code_is_stale_ = false;
  Reserver thread_ = nobody;
  isa::Trap trap_{};
  VectorUnit& vector_;
  VectorUnit::Step vector_step_{};
  Cycle load_port_free_ = 0;
  Cycle stolen_ = 0;
  Wakeup wakeup_;
  std::optional<Stall> asleep_;
  const Cache* awaited_cache_ = nullptr;
  Cycle awaited_ = 0;
  MissListener fetch_listener_{*this, l1i_};
  MissListener data_listener_{*this, l1d_};
  std::vector<Cycle> function_cycles_;
  std::vector<std::uint32_t> functions_run_;  // Those whose cycles there are not 0.
  Cycle function_since_ = 0;
  FunctionStats function_stats_{{"function"}};
  struct {
    Address pc = 0;
    Cycle cycle = 0;
    std::uint64_t instructions = 0;
  } traced_;  // How things stood at the last trace_step().
  Task<> life_;
};

}  // namespace farside
