// A traced core. The timeline is told of functions and stalls as they happen. For the instruction
// trace, the usual pipeline runs a cycle at a time and this watches what retires. Neither changes
// any result.
#include <algorithm>
#include <array>

#include "components/core/in_order_core.h"
#include "isa/assembly.h"

namespace farside {
namespace {

// An untimed core passes its limit by up to a block, so stepping begins this much early.
constexpr Cycle lead_in = 4096;

std::uint32_t bits_at(Address pc, AddressSpace& space) {
  const auto half_at = [&](Address address) {
    std::array<std::byte, 2> bytes{};
    space.read(address, bytes, Access::execute);
    return std::to_integer<std::uint32_t>(bytes[0]) | std::to_integer<std::uint32_t>(bytes[1]) << 8;
  };
  const std::uint32_t low = half_at(pc);
  return isa::is_compressed(low) ? low : low | half_at(pc + 2) << 16;
}

}  // namespace

InOrderCore::Stop InOrderCore::run_traced(const Cycle& limit) {
  while (true) {
    trace_step();
    const bool near = tracer_->wants_instructions(now_, now_ + 2 * lead_in);
    const Stop stop = run(std::min(limit, now_ + (near ? 1 : lead_in)));
    if (stop != Stop::limit || now_ >= limit) {
      trace_step();
      return stop;
    }
  }
}

// Reports the instructions since the last call, which lie in a row.
void InOrderCore::trace_step() {
  const std::uint64_t retired = instructions() - traced_.instructions;
  const bool wanted = tracer_->wants_instructions(traced_.cycle, now_);
  Address pc = traced_.pc;
  for (std::uint64_t number = 0; wanted && number < retired; ++number) {
    const std::uint32_t bits = bits_at(pc, wiring_.space);
    tracer_->instruction(wiring_.id, traced_.cycle + number, pc, bits,
                         isa::assembly_of(bits, settings_.dialect, hart_));
    pc += isa::is_compressed(bits) ? 2 : 4;
  }
  traced_ = {pc_, now_, instructions()};
}

void InOrderCore::trace_stall(Stall cause, Cycle until) {
  // A whole block would hide such a stall, and the timeline must not depend on where batches end.
  if (cause <= Stall::load_use && until - now_ < Tracer::shortest_stall) return;
  if (!tracer_->wants(0, never)) return;
  tracer_->stall(wiring_.id, stats_.name_of(stats_.stalls[static_cast<std::size_t>(cause)]), now_,
                 until);
}

}  // namespace farside
