#include "components/os/signal_frame.h"

#include "components/base/text.h"
#include "components/os/vdso/vdso.h"
#include "isa/registers.h"

namespace farside {
namespace {

// Linux's rt_sigframe. Its last two words are the header of the first of a list of records.
struct Frame {
  SignalInfo info;
  std::uint64_t flags, link;
  SignalStack stack;
  SignalSet mask;
  std::array<std::uint64_t, 16> unused;
  std::array<std::uint64_t, 32> x;  // The pc stands in for x0.
  std::array<std::uint64_t, 32> f;
  std::uint32_t fcsr;
  std::array<std::uint32_t, 65> reserved;
};
static_assert(offsetof(Frame, x) == signal_frame_registers && sizeof(Frame) == 1080);

struct Header {
  std::uint32_t magic, size;  // The size includes the header. Zeros end the list.
};
constexpr std::uint32_t vector_magic = 0x53465457;    // Linux's RISCV_V_MAGIC.
constexpr std::uint32_t extended_magic = 0x53414758;  // "XGAS"; Linux has no xBGAS record.

struct VectorRecord {
  Header header;
  isa::Hart::VectorControl control;
  Bytes register_size;
  Address registers;
};

struct ExtendedRecord {
  Header header;
  std::array<std::uint64_t, 32> e;
  Header end{};
};

// Returns its address.
Address push_frame(Call& call, const SignalInfo& info, Address top, const Context& context) {
  const ThreadSignals& own = call.thread.signals;
  const Bytes vector_size =
      context.uses_vectors() ? sizeof(VectorRecord) + context.vectors.size() : 0;
  const Address address =
      align_down(top - sizeof(Frame) - vector_size - sizeof(ExtendedRecord), 16);
  if (own.stack.holds(top) && !own.stack.holds(address)) throw Errno{EFAULT};

  Frame frame{.info = info,
              .stack = own.stack.seen_from(context.x[isa::reg::sp]),
              .mask = own.mask_to_restore.value_or(own.blocked),
              .x = context.x,
              .f = context.f,
              .fcsr = static_cast<std::uint32_t>(context.fcsr)};
  frame.x[0] = context.pc;
  call.put(address, frame);
  const Address records = address + sizeof frame;
  if (vector_size != 0) {
    call.put(records, VectorRecord{{vector_magic, static_cast<std::uint32_t>(vector_size)},
                                   context.vector_control,
                                   context.vectors.size() / 32,
                                   records + sizeof(VectorRecord)});
    call.write(records + sizeof(VectorRecord), context.vectors);
  }
  call.put(records + vector_size,
           ExtendedRecord{.header{extended_magic, offsetof(ExtendedRecord, end)}, .e = context.e});
  return address;
}

void pop_frame(Call& call, isa::Hart& hart) {
  const Address address = hart.x[isa::reg::sp];
  const auto frame = call.get<Frame>(address);
  Context context{.pc = frame.x[0] & ~Address{1}, .x = frame.x, .f = frame.f, .fcsr = frame.fcsr};
  Address records = address + sizeof frame;
  if (call.get<Header>(records).magic == vector_magic) {
    context.vector_control = call.get<VectorRecord>(records).control;
    context.vectors.resize(32 * hart.vector_bytes());
    call.read(records + sizeof(VectorRecord), context.vectors);
    records += sizeof(VectorRecord) + context.vectors.size();
  }
  const auto extended = call.get<ExtendedRecord>(records);
  if (extended.header.magic != extended_magic) throw Errno{EINVAL};
  context.e = extended.e;
  context.restore(hart);
  call.process.signals.set_mask(call.thread, frame.mask);
  SignalStack& stack = call.thread.signals.stack;
  if (!stack.holds(hart.x[isa::reg::sp])) stack = frame.stack.as_set();
}

}  // namespace

Bytes least_signal_stack(const CoreSet& cores) {
  const Bytes vectors = sizeof(VectorRecord) + 32 * cores.vector_bits / 8;
  return align_up(sizeof(Frame) + vectors + sizeof(ExtendedRecord), 16) + 16;
}

bool enter_handler(Call& call, const SignalInfo& info) {
  Process& process = call.process;
  ThreadSignals& own = call.thread.signals;
  isa::Hart& hart = process.scheduler.hart(call.core);
  const SignalAction action = process.signals.action(info.number);
  Address top = hart.x[isa::reg::sp];
  if ((action.flags & SA_ONSTACK) != 0 && own.stack.size != 0 && !own.stack.holds(top))
    top = own.stack.base + own.stack.size;
  Address frame = 0;
  try {
    frame = push_frame(call, info, top, process.scheduler.context_of(call.thread));
  } catch (const Errno&) {
    return false;
  }
  hart.pc = action.handler & ~Address{1};
  hart.x[isa::reg::ra] = vdso().entry;
  hart.x[isa::reg::sp] = frame;
  hart.x[isa::reg::a0] = info.number;
  hart.x[isa::reg::a1] = frame;
  hart.x[isa::reg::a2] = frame + sizeof info;
  process.space.release(thread_reserver(call.thread.id), 0);

  own.mask_to_restore.reset();
  if ((own.stack.flags & SignalStack::auto_disarm) != 0) own.stack = {};
  const SignalSet itself = (action.flags & SA_NODEFER) != 0 ? 0 : signal_bit(info.number);
  process.signals.set_mask(call.thread, own.blocked | action.mask | itself);
  if ((action.flags & SA_RESETHAND) != 0)
    process.signals.set_action(info.number, {SignalAction::by_default, action.flags, action.mask});

  // The measured path includes the call that sends and the one that returns, which pay their own.
  const KernelCosts& costs = process.params.costs;
  call.bill.cycles += costs.signal - std::min(costs.signal, 2 * costs.system_call);
  ++process.stats.signals;
  return true;
}

void deliver_signals(Call& call) {
  Process& process = call.process;
  while (const int number = process.signals.next(call.thread)) {
    const SignalInfo info = *process.signals.take(call.thread, signal_bit(number));
    if (process.signals.action(number).handler == SignalAction::by_default) {
      return process.fail(
          call.core, number == SIGABRT ? "aborted (SIGABRT)" : "killed by " + signal_name(number));
    }
    if (!enter_handler(call, info)) {
      return process.fail(call.core, concat("segmentation fault: the stack has no room for the ",
                                            "handler of ", signal_name(number)));
    }
  }
  if (const auto mask = std::exchange(call.thread.signals.mask_to_restore, std::nullopt)) {
    process.signals.set_mask(call.thread, *mask);
    process.scheduler.interrupt(call.thread);  // That may have unblocked a signal.
  }
}

std::int64_t leave_handler(Call& call) {
  isa::Hart& hart = call.process.scheduler.hart(call.core);
  try {
    pop_frame(call, hart);
  } catch (const Errno&) {
    call.process.fail(call.core,
                      "segmentation fault: a signal handler returned to a damaged frame");
  }
  return static_cast<std::int64_t>(hart.x[isa::reg::a0]);
}

}  // namespace farside
