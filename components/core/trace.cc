// A traced core. It runs the usual pipeline a cycle at a time and watches what retires, so tracing
// changes no result and the pipeline knows nothing of it.
#include <algorithm>
#include <array>

#include "components/base/text.h"
#include "components/core/in_order_core.h"

namespace farside {
namespace {

// Shorter stalls would crowd the timeline.
constexpr Cycle shortest_stall = 16;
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

std::string assembly_of(std::uint32_t bits, isa::xbgas::Dialect dialect, const isa::Hart& hart) {
  if (const auto* ours = isa::xbgas::find(bits, dialect)) return disassemble(*ours, bits);
  std::array<char, 96> buffer{};
  hart.disassemble(bits, buffer.data(), buffer.size());
  std::string text = buffer.data();
  const auto padding = std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == a; });
  text.erase(padding.begin(), padding.end());
  return text;
}

}  // namespace

InOrderCore::Stop InOrderCore::run_traced(Cycle limit) {
  while (true) {
    trace_step();
    const bool near = wiring_.node.tracer->wants(now_, now_ + 2 * lead_in);
    const Stop stop = run(std::min(limit, now_ + (near ? 1 : lead_in)));
    if (stop != Stop::limit || now_ >= limit) {
      trace_step();
      return stop;
    }
  }
}

// Reports what has happened since the last call: some instructions in a row, or a stall.
void InOrderCore::trace_step() {
  Tracer& tracer = *wiring_.node.tracer;
  const std::uint64_t retired = instructions() - traced_.instructions;
  const bool wanted = tracer.wants(traced_.cycle, now_);
  Address pc = traced_.pc;
  for (std::uint64_t number = 0; wanted && number < retired; ++number) {
    const std::uint32_t bits = bits_at(pc, wiring_.space);
    tracer.instruction(wiring_.id, traced_.cycle + number, pc, bits,
                       assembly_of(bits, settings_.dialect, hart_));
    pc += isa::is_compressed(bits) ? 2 : 4;
  }

  traced_.stalls.resize(stats_.stalls.size());
  Cycle longest = 0;
  std::string_view cause;
  for (std::size_t kind = 0; kind < stats_.stalls.size(); ++kind) {
    const Cycle total = stats_.stalls[kind].value();
    const Cycle stalled = total - std::exchange(traced_.stalls[kind], total);
    if (stalled <= longest) continue;
    longest = stalled;
    cause = stats_.name_of(stats_.stalls[kind]);
  }
  if (wanted && longest >= shortest_stall) {
    tracer.span(concat("core ", wiring_.id, " stalls"), cause, traced_.cycle, now_, "");
  }
  traced_.instructions = instructions();
  traced_.cycle = now_;
  traced_.pc = pc_;
}

}  // namespace farside
