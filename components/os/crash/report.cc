#include "components/os/crash/report.h"

#include <iomanip>
#include <mutex>

#include "components/base/text.h"
#include "components/os/crash/frame_layout.h"
#include "components/os/crash/line_table.h"
#include "components/os/elf_file.h"
#include "components/os/sha256.h"
#include "components/os/signal_frame.h"
#include "components/os/vdso/vdso.h"
#include "isa/registers.h"

namespace farside {
namespace {

namespace reg = isa::reg;

constexpr std::size_t most_frames = 32;

struct Frame {
  Address pc, sp, fp;
  std::optional<Address> ra;  // Known only where the thread was stopped, rather than making a call.

  // A return address may lie past the end of the function that made the call.
  Address inside() const { return ra ? pc : pc - 1; }
};

using Frames = std::vector<Frame>;

std::optional<Address> word_at(const Process& process, Address address) {
  Address word = 0;
  const bool read =
      process.space.read(address, std::as_writable_bytes(std::span(&word, 1)), Access::read);
  return read ? std::optional(word) : std::nullopt;
}

std::optional<Frame> interrupted_frame(const Process& process, const Frame& frame) {
  const auto saved = [&](unsigned index) {
    return word_at(process, frame.sp + signal_frame_registers + index * sizeof(Address));
  };
  if (!saved(0) || !saved(reg::fp)) return std::nullopt;
  return Frame{*saved(0), *saved(reg::sp), *saved(reg::fp), saved(reg::ra)};
}

std::optional<Frame> caller_of(const Process& process, const Frame& frame) {
  if (is_signal_return(frame.pc)) return interrupted_frame(process, frame);
  const Program& program = *process.program;
  const std::uint32_t function = program.function_at(frame.inside());
  if (function == 0)
    return frame.ra ? std::optional(Frame{*frame.ra, frame.sp, frame.fp}) : std::nullopt;
  const std::optional<FrameLayout> found = frame_layout(process.space, program, frame.inside());
  if (!found || !(found->fp_is_base || found->sp)) return std::nullopt;

  const Address base = found->fp_is_base ? frame.fp : frame.sp - *found->sp;
  std::optional<Address> ra = found->ra_is_intact ? frame.ra : std::nullopt;
  if (!ra && found->saved_ra) ra = word_at(process, base + *found->saved_ra);
  if (ra.value_or(0) == 0) return std::nullopt;
  return Frame{*ra, base,
               found->saved_fp ? word_at(process, base + *found->saved_fp).value_or(0) : frame.fp};
}

Frames unwind(const Process& process, const Context& context) {
  Frames frames{{context.pc, context.x[reg::sp], context.x[reg::fp], context.x[reg::ra]}};
  while (frames.size() <= most_frames) {
    // What calls main is of no interest.
    if (process.program->function_name(frames.back().inside()) == "main") break;
    const std::optional<Frame> caller = caller_of(process, frames.back());
    if (!caller) break;
    frames.push_back(*caller);
  }
  return frames;
}

// The program's file is read again, so that runs which end well never hold its debugging sections.
const LineTable& lines_of(const Process& process) {
  static std::mutex mutex;
  static std::map<std::string, LineTable> tables;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = tables.try_emplace(process.program->sha256);
  if (!is_new) return entry->second;
  try {
    const ElfFile file(process.params.program);
    if (sha256(file.all()) == entry->first)
      entry->second = LineTable({file.section(".debug_line"), file.section(".debug_line_str"),
                                 file.section(".debug_str")});
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the report goes without lines.
  }
  return entry->second;
}

std::string source_line(const Process& process, Address pc) {
  const Program& program = *process.program;
  const std::uint32_t function = program.function_at(pc);
  if (function == 0) return "";
  return lines_of(process).describe(pc - program.bias,
                                    program.function_start(function) - program.bias);
}

std::string list(const Process& process, const Frames& frames) {
  std::string text;
  for (std::size_t depth = 0; depth < std::min(frames.size(), most_frames); ++depth) {
    const Frame& frame = frames[depth];
    const std::string name = process.program->function_name(frame.inside());
    const std::string line = source_line(process, frame.inside());
    text += concat("\n    #", depth, " ", hex(frame.pc),
                   is_signal_return(frame.pc) ? " (a signal arrived here)"
                   : name.empty()             ? ""
                                              : " in " + name,
                   line.empty() ? "" : " at " + line);
  }
  return frames.size() > most_frames ? text + "\n    ..." : text;
}

}  // namespace

std::string backtrace_of(const Process& process, const Context& context) {
  return list(process, unwind(process, context));
}

std::string registers_of(const Context& context) {
  std::ostringstream out;
  std::size_t count = 0;
  const auto show = [&](std::string_view name, std::uint64_t value) {
    out << (count++ % 4 == 0 ? "\n   " : " ") << std::setfill(' ') << std::setw(4) << name << ' '
        << std::hex << std::setfill('0') << std::setw(16) << value;
  };
  out << "\n  registers:";
  for (std::size_t index = 0; index < context.x.size(); ++index)
    show(index == 0 ? "pc" : isa::register_names[index],
         index == 0 ? context.pc : context.x[index]);
  out << "\n  extended registers that are not 0:";
  for (std::size_t index = 0; index < context.e.size(); ++index) {
    if (context.e[index] != 0) show(concat("e", index), context.e[index]);
  }
  return out.str();
}

// A thread that waits for its access is still in the call that issued it. Another has gone on.
std::string history_of(const Process& process, const RemoteFault& fault) {
  // Its stack may be gone, but a function that has called no other still has its caller in ra.
  Frames issuers{{fault.pc, 0, 0, fault.return_address}};
  const std::optional<FrameLayout> found = frame_layout(process.space, *process.program, fault.pc);
  if (found && found->ra_is_intact) issuers.push_back({fault.return_address, 0, 0});
  std::string issue = "\n  issued by:" + list(process, issuers);
  const Thread* thread = process.scheduler.on_core(fault.core);
  if (thread == nullptr) return issue;
  const Context context = process.scheduler.context_of(*thread);
  return concat(issue, "\n  whose core had then reached:", backtrace_of(process, context),
                registers_of(context));
}

}  // namespace farside
