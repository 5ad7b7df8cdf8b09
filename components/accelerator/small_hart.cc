#include "components/accelerator/small_hart.h"

#include "components/base/text.h"
#include "isa/registers.h"

namespace farside::accelerator {
namespace {

using isa::Kind;

constexpr Address return_address = FARSIDE_REGISTERS - 2;
constexpr unsigned longest_turn = 1024;  // Instructions between two looks at the timeline.
constexpr Cycle divide_cycles = 32, jump_cycles = 2, taken_branch_cycles = 3;
constexpr Bytes word = sizeof(std::uint64_t);

constexpr bool touches_memory(Kind kind) { return is_memory(kind) || kind == Kind::atomic; }

constexpr Cycle cycles_of(Kind kind, bool jumped) {
  if (kind == Kind::divide || kind == Kind::floating_divide) return divide_cycles;
  if (!jumped) return 1;
  return kind == Kind::branch ? taken_branch_cycles : jump_cycles;
}

}  // namespace

SmallHart::SmallHart(Hardware& hardware, unsigned id, isa::Hart& spike)
    : agent(hardware.domain),
      dma(hardware.domain, hardware.rab, hardware.port, hardware.scratchpad, agent),
      hardware_(hardware),
      domain_(hardware.domain),
      id_(id),
      workers_(domain_.settings.harts - 1),
      requester_(hardware.rab.add_requester(agent)),
      spike_(spike),
      retired_(id < workers_ ? domain_.stats.instructions : domain_.stats.handler_instructions) {
  hardware.events.add(agent);
  std::fill_n(spike.x, 32, 0);
  spike.set_fcsr(0);
  spike.x[isa::reg::ra] = return_address;
  spike.x[isa::reg::sp] = FARSIDE_SCRATCHPAD + domain_.settings.scratchpad - id * stack_size;
  spike.x[isa::reg::gp] = domain_.offload.global_pointer;
  spike.x[isa::reg::a0] = domain_.offload.function;
  spike.x[isa::reg::a1] = domain_.offload.argument;
  agent.pc = domain_.offload.entry;
}

Task<> SmallHart::run() {
  Scratchpad& scratchpad = hardware_.scratchpad;
  while (!stopped_ && !domain_.offload.abandoned()) {
    const std::optional<Op> op = run_ahead();
    co_await agent.sync();
    if (!op || domain_.offload.abandoned()) continue;
    const Address address = spike_.x[op->decoded.base] + op->decoded.offset;
    if (address % op->decoded.size != 0) {
      fail("accessed the misaligned address " + hex(address), address);
    } else if (scratchpad.holds(address, op->decoded.size)) {
      const Cycle stall = scratchpad.claim(address, agent.cycle);
      agent.cycle += stall;
      domain_.stats.bank_stalls += stall;
      execute_on(*op, address, scratchpad.at(address));
    } else {
      co_await access_outside(*op, address);
    }
  }
  co_await agent.sleep(Awaits::next_offload);
}

std::optional<SmallHart::Op> SmallHart::run_ahead() {
  const Address stack_bottom =
      FARSIDE_SCRATCHPAD + domain_.settings.scratchpad - (id_ + 1) * stack_size;
  for (unsigned turn = 0; turn < longest_turn && !stopped_; ++turn) {
    const Op* op = hardware_.code.fetch(agent.pc, spike_);
    if (op == nullptr) {
      if (agent.pc != return_address) fail("jumped to " + hex(agent.pc), agent.pc);
      stopped_ = true;
    } else if (!touches_memory(op->decoded.kind)) {
      is_special(op->decoded.kind) ? execute_special(*op) : execute(*op);
    } else if (spike_.x[isa::reg::sp] < stack_bottom) {
      fail(concat("overflowed its stack of ", stack_size, " bytes; use farside_scratchpad()"));
    } else {
      return *op;
    }
  }
  return std::nullopt;
}

void SmallHart::execute(const Op& op) {
  Address next = 0;
  try {
    next = op.execute(spike_.processor(), op.bits, agent.pc);
  } catch (...) {
    return fail("trapped on the instruction " + hex(op.bits));
  }
  agent.cycle += cycles_of(op.decoded.kind, next != agent.pc + op.decoded.length);
  agent.pc = next;
  ++retired_;
}

void SmallHart::execute_special(const Op& op) {
  constexpr std::uint32_t cycle_csr = 0xc00, last_float_csr = 3;
  const Kind kind = op.decoded.kind;
  const std::uint32_t csr = op.bits >> 20;
  if (kind == Kind::counter && csr == cycle_csr) {
    spike_.set_x(op.decoded.destination, agent.cycle);
  } else if (kind == Kind::csr && csr != 0 && csr <= last_float_csr) {
    try {
      spike_.execute_serialised(op.execute, op.bits, agent.pc);
    } catch (...) {
      return fail("trapped on the instruction " + hex(op.bits));
    }
  } else if (kind == Kind::system_call) {
    return fail("made a system call, which only the host can");
  } else if (kind != Kind::fence) {
    return fail("lacks the instruction " + hex(op.bits) + "; it runs RV64GC without LR and SC");
  }
  ++agent.cycle;
  agent.pc += op.decoded.length;
  ++retired_;
}

void SmallHart::execute_on(const Op& op, Address address, std::byte* bytes) {
  spike_.map(page_of(address), bytes - page_offset(address), true);
  execute(op);
}

Task<> SmallHart::access_outside(Op op, Address address) {
  const Kind kind = op.decoded.kind;
  const Bytes size = op.decoded.size;
  const bool write = kind != Kind::load;
  if (address < sv39::user_end) {
    const Rab::Target target = co_await hardware_.rab.translate(requester_, address, size, write);
    const Cycle issued = agent.cycle;
    execute_on(op, address, domain_.space.memory().at(target.physical));
    if (write) domain_.space.stored(address, size, nobody);
    agent.cycle =
        co_await hardware_.port.access(target.physical, size, write, target.coherent, issued);
    co_return;
  }

  const std::uint64_t index = (address - FARSIDE_REGISTERS) / word;
  const bool is_register = index < FARSIDE_REGISTER_COUNT && kind != Kind::atomic;
  const bool is_table = address - FARSIDE_TABLES < (sv39::top_level + 1) * page_size && !write;
  // A compiler may narrow a load whose upper bits go unused, even a volatile one.
  if (address % word != 0 || (write && size != word) || !(is_register || is_table)) {
    fail(concat("has nothing that takes this ", write ? "store at " : "load at ", hex(address)),
         address);
    co_return;
  }
  const auto which = static_cast<farside_register>(is_register ? index : 0);
  if (which >= FARSIDE_RAB_MISS) co_await agent.spend(domain_.settings.register_latency - 1);
  std::uint64_t& latch = latch_[page_offset(address) / word];
  if (is_table) {
    latch = co_await hardware_.rab.read_table(agent, address);
  } else if (!write) {
    latch = co_await read_register(which);
  }
  execute_on(op, address, reinterpret_cast<std::byte*>(&latch));
  if (!write) co_return;
  // The store counts as still running while it waits or fails.
  const Address next = std::exchange(agent.pc, op.pc);
  co_await write_register(which, latch);
  agent.pc = next;
}

void SmallHart::fail(const std::string& what, std::optional<Address> address) {
  stopped_ = true;
  domain_.offload.fail(agent.pc, concat("the accelerator's hart ", id_, " ", what), address);
}

}  // namespace farside::accelerator
