// The allocation engine's three calls and two instructions. Guests use farside_engine.h.
#include "components/os/engine_pages.h"
#include "components/os/syscalls/call.h"
#include "isa/fields.h"

namespace farside {
namespace {

std::int64_t sys_install(Call& call) {
  constexpr std::size_t longest_path = 4095;
  AllocationEngine* engine = call.process.space.engine;
  if (engine == nullptr) return -ENODEV;
  return engine->install(call.read_text(call.arg[0], longest_path), call.bill);
}

std::int64_t enable(const Call& call, bool allocating) {
  AllocationEngine* engine = call.process.space.engine;
  if (engine == nullptr) return -ENODEV;
  engine->enable(allocating);
  return 0;
}

std::int64_t free_range(Call& call, Address begin, Address end) {
  if (page_offset(begin | end) != 0 || begin > end || end > sv39::user_end) return -EINVAL;
  call.process.memory.engine_pages->release(begin, end, call.bill);
  return 0;
}

}  // namespace

std::span<const Syscall> engine_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"farside_alloc_install", sys_install},
      {"farside_alloc_start", [](Call& call) { return enable(call, true); }},
      {"farside_alloc_end", [](Call& call) { return enable(call, false); }},
  });
  return calls;
}

// Both are R-type in custom-0, with funct7 0: funct3 is 0 for free and 1 for ioctl. Spike refuses
// them, so they arrive as traps, but they are not charged as one.
bool is_engine_instruction(const isa::Trap& trap) {
  constexpr std::uint8_t custom_0 = 0x0b;
  const isa::Fields word{static_cast<std::uint32_t>(trap.value)};
  return trap.cause == isa::Trap::Cause::illegal && word.opcode() == custom_0 &&
         word.funct7() == 0 && word.funct3() <= 1;
}

void execute_engine_instruction(Call& call, const isa::Trap& trap) {
  const isa::Fields word{static_cast<std::uint32_t>(trap.value)};
  isa::Hart& hart = call.process.scheduler.hart(call.core);
  const std::uint64_t first = hart.x[word.rs1()], second = hart.x[word.rs2()];
  AllocationEngine* engine = call.process.space.engine;
  call.bill.origin.kind = Origin::Kind::core;
  ++call.bill.cycles;
  hart.set_x(word.rd(), engine == nullptr    ? -ENODEV
                        : word.funct3() == 0 ? free_range(call, first, second)
                                             : engine->ioctl(first, second, call.bill));
  hart.pc += sizeof word.bits;
}

}  // namespace farside
