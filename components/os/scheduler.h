// Threads on cores: one first-come run queue, with affinity and pre-emption after a time slice.
//
// The timer runs only while a thread is queued. A thread that blocks stays in its hart until
// another needs the core. One asleep in wrs.nto gives up its core at once if another thread wants
// it. The tick, if there is one, interrupts only busy cores and pre-empts nothing.
//
// A hidden core takes no thread from the queue, and no tick. The migration firmware fills it.
#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "components/base/core_set.h"
#include "components/base/wiring.h"
#include "components/os/os_stats.h"
#include "components/os/save_areas.h"

namespace farside {

class Scheduler {
 public:
  static constexpr ThreadId first_thread = 1000;  // Also the process's id.

  // Throws InputError.
  Scheduler(const NodeContext& node, AddressSpace& space, VirtualMemory& memory, Cycle time_slice,
            const CoreSet& cores, const KernelCosts& costs, OsStats& stats);

  void add_core(Core& core, isa::Hart& hart, const Arbiter& arbiter) {
    cores_.push_back({&core, &hart, &arbiter, core_set_.isas[cores_.size()]});
  }
  CoreId core_count() const { return static_cast<CoreId>(cores_.size()); }
  bool is_hidden(CoreId id) const { return id >= core_set_.visible(); }
  // One bit for each core that is not hidden.
  std::uint64_t visible_cores() const { return ~std::uint64_t{0} >> (64 - core_set_.visible()); }
  Core& core(CoreId id) const { return *cores_[id].core; }
  isa::Hart& hart(CoreId id) const { return *cores_[id].hart; }

  // The threads that have not exited, oldest first.
  std::vector<Thread*> live();
  Thread* find(ThreadId id);
  Thread* on_core(CoreId core) const { return cores_[core].thread; }
  // The thread's registers, wherever they are now.
  Context context_of(const Thread& thread) const;
  // Cycles spent on a core by one thread, or by all so far: in the program, wrs.nto included, or in
  // the kernel.
  Cycle cpu_time(const Thread& thread) const;
  Cycle cpu_time() const;
  // The switches of all threads so far.
  const Usage& usage() const { return usage_; }

  Thread& create(const Context& context, std::uint64_t affinity);
  void block(Thread& thread, Thread::State reason, Cycle deadline = never);
  void wake(Thread& thread);
  void exit(Thread& thread);
  // Forgets every thread, without touching the cores.
  void clear() { std::exchange(threads_, {}); }
  // Lets a queued thread have this core.
  void yield(CoreId core) { cores_[core].preempted = true; }
  // Makes the thread's core notice a change, such as a signal.
  void interrupt(const Thread& thread) const;
  void affinity_changed(const Thread& thread) {
    interrupt(thread);
    find_cores_for_queue();
  }

  // Puts the present midway between two ticks.
  void centre_ticks();

  Turn schedule(CoreId id, Bill& bill);
  // Takes the core's thread off it. The thread counts as runnable, but is in no queue until wake().
  // The core pays `idle_cost` if it then finds nothing to run.
  Thread& lend(CoreId core, Cycle idle_cost, Bill& bill);
  void place(Thread& thread, CoreId core, Bill& bill);

  std::size_t live_threads() const { return live_; }
  bool is_busy(CoreId core) const { return cores_[core].busy(); }
  unsigned busy_cores() const;
  // No thread can run again unless another node stores to this one.
  bool all_blocked() const {
    return runnable_ == 0 && timed_waits_ == 0 &&
           (cpu_timers_ == 0 || std::ranges::none_of(cores_, &Slot::waits));
  }
  // Counts timers that are set to send a signal.
  void expect_wakeups(int change, bool on_cpu_time = false) {
    (on_cpu_time ? cpu_timers_ : timed_waits_) += change;
  }

 private:
  struct Slot {
    Core* core;
    isa::Hart* hart;
    const Arbiter* arbiter;
    isa::Extensions extensions;
    Thread* thread = nullptr;
    Thread* leaving = nullptr;  // Pushed away by its affinity, and still being saved.
    Cycle idle_cost = 0;
    Cycle slice_ends = 0;
    Cycle running_since = never;
    Cycle next_tick = 0;  // In the past if none is set.
    bool ticked = false;
    bool timer_set = false;
    bool preempted = false;
    bool summoned = false;  // Interrupted while idle, and yet to ask for a thread.
    bool slept = false;     // Its thread has been blocked in the kernel since it last ran.

    bool busy() const { return thread != nullptr && thread->state == Thread::State::runnable; }
    bool waits() const { return thread != nullptr && thread->state == Thread::State::store; }
  };

  bool may_run(const Thread& thread, CoreId core) const {
    return ((thread.affinity & visible_cores()) >> core & 1) != 0;
  }
  bool is_misplaced(CoreId core) const {
    return !is_hidden(core) && on_core(core) != nullptr && !may_run(*on_core(core), core);
  }
  bool must_drain(CoreId core) const;
  Turn push_away(CoreId core, Bill& bill);
  void set_state(Thread& thread, Thread::State state, Cycle deadline);
  Cycle unrecorded_time(const Slot& slot) const;
  void record_time(Slot& slot);
  void load(Thread& thread, CoreId core, Bill& bill);
  void unload(Slot& slot, Bill& bill);
  void evict(Slot& slot, Bill& bill);
  void serve_tick(CoreId id, Bill& bill);
  void set_tick(CoreId id);
  void tick(std::uint64_t core);
  void find_cores_for_queue();
  void slice_ended(std::uint64_t core);
  void watch_deadline(Thread& thread);
  void timed_out(std::uint64_t thread);

  Timeline& timeline_;
  AddressSpace& space_;
  Cycle time_slice_;
  const CoreSet& core_set_;
  const KernelCosts& costs_;
  Cycle tick_period_;
  Cycle tick_phase_ = 0;
  SaveAreas save_areas_;
  OsStats& stats_;
  std::vector<Slot> cores_;
  std::map<ThreadId, Thread> threads_;
  std::deque<Thread*> queue_;
  ThreadId next_id_ = first_thread;
  std::size_t live_ = 0, runnable_ = 0, timed_waits_ = 0, cpu_timers_ = 0;
  Cycle cpu_time_ = 0;
  Usage usage_;
  bool started_ = false;
};

}  // namespace farside
