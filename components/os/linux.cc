#include "components/os/linux.h"

#include <algorithm>

#include "components/base/text.h"
#include "components/os/crash/report.h"
#include "components/os/layout.h"
#include "components/os/signal_frame.h"
#include "isa/assembly.h"
#include "isa/registers.h"

namespace farside {
namespace {

// An access that its area allows fails only where the area's file has ended.
bool is_past_file(const isa::Trap& trap, const Area* area) {
  return area != nullptr && (area->permissions & sv39::permission_for(trap.access)) != 0;
}

SignalInfo signal_for(const isa::Trap& trap, const Area* area, Address pc) {
  switch (trap.cause) {
    case isa::Trap::Cause::illegal:
      return {.number = SIGILL, .code = ILL_ILLOPC, .subject = pc};
    case isa::Trap::Cause::breakpoint:
      return {.number = SIGTRAP, .code = TRAP_BRKPT, .subject = pc};
    case isa::Trap::Cause::misaligned:
      return {.number = SIGBUS, .code = BUS_ADRALN, .subject = trap.value};
    default:
      if (is_past_file(trap, area))
        return {.number = SIGBUS, .code = BUS_ADRERR, .subject = trap.value};
      return {.number = SIGSEGV,
              .code = area != nullptr ? SEGV_ACCERR : SEGV_MAPERR,
              .subject = trap.value};
  }
}

std::string describe(const isa::Trap& trap, const Area* area) {
  switch (trap.cause) {
    case isa::Trap::Cause::illegal:
      return "illegal instruction " + hex(trap.value);
    case isa::Trap::Cause::breakpoint:
      return "breakpoint (ebreak)";
    case isa::Trap::Cause::misaligned:
      return "atomic access to the misaligned address " + hex(trap.value);
    default:
      break;
  }
  const char* verb = trap.access == Access::read    ? "load from"
                     : trap.access == Access::write ? "store to"
                                                    : "jump to";
  if (is_past_file(trap, area))
    return concat("bus error: ", verb, " ", hex(trap.value), ", past the end of a mapped file");
  return concat("segmentation fault: ", verb, area != nullptr ? " the protected" : " the unmapped",
                " address ", hex(trap.value));
}

// Says so if an access fell just below a stack.
std::string overflow_hint(const Process& process, const isa::Trap& trap, Address sp) {
  constexpr Bytes reach = 1 << 20;
  if (trap.cause != isa::Trap::Cause::access || trap.access == Access::execute ||
      trap.value + page_size - sp > reach ||
      process.memory.areas().allowed(sp - 1, 1, Access::write) != 0) {
    return "";
  }
  return sp > layout::mmap_top ? "; the stack has overflowed (see os.stack)"
                               : "; the thread's stack has overflowed";
}

// Names an illegal instruction, and the extension that the core lacks for it.
std::string extension_hint(const Process& process, const isa::Trap& trap, CoreId core) {
  if (trap.cause != isa::Trap::Cause::illegal) return "";
  const auto bits = static_cast<std::uint32_t>(trap.value);
  const isa::xbgas::Dialect dialect = process.params.dialect;
  const std::string assembly = isa::assembly_of(bits, dialect, process.scheduler.hart(core));
  const std::string name = assembly == "unknown" ? "" : concat(" (", assembly, ")");
  const std::string other =
      isa::xbgas::find(bits, dialect) == nullptr ? isa::other_extensions_with(bits) : "";
  if (!other.empty())
    return concat(name, "; it needs ", other, ", which no core can have; build for rv64gcv");
  const std::vector<isa::Extensions>& isas = process.params.cores.isas;
  const isa::Extensions needs = isa::needed_by(bits, dialect);
  if (isa::includes(isas[core], needs)) {
    const std::string& beyond = process.program->built_for.beyond;
    return beyond.empty() ? name
                          : concat(name, "; the program was built for ", beyond,
                                   ", which no core can have; build for rv64gcv");
  }
  const auto able =
      std::ranges::find_if(isas, [&](isa::Extensions set) { return isa::includes(set, needs); });
  return concat(name, "; it needs ", isa::names_of(needs), ", which ",
                able == isas.end() ? "no core has (see core.isa and migration.mode)"
                                   : concat("core ", able - isas.begin(), " has and core ", core,
                                            " lacks (see sched_setaffinity and migration.mode)"));
}

// Steps over the store, and begins or ends the region "marked".
void pass_marker(Process& process, isa::Hart& hart) {
  std::byte first{};
  process.space.read(hart.pc, {&first, 1}, Access::execute);
  hart.pc += (std::to_integer<unsigned>(first) & 3) == 3 ? 4 : 2;
  if (!process.regions.end("marked").empty()) process.regions.begin("marked");
}

}  // namespace

Linux::Linux(const ProcessParams& params, const NodeContext& node, AddressSpace& space, Nlb& nlb,
             RegionHooks regions)
    : process_(params, node, space, nlb, std::move(regions)), first_context_(exec(process_)) {}

void Linux::for_each_core(void (Core::*action)()) {
  for (CoreId core = 0; core < process_.scheduler.core_count(); ++core)
    (process_.scheduler.core(core).*action)();
}

void Linux::start() {
  Scheduler& scheduler = process_.scheduler;
  process_.memory.set_hooks({
      .code_changed = [this] { for_each_core(&Core::forget_code); },
      // Each other running core takes an interrupt, assumed to be as long as the shortest call.
      .shot_down =
          [this, &scheduler] {
            for (CoreId core = 0; core < scheduler.core_count(); ++core) {
              if (core != acting_core_ && scheduler.is_busy(core))
                scheduler.core(core).steal(process_.params.costs.system_call);
            }
          },
  });
  const bool changes_own_code =
      std::ranges::any_of(process_.memory.areas().all(), [](const auto& entry) {
        return (entry.second.permissions & sv39::writable) != 0 &&
               (entry.second.permissions & sv39::executable) != 0;
      });
  if (changes_own_code) for_each_core(&Core::forget_code);
  Thread& first = scheduler.create(first_context_, ~std::uint64_t{0});
  std::filesystem::path(process_.params.program)
      .filename()
      .string()
      .copy(first.name.data(), first.name.size() - 1);
}

template <class Work>
void Linux::serve(CoreId core, Bill& bill, Work work) {
  if (process_.exit_code) return;  // Another core ended the process just now.
  Call call(process_, *process_.scheduler.on_core(core), core, bill);
  acting_core_ = core;
  const std::uint64_t faults = process_.stats.page_faults.value();
  try {
    work(call);
    call.thread.usage.faults += process_.stats.page_faults.value() - faults;
  } catch (const OutOfMemory&) {
    out_of_memory({});
  } catch (const Fatal& error) {
    process_.fail(core, error.cause);
  }
  acting_core_ = 0;
}

// On its way back to the program, a thread finishes the call that it blocked in and takes its
// signals.
Turn Linux::schedule(CoreId core, Bill& bill) {
  for (bool switched = false;;) {
    Turn turn = process_.scheduler.schedule(core, bill);
    switched = turn.switched = turn.switched || switched;
    if (turn.kind != Turn::Kind::run || process_.scheduler.is_hidden(core)) return turn;
    Thread& thread = *process_.scheduler.on_core(core);
    if (thread.errand) {
      // It starts once the switch has been paid for, and ends as any entry to the kernel does.
      if (!switched) std::exchange(thread.errand, nullptr)(core, bill);
      process_.scheduler.core(core).interrupt();
      return turn;
    }
    serve(core, bill, [](Call& call) {
      if (call.thread.wait) resume(call);
      if (!call.thread.wait) deliver_signals(call);
    });
    if (thread.state == Thread::State::runnable) return turn;
  }
}

void Linux::system_call(CoreId core, Bill& bill) { serve(core, bill, dispatch); }

void Linux::trap(CoreId core, const isa::Trap& trap, Bill& bill) {
  serve(core, bill, [&](Call& call) {
    if (is_engine_instruction(trap)) return execute_engine_instruction(call, trap);
    if (layout::is_spike_marker(trap)) return pass_marker(process_, process_.scheduler.hart(core));
    const Area* area = process_.memory.areas().find(trap.value);
    const SignalInfo info = signal_for(trap, area, process_.scheduler.hart(core).pc);
    const bool handled = process_.signals.action(info.number).handler > SignalAction::ignore &&
                         (call.thread.signals.blocked & signal_bit(info.number)) == 0;
    if (!handled || !enter_handler(call, info))
      process_.fail(
          core,
          describe(trap, area) + extension_hint(process_, trap, core) +
              overflow_hint(process_, trap, process_.scheduler.hart(core).x[isa::reg::sp]),
          info.subject);
  });
}

void Linux::wait_for_store(CoreId core) {
  if (!process_.exit_code)
    process_.scheduler.block(*process_.scheduler.on_core(core), Thread::State::store);
}

bool Linux::page_fault(Address address, Access access, Bill& bill) {
  const bool by_core = bill.origin.kind == Origin::Kind::core;
  acting_core_ = by_core ? bill.origin.core : 0;
  const std::uint64_t faults = process_.stats.page_faults.value();
  bool resolved = false;
  try {
    if (page_of(address) == layout::exit_request) process_.global_exit.request(bill);
    resolved = process_.memory.fault(address, access, bill);
    if (Thread* thread = process_.scheduler.on_core(acting_core_); by_core && thread != nullptr)
      thread->usage.faults += process_.stats.page_faults.value() - faults;
  } catch (const OutOfMemory&) {
    out_of_memory(address);
  } catch (const Fatal& error) {
    process_.fail(acting_core_, error.cause, address);
  }
  acting_core_ = 0;
  return resolved;
}

void Linux::out_of_memory(std::optional<Address> address) {
  process_.fail(
      acting_core_,
      concat("out of memory", address ? " on touching " + hex(*address) : "", ": all ",
             format_quantity(Quantity::size, process_.params.paging.memory),
             process_.space.engine != nullptr ? " are in use or in alloc.pool" : " are in use",
             "; raise memory.size"),
      address);
}

void Linux::remote_fault(const RemoteFault& fault) {
  Finding finding =
      process_.finding_at(fault.pc, fault.cause + " " + hex(fault.address), fault.address);
  finding.cycle = fault.issued;
  finding.detail = history_of(process_, fault);
  process_.fail(finding);
}

std::vector<Finding> Linux::threads() {
  std::vector<Finding> findings;
  for (const Thread* live : process_.scheduler.live()) {
    const Thread& thread = *live;
    const ThreadId id = thread.id;
    const Context context = process_.scheduler.context_of(thread);
    std::optional<Address> address;
    std::string doing = thread.state == Thread::State::sleep ? "sleeps"
                        : thread.state == Thread::State::file
                            ? "waits on a pipe or a file lock, or in poll"
                        : thread.state == Thread::State::signal ? "waits for a signal"
                                                                : "is running";
    if (thread.arrival_cost) {
      doing = "is on its way to another core";
    } else if (thread.state == Thread::State::futex) {
      address = thread.futex;
      doing = "waits on the futex at " + hex(thread.futex);
    } else if (thread.state == Thread::State::store) {
      address = process_.space.reservation(thread_reserver(id));
      doing = "waits for a store to " + hex(address.value_or(0));
    }
    Finding finding = process_.finding_at(context.pc, concat("thread ", id, " ", doing), address);
    finding.cycle = process_.scheduler.core(thread.core.value_or(0)).cycle();
    finding.detail = backtrace_of(process_, context);
    findings.push_back(finding);
  }
  return findings;
}

}  // namespace farside
