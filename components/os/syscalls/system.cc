// What a process can ask about itself and the machine. No answer comes from the host.
#include <sys/resource.h>
#include <sys/wait.h>

#include "components/base/text.h"
#include "components/os/syscalls/call.h"

namespace farside {
namespace {

template <std::int64_t Value>
std::int64_t constant(Call& /*call*/) {
  return Value;
}

std::int64_t sys_uname(Call& call) {
  const std::array<std::string, 6> texts{"Linux",   concat("node", call.process.node.id),
                                         "6.12.0",  "#1 SMP Farside",
                                         "riscv64", "(none)"};
  std::array<std::array<char, 65>, texts.size()> fields{};
  for (std::size_t index = 0; index < texts.size(); ++index)
    std::ranges::copy(texts[index], fields[index].begin());
  call.put(call.arg[0], fields);
  return 0;
}

std::int64_t sys_getresid(Call& call) {
  for (std::size_t index = 0; index < 3; ++index) call.put(call.arg[index], Process::user);
  return 0;
}

std::int64_t sys_setid(Call& call) {
  return call.integer(0) == Process::user ? 0 : call.integer(0) == -1 ? -EINVAL : -EPERM;
}

// The process leads its own group and session.
std::int64_t sys_getpgid(Call& call) {
  call.named_thread();
  return Scheduler::first_thread;
}

// Every thread has a nice value of 0, which this call gives as 20.
std::int64_t sys_getpriority(Call& call) {
  const int which = call.integer(0);
  const auto who = static_cast<std::uint32_t>(call.arg[1]);
  if (which < PRIO_PROCESS || which > PRIO_USER) return -EINVAL;
  const bool exists = which == PRIO_PROCESS
                          ? call.process.scheduler.find(who) != nullptr
                          : who == (which == PRIO_USER ? Process::user : Scheduler::first_thread);
  return who == 0 || exists ? 20 : -ESRCH;
}

// There are no children. All three kinds of thread may be asked for.
constexpr int any_child = WNOHANG | __WNOTHREAD | __WALL | static_cast<int>(__WCLONE);

std::int64_t sys_wait4(Call& call) {
  call.flags(2, any_child | WUNTRACED | WCONTINUED);
  return -ECHILD;
}

std::int64_t sys_waitid(Call& call) {
  constexpr int events = WEXITED | WSTOPPED | WCONTINUED;
  return (call.flags(3, any_child | events | WNOWAIT) & events) == 0 ? -EINVAL : -ECHILD;
}

std::int64_t sys_sysinfo(Call& call) {
  constexpr std::size_t total_memory = 4, free_memory = 5, threads = 10, memory_unit = 13;
  std::array<std::uint64_t, 14> info{};
  info[0] = call.to_time(call.now()).seconds;
  info[total_memory] = call.process.memory.params().memory;
  info[free_memory] = call.process.memory.free_bytes();
  info[threads] = call.process.scheduler.live_threads();
  info[memory_unit] = 1;
  call.put(call.arg[0], info);
  return 0;
}

std::int64_t sys_getrandom(Call& call) {
  constexpr Bytes most = (32 << 20) - 1;
  constexpr int no_wait = 1, blocking_pool = 2, insecure = 4;
  if (call.flags(2, no_wait | blocking_pool | insecure) >= (blocking_pool | insecure))
    return -EINVAL;
  const Bytes size = std::min(call.arg[1], most);
  call.check_writable(call.arg[0], size);
  std::vector<std::byte> bytes(size);
  call.process.fill_randomly(bytes);
  call.write(call.arg[0], bytes);
  return std::ssize(bytes);
}

// The keys and values of Linux's Documentation/arch/riscv/hwprobe.rst.
std::optional<std::uint64_t> probe(std::int64_t key, isa::Extensions usable) {
  const auto has = [&](std::string_view name) {
    return isa::includes(usable, isa::extensions(name));
  };
  constexpr std::uint64_t fd = 1, c = 2, v = 4, zawrs = std::uint64_t{1} << 48, fast = 3;
  constexpr std::uint64_t zve = std::uint64_t{0x1f} << 37;
  switch (key) {
    case 0:  // The vendor, architecture and implementation,
    case 1:
    case 2:
    case 6:  // and the size of a Zicboz block.
      return 0;
    case 3:  // The base is IMA.
      return has("ma") ? 1 : 0;
    case 4:
      return (has("fd") ? fd : 0) | (has("c") ? c : 0) | (has("v") ? v | zve : 0) | zawrs;
    case 5:  // Misaligned scalar accesses, under both keys.
    case 9:
      return fast;
    case 7:
      return sv39::user_end;
    case 8:  // The frequency of the time counter.
      return 1'000'000'000;
    default:
      return std::nullopt;
  }
}

// Every core gives the same answers, since a thread may move to any of them.
std::int64_t sys_riscv_hwprobe(Call& call) {
  struct Pair {
    std::int64_t key;
    std::uint64_t value;
  };
  constexpr std::uint64_t most_keys = 1024;
  constexpr int which_cores = 1;  // It asks which cores have the values given.
  const bool finds_cores = call.flags(4, which_cores) != 0;
  if (call.arg[1] > most_keys)
    return call.unsupported(concat("riscv_hwprobe of over ", most_keys, " keys"), EINVAL);
  const bool has_set = call.arg[2] != 0 || call.arg[3] != 0;
  const std::uint64_t given = has_set ? read_core_set(call, call.arg[3], call.arg[2]) : 0;
  std::uint64_t cores = call.process.scheduler.visible_cores() & (given == 0 ? never : given);
  if (finds_cores ? call.arg[2] == 0 : has_set && (cores & given) == 0) return -EINVAL;

  for (std::uint64_t index = 0; index < call.arg[1]; ++index) {
    const Address address = call.arg[0] + index * sizeof(Pair);
    const auto asked = call.get<Pair>(address);
    const std::optional<std::uint64_t> value = probe(asked.key, call.process.params.cores.usable());
    const bool holds_bits = asked.key >= 3 && asked.key <= 5;
    if (!value || (*value & (holds_bits ? asked.value : never)) != asked.value) cores = 0;
    if (!value || !finds_cores) call.put(address, value ? Pair{asked.key, *value} : Pair{-1, 0});
  }
  if (finds_cores)
    call.write(
        call.arg[3],
        std::as_bytes(std::span(&cores, 1)).first(std::min<Bytes>(call.arg[2], sizeof cores)));
  return 0;
}

std::int64_t sys_prctl(Call& call) {
  constexpr int set_name = 15, get_name = 16, get_vector_control = 70, vectors_on = 2;
  std::array<char, 16>& name = call.thread.name;
  switch (call.integer(0)) {
    case set_name:
      name = {};
      for (std::size_t index = 0; index + 1 < name.size(); ++index) {
        name[index] = call.get<char>(call.arg[1] + index);
        if (name[index] == '\0') break;
      }
      return 0;
    case get_name:
      call.put(call.arg[1], name);
      return 0;
    case get_vector_control:
      return isa::includes(call.process.params.cores.usable(), isa::extensions("v")) ? vectors_on
                                                                                     : -EINVAL;
    default:
      return call.unsupported(concat("prctl option ", call.integer(0)), EINVAL);
  }
}

}  // namespace

std::span<const Syscall> system_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"uname", sys_uname},
      {"getpid", constant<Scheduler::first_thread>},
      {"getpgid", sys_getpgid},
      {"getsid", sys_getpgid},
      {"getppid", constant<1>},
      {"getuid", constant<Process::user>},
      {"geteuid", constant<Process::user>},
      {"getgid", constant<Process::user>},
      {"getegid", constant<Process::user>},
      {"getresuid", sys_getresid},
      {"getresgid", sys_getresid},
      {"getgroups", [](Call& call) -> std::int64_t { return call.integer(0) < 0 ? -EINVAL : 0; }},
      {"setuid", sys_setid},
      {"setgid", sys_setid},
      {"getpriority", sys_getpriority},
      {"wait4", sys_wait4},
      {"waitid", sys_waitid},
      {"sysinfo", sys_sysinfo},
      {"getrandom", sys_getrandom},
      {"riscv_hwprobe", sys_riscv_hwprobe},
      {"prctl", sys_prctl},
      // glibc tries this at every start and does without, so it earns no warning.
      {"rseq", constant<-ENOSYS>},
  });
  return calls;
}

}  // namespace farside
