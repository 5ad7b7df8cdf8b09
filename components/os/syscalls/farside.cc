// Calls that Linux does not have. Guests reach them through farside.h.
#include "components/os/syscalls/call.h"

namespace farside {
namespace {

std::int64_t mark_region(Call& call, const std::function<std::string(const std::string&)>& mark) {
  constexpr std::size_t longest_name = 255;
  std::string error = "a region's name must be a readable string of at most 255 bytes";
  try {
    error = mark(call.read_text(call.arg[0], longest_name));
  } catch (const Errno&) {  // NOLINT(bugprone-empty-catch): reported below.
  }
  if (!error.empty()) call.process.fail(call.core, error);
  return 0;
}

// Points `count` namespaces from `first` at consecutive nodes from `node`, or removes them if the
// node is negative.
std::int64_t sys_set_namespaces(Call& call) {
  const std::uint64_t first = call.arg[0], count = call.arg[1], nodes = call.process.params.nodes;
  const auto node = static_cast<std::int64_t>(call.arg[2]);
  if (first <= nodes || first > NamespaceTable::capacity ||
      count > NamespaceTable::capacity - first || (node >= 0 && call.arg[2] + count > nodes)) {
    return -EINVAL;
  }
  for (std::uint64_t index = 0; index < count; ++index) {
    call.process.namespaces.set(first + index, node < 0 ? 0 : node + index + 1, call.bill);
  }
  return 0;
}

// Gives the runtime its settings, and takes its handler of a global exit.
std::int64_t sys_shmem_settings(Call& call) {
  const auto settings = call.process.params.shmem.for_guest();
  if (call.arg[1] != sizeof settings) {
    call.process.fail(call.core, "the program holds another version's runtime; link it again");
  } else {
    call.put(call.arg[0], settings);
    call.process.global_exit.set_handler(call.arg[2]);
  }
  return 0;
}

std::int64_t sys_global_exit(Call& call) {
  call.process.global_exit.start_grace_period();
  return 0;
}

// The migration firmware acts on both hints. The kernel only says whether this core will do.
std::int64_t sys_hint_extensions(Call& call) {
  return isa::includes(call.process.params.cores.isas[call.core], call.arg[0]) ? 0 : -ENODEV;
}

}  // namespace

std::span<const Syscall> farside_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"farside_region_begin",
       [](Call& call) { return mark_region(call, call.process.regions.begin); }, nullptr},
      {"farside_region_end", [](Call& call) { return mark_region(call, call.process.regions.end); },
       nullptr},
      {"farside_set_namespaces", sys_set_namespaces},
      {"farside_shmem_settings", sys_shmem_settings, nullptr},
      {"farside_global_exit", sys_global_exit},
      {"farside_hint_extensions", sys_hint_extensions},
      {"farside_hint_home", [](Call& /*call*/) -> std::int64_t { return 0; }},
  });
  return calls;
}

}  // namespace farside
