// Starting a program as Linux's execve does. It happens before time starts and costs nothing.
#include <elf.h>

#include <iomanip>

#include "components/base/text.h"
#include "components/os/layout.h"
#include "components/os/signal_frame.h"
#include "components/os/vdso/vdso.h"
#include "isa/registers.h"

namespace farside {
namespace {

constexpr sv39::Entry read_write = sv39::readable | sv39::writable;

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  std::istringstream in(text);
  for (std::string word; in >> std::quoted(word);) words.push_back(word);
  return words;
}

// Linux has a bit for each standard letter.
std::uint64_t hardware_capabilities(const CoreSet& cores) {
  return (cores.usable() | isa::extensions("i")) & ~isa::extensions("x");
}

class StackBuilder {
 public:
  explicit StackBuilder(Process& process) : process_(process) {}

  Address push(std::span<const std::byte> bytes, Bytes alignment = 1) {
    if (layout::stack_top - top_ + bytes.size() > process_.params.stack / 4) {
      throw InputError("args and env take more than a quarter of the stack; raise os.stack");
    }
    top_ = align_down(top_ - bytes.size(), alignment);
    Bill unbilled;
    process_.memory.populate(page_of(top_), align_up(top_ + bytes.size(), page_size), unbilled);
    process_.space.write(top_, bytes);
    return top_;
  }

  Address push(const std::string& text) {
    return push(std::as_bytes(std::span(text.c_str(), text.size() + 1)));
  }

 private:
  Process& process_;
  Address top_ = layout::stack_top;
};

// The entries of the auxiliary vector that are particular to RISC-V.
void describe_machine(const ProcessParams& params, std::vector<std::uint64_t>& table) {
  const auto runs_vdso = [](isa::Extensions core) { return isa::includes(core, vdso_needs); };
  if (std::ranges::all_of(params.cores.isas, runs_vdso))
    table.insert(table.end(), {AT_SYSINFO_EHDR, layout::vdso});
  std::uint64_t key = AT_L1I_CACHESIZE;  // Each level's size and geometry follow in turn.
  for (const CacheShape& cache : params.caches) {
    table.insert(table.end(), {key, cache.size, key + 1, cache.ways << 16 | cache.line});
    key += 2;
  }
  table.insert(table.end(), {AT_L3_CACHESIZE, 0, AT_L3_CACHEGEOMETRY, 0, AT_MINSIGSTKSZ,
                             least_signal_stack(params.cores)});
}

Address build_stack(Process& process) {
  const Program& program = *process.program;
  StackBuilder stack(process);
  // Only the file's name, so that moving a program does not move its stack and change its timing.
  const Address name =
      stack.push(std::filesystem::path(process.params.program).filename().string());
  const std::vector<std::string> arguments = words_of(process.params.arguments);

  std::vector<std::uint64_t> table{arguments.size() + 1, name};
  for (const std::string& argument : arguments) table.push_back(stack.push(argument));
  table.push_back(0);
  for (const std::string& variable : words_of(process.params.environment)) {
    if (variable.find('=') == std::string::npos)
      throw InputError("env: '", variable, "' is not NAME=value");
    table.push_back(stack.push(variable));
  }
  table.push_back(0);

  describe_machine(process.params, table);
  constexpr std::uint64_t user = Process::user;
  const std::array<std::uint64_t, 2> entropy{process.random(), process.random()};
  // clang-format off
  table.insert(table.end(), {
      AT_PHDR, program.header_table,  AT_PHENT, sizeof(Elf64_Phdr),  AT_PHNUM, program.header_count,
      AT_PAGESZ, page_size,  AT_BASE, 0,  AT_FLAGS, 0,  AT_ENTRY, program.entry,
      AT_UID, user,  AT_EUID, user,  AT_GID, user,  AT_EGID, user,  AT_SECURE, 0,
      AT_HWCAP, hardware_capabilities(process.params.cores),  AT_CLKTCK, 100,  AT_EXECFN, name,
      AT_RANDOM, stack.push(std::as_bytes(std::span(entropy))),  AT_NULL, 0});
  // clang-format on
  return stack.push(std::as_bytes(std::span(table)), 16);
}

// On shorter registers its loops would skip elements, with no fault.
void check_vector_length(const Process& process) {
  const std::uint64_t needed = process.program->built_for.vector_bits;
  if (needed <= process.params.cores.vector_bits) return;
  throw InputError("program '", process.params.program,
                   "' was built for vector registers of at least ", needed, " bits (zvl", needed,
                   "b), but vector.vlen is ", process.params.cores.vector_bits,
                   "; raise it, or build with -march=rv64gcv");
}

Context load(Process& process) {
  check_vector_length(process);
  VirtualMemory& memory = process.memory;
  if (process.space.engine != nullptr) memory.engine_pages = std::make_unique<EnginePages>(process);
  for (const Program::Segment& segment : process.program->segments) memory.load(segment);
  process.heap_start = process.heap_end = process.program->segments.back().end;

  Bill unbilled;
  const Bytes symmetric_size = align_up(process.params.symmetric_heap, page_size);
  memory.map({.begin = layout::barrier,
              .end = layout::symmetric_heap + symmetric_size,
              .permissions = read_write,
              .set_aside = true},
             unbilled);
  memory.populate(layout::barrier, layout::symmetric_heap, unbilled);
  const Address stack_bottom = page_of(layout::stack_top - process.params.stack);
  const sv39::Entry executable = process.program->has_executable_stack ? sv39::executable : 0;
  memory.map({.begin = stack_bottom,
              .end = layout::stack_top,
              .permissions = read_write | executable,
              .grows_down = true,
              .set_aside = true},
             unbilled);
  memory.advise_huge_pages(stack_bottom, layout::stack_top, false);

  Context context{.pc = process.program->entry};
  context.x[isa::reg::sp] = build_stack(process);
  memory.limit_stacks(layout::stack_top - stack_bottom, unbilled);
  memory.load(vdso().segments.front());
  // How xBGAS runtimes learn about the machine.
  context.e[10] = process.node.id;
  context.e[11] = process.params.nodes;
  context.e[12] = symmetric_size;
  context.e[13] = layout::symmetric_heap;
  context.e[14] = layout::barrier;
  return context;
}

}  // namespace

Context exec(Process& process) {
  try {
    return load(process);
  } catch (const OutOfMemory&) {
    throw InputError("program '", process.params.program,
                     "' does not fit in a node's memory; raise memory.size");
  }
}

}  // namespace farside
