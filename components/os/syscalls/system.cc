// What a process can ask about itself and the machine. No answer comes from the host.
#include <sys/resource.h>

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

std::int64_t sys_setid(Call& call) { return call.integer(0) == Process::user ? 0 : -EPERM; }

std::int64_t exchange_limit(Call& call, int resource, Address wanted_at, Address old_at) {
  if (resource < 0 || resource >= RLIM_NLIMITS) return -EINVAL;
  const Limit old = call.process.limit(resource);
  if (wanted_at != 0) {
    const auto wanted = call.get<Limit>(wanted_at);
    if (wanted.soft > wanted.hard) return -EINVAL;
    if (wanted.hard > old.hard) return -EPERM;
    if (wanted.soft < old.soft && resource != RLIMIT_NOFILE && resource != RLIMIT_STACK)
      call.process.warn(concat("resource limit ", resource, " was lowered, but is not enforced"));
    call.process.limits[resource] = wanted;
  }
  if (old_at != 0) call.put(old_at, old);
  return 0;
}

std::int64_t sys_prlimit64(Call& call) {
  call.named_thread();
  return exchange_limit(call, call.integer(1), call.arg[2], call.arg[3]);
}

std::int64_t sys_getrusage(Call& call) {
  const Process& process = call.process;
  const int who = call.integer(0);
  if (who != RUSAGE_SELF && who != RUSAGE_THREAD && who != RUSAGE_CHILDREN) return -EINVAL;
  std::array<std::uint64_t, 18> usage{};
  if (who != RUSAGE_CHILDREN) {
    const Timespec time =
        call.to_time(who == RUSAGE_SELF ? process.scheduler.cpu_time()
                                        : process.scheduler.cpu_time(call.thread));
    constexpr std::size_t peak_kibibytes = 4, minor_faults = 8;
    usage[0] = time.seconds;
    usage[1] = time.nanoseconds / 1000;
    usage[peak_kibibytes] = process.memory.peak_bytes() / 1024;
    usage[minor_faults] = process.stats.page_faults.value();
  }
  call.put(call.arg[1], usage);
  return 0;
}

std::int64_t sys_times(Call& call) {
  const auto ticks = [&](Cycle cycles) {
    return static_cast<std::int64_t>(call.process.node.clock.nanoseconds(cycles) / 10'000'000);
  };
  if (call.arg[0] != 0)
    call.put(call.arg[0], std::array<std::int64_t, 4>{ticks(call.process.scheduler.cpu_time())});
  return ticks(call.now());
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
  if ((call.integer(2) & ~7) != 0) return -EINVAL;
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

std::int64_t sys_riscv_hwprobe(Call& call) {
  struct Pair {
    std::int64_t key;
    std::uint64_t value;
  };
  constexpr std::uint64_t most_keys = 1024;
  if (call.integer(4) != 0) return call.unsupported("riscv_hwprobe with flags", EINVAL);
  if (call.arg[1] > most_keys)
    return call.unsupported(concat("riscv_hwprobe of over ", most_keys, " keys"), EINVAL);
  for (std::uint64_t index = 0; index < call.arg[1]; ++index) {
    const Address address = call.arg[0] + index * sizeof(Pair);
    const auto key = call.get<std::int64_t>(address);
    const std::optional<std::uint64_t> value = probe(key, call.process.params.cores.usable());
    call.put(address, value ? Pair{key, *value} : Pair{-1, 0});
  }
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
      {"getpgid", constant<Scheduler::first_thread>},
      {"getsid", constant<Scheduler::first_thread>},
      {"getppid", constant<1>},
      {"getuid", constant<Process::user>},
      {"geteuid", constant<Process::user>},
      {"getgid", constant<Process::user>},
      {"getegid", constant<Process::user>},
      {"getresuid", sys_getresid},
      {"getresgid", sys_getresid},
      {"getgroups", constant<0>},
      {"setuid", sys_setid},
      {"setgid", sys_setid},
      {"getpriority", constant<20>},  // A nice value of 0.
      {"wait4", constant<-ECHILD>},
      {"waitid", constant<-ECHILD>},
      {"getrlimit",
       [](Call& call) { return exchange_limit(call, call.integer(0), 0, call.arg[1]); }},
      {"setrlimit",
       [](Call& call) { return exchange_limit(call, call.integer(0), call.arg[1], 0); }},
      {"prlimit64", sys_prlimit64},
      {"getrusage", sys_getrusage},
      {"times", sys_times},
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
