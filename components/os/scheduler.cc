#include "components/os/scheduler.h"

#include <algorithm>

#include "components/base/text.h"

namespace farside {

using State = Thread::State;

Scheduler::Scheduler(const NodeContext& node, AddressSpace& space, VirtualMemory& memory,
                     Cycle time_slice, const CoreSet& cores, const KernelCosts& costs,
                     OsStats& stats)
    : timeline_(node.timeline),
      space_(space),
      time_slice_(time_slice),
      core_set_(cores),
      costs_(costs),
      tick_period_(node.clock.cycle_at(costs.tick_period)),
      save_areas_(memory),
      stats_(stats) {
  if (tick_period_ != 0 && tick_period_ < 2 * costs.tick) {
    throw InputError("os.tick is ", tick_period_, " cycles, of which os.cost.tick (", costs.tick,
                     ") would take over half; lengthen the one or lower the other");
  }
  space.on_broken_reservation([this](Reserver reserver) {
    const auto id = static_cast<std::uint64_t>(reserver);
    Thread* thread = id < next_id_ ? find(static_cast<ThreadId>(id)) : nullptr;
    if (thread != nullptr && thread->state == State::store) wake(*thread);
  });
}

Thread* Scheduler::find(ThreadId id) {
  const auto found = threads_.find(id);
  return found == threads_.end() || found->second.state == State::exited ? nullptr : &found->second;
}

Context Scheduler::context_of(const Thread& thread) const {
  Context context = thread.context;
  if (thread.core) context.save(hart(*thread.core));
  return context;
}

std::vector<Thread*> Scheduler::live() {
  std::vector<Thread*> all;
  for (auto& [id, thread] : threads_) {
    if (thread.state != State::exited) all.push_back(&thread);
  }
  return all;
}

Cycle Scheduler::unrecorded_time(const Slot& slot) const {
  return timeline_.now() - std::min(timeline_.now(), slot.running_since);
}

void Scheduler::record_time(Slot& slot) {
  if (slot.thread != nullptr) slot.thread->cpu_time += unrecorded_time(slot);
  cpu_time_ += unrecorded_time(slot);
  slot.running_since = never;
}

Cycle Scheduler::cpu_time(const Thread& thread) const {
  return thread.cpu_time + (thread.core ? unrecorded_time(cores_[*thread.core]) : 0);
}

Cycle Scheduler::cpu_time() const {
  Cycle total = cpu_time_;
  for (const Slot& slot : cores_) total += unrecorded_time(slot);
  return total;
}

unsigned Scheduler::busy_cores() const {
  return static_cast<unsigned>(std::ranges::count_if(cores_, &Slot::busy));
}

Thread& Scheduler::create(const Context& context, std::uint64_t affinity) {
  const ThreadId id = next_id_++;
  Thread& thread =
      threads_[id] = {.id = id, .state = State::sleep, .context = context, .affinity = affinity};
  ++live_;
  wake(thread);
  return thread;
}

void Scheduler::set_state(Thread& thread, State state, Cycle deadline) {
  runnable_ += (state == State::runnable ? 1 : 0) - (thread.state == State::runnable ? 1 : 0);
  timed_waits_ += (deadline != never ? 1 : 0) - (thread.deadline != never ? 1 : 0);
  thread.state = state;
  thread.deadline = deadline;
}

void Scheduler::block(Thread& thread, State reason, Cycle deadline) {
  set_state(thread, reason, std::max(deadline, timeline_.now()));
  watch_deadline(thread);
  if (reason == State::store) return;
  ++thread.usage.waits;
  ++usage_.waits;
}

// Events cannot be withdrawn, so waits that end early share one, or they would pile up.
void Scheduler::watch_deadline(Thread& thread) {
  if (thread.deadline >= thread.next_check) return;
  thread.next_check = thread.deadline;
  timeline_.at<&Scheduler::timed_out>(thread.deadline, Unit::os, this, thread.id);
}

void Scheduler::timed_out(std::uint64_t id) {
  Thread* thread = find(static_cast<ThreadId>(id));
  if (thread == nullptr || thread->next_check != timeline_.now()) return;
  thread->next_check = never;
  if (thread->deadline == timeline_.now()) return wake(*thread);
  watch_deadline(*thread);
}

void Scheduler::wake(Thread& thread) {
  set_state(thread, State::runnable, never);
  if (thread.core) return interrupt(thread);
  queue_.push_back(&thread);
  find_cores_for_queue();
}

void Scheduler::exit(Thread& thread) {
  set_state(thread, State::exited, never);
  --live_;
  space_.release(thread_reserver(thread.id), 0);
  std::erase(queue_, &thread);
  interrupt(thread);
}

void Scheduler::interrupt(const Thread& thread) const {
  if (thread.core) core(*thread.core).interrupt();
}

void Scheduler::load(Thread& thread, CoreId core, Bill& bill) {
  Slot& slot = cores_[core];
  slot.thread = &thread;
  thread.core = core;
  thread.context.restore(*slot.hart);
  save_areas_.move_vectors(thread, slot.extensions, false, bill);
  if (const std::optional<Cycle> cost = std::exchange(thread.arrival_cost, std::nullopt)) {
    bill.cycles += *cost;
    bill.displaces = true;
    save_areas_.move_registers(thread, slot.extensions, false, bill);
  }
}

void Scheduler::unload(Slot& slot, Bill& bill) {
  Thread& thread = *std::exchange(slot.thread, nullptr);
  thread.context.save(*slot.hart);
  save_areas_.move_vectors(thread, slot.extensions, true, bill);
  thread.core.reset();
  if (thread.state != State::store) space_.release(thread_reserver(thread.id), 0);
}

void Scheduler::evict(Slot& slot, Bill& bill) {
  Thread* thread = slot.thread;
  if (thread == nullptr) return;
  if (thread->state == State::exited) {
    slot.thread = nullptr;
    save_areas_.release(*thread);
    threads_.erase(thread->id);
    return;
  }
  unload(slot, bill);
  if (thread->state != State::runnable) return;
  queue_.push_back(thread);
  ++thread->usage.preemptions;
  ++usage_.preemptions;
}

Turn Scheduler::schedule(CoreId id, Bill& bill) {
  Slot& slot = cores_[id];
  if (must_drain(id)) {
    bill.drains = true;
    slot.core->interrupt();
    return {Turn::Kind::idle};
  }
  slot.summoned = false;
  record_time(slot);
  if (Thread* left = std::exchange(slot.leaving, nullptr); left && left->state != State::exited)
    wake(*left);
  if (slot.busy() && is_misplaced(id)) return push_away(id, bill);
  const bool preempted = std::exchange(slot.preempted, false);
  if (slot.thread != nullptr && (slot.thread->state == State::exited || is_misplaced(id)))
    evict(slot, bill);

  bool switched = false;
  if (!slot.busy() || preempted) {
    const auto next =
        std::ranges::find_if(queue_, [&](const Thread* thread) { return may_run(*thread, id); });
    if (next != queue_.end()) {
      Thread* thread = *next;
      queue_.erase(next);
      evict(slot, bill);
      load(*thread, id, bill);
      switched = true;
    }
  }
  const bool resumed =
      slot.busy() && !is_hidden(id) && (std::exchange(slot.slept, false) || switched);
  if (resumed && std::exchange(started_, true)) {
    ++stats_.context_switches;
    bill.cycles += costs_.context_switch;
  }
  if (const Cycle cost = std::exchange(slot.idle_cost, 0); !slot.busy()) bill.cycles += cost;
  if (resumed || preempted) slot.slice_ends = timeline_.now() + bill.cycles + time_slice_;
  find_cores_for_queue();
  if (tick_period_ != 0 && !is_hidden(id)) serve_tick(id, bill);

  slot.running_since = slot.busy() || slot.waits() ? timeline_.now() : never;
  if (slot.busy()) return {Turn::Kind::run, thread_reserver(slot.thread->id), switched};
  if (slot.waits()) return {Turn::Kind::wait, thread_reserver(slot.thread->id)};
  slot.slept = true;
  return {Turn::Kind::idle};
}

// Charges a tick that has come, and sets the next.
void Scheduler::serve_tick(CoreId id, Bill& bill) {
  Slot& slot = cores_[id];
  if (std::exchange(slot.ticked, false)) {
    ++stats_.ticks;
    bill.cycles += costs_.tick;
    bill.displaces = true;
  }
  if (slot.busy() && slot.next_tick <= timeline_.now()) set_tick(id);
}

void Scheduler::set_tick(CoreId id) {
  const Cycle now = timeline_.now();
  const Cycle since_last = (now + tick_period_ - tick_phase_) % tick_period_;
  cores_[id].next_tick = now - since_last + tick_period_;
  timeline_.at<&Scheduler::tick>(cores_[id].next_tick, Unit::os, this, id);
}

void Scheduler::centre_ticks() {
  if (tick_period_ == 0) return;
  tick_phase_ = (timeline_.now() + tick_period_ / 2) % tick_period_;
  for (CoreId id = 0; id < core_set_.visible(); ++id) set_tick(id);
}

void Scheduler::tick(std::uint64_t core) {
  Slot& slot = cores_[core];
  if (!slot.busy() || slot.next_tick != timeline_.now()) return;
  slot.ticked = true;
  slot.core->interrupt();
}

// Summons each free core that a queued thread may use, and starts the timer on each busy one.
// A core that finds its thread taken goes back to sleep at no cost.
void Scheduler::find_cores_for_queue() {
  std::uint64_t wanted = 0;
  for (const Thread* thread : queue_) {
    wanted |= thread->affinity;
    if (wanted == ~std::uint64_t{0}) break;
  }
  for (CoreId id = 0; id < core_set_.visible(); ++id) {
    Slot& slot = cores_[id];
    if ((wanted >> id & 1) == 0) continue;
    if (!slot.busy()) {
      if (!std::exchange(slot.summoned, true)) slot.core->interrupt();
    } else if (!std::exchange(slot.timer_set, true)) {
      timeline_.at<&Scheduler::slice_ended>(std::max(slot.slice_ends, timeline_.now() + 1),
                                            Unit::os, this, id);
    }
  }
}

void Scheduler::slice_ended(std::uint64_t core) {
  Slot& slot = cores_[core];
  slot.timer_set = false;
  if (timeline_.now() < slot.slice_ends) return find_cores_for_queue();
  slot.preempted = true;
  slot.core->interrupt();
}

}  // namespace farside
