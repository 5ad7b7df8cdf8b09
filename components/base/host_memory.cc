#include "components/base/host_memory.h"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <optional>

#include "components/base/text.h"

namespace farside {
namespace {

namespace fs = std::filesystem;
using Host = std::chrono::steady_clock;

constexpr Bytes kibibyte = 1024, mebibyte = kibibyte * kibibyte;
// What the least of programs adds to a node once it runs: stack, tables, tags and its report.
constexpr Bytes running_allowance = 256 * kibibyte;

thread_local std::optional<Host::time_point> next_look;  // Empty for at once.

// The number after the word `name`, or the first in the file.
std::optional<Bytes> number_in(const fs::path& file, std::string_view name = {}) {
  std::ifstream in(file);
  for (std::string word; word != name && in >> word;) {
  }
  Bytes number = 0;
  return in >> number ? std::optional(number) : std::nullopt;
}

Bytes own(std::string_view name) {
  return number_in("/proc/self/status", name).value_or(0) * kibibyte;
}

Bytes left_of(Bytes limit, Bytes used) { return limit - std::min(limit, used); }

// Containers and batch systems set their limits on the process's control group or one above it.
Bytes left_in_groups() {
  struct Version {
    const char *line, *root, *limit, *usage, *active_files, *inactive_files;
  };
  static constexpr std::array<Version, 2> versions{{
      {"0::/", "/sys/fs/cgroup", "memory.max", "memory.current", "active_file", "inactive_file"},
      {":memory:/", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
       "total_active_file", "total_inactive_file"},
  }};
  Bytes left = never;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    for (const Version& version : versions) {
      const std::size_t found = line.find(version.line);
      if (found == std::string::npos) continue;
      fs::path group;
      for (const fs::path& name : fs::path(line.substr(line.find('/', found)))) {
        group = group.empty() ? version.root : group / name;
        const std::optional<Bytes> limit = number_in(group / version.limit);
        if (!limit) continue;
        const Bytes cached = number_in(group / "memory.stat", version.active_files).value_or(0) +
                             number_in(group / "memory.stat", version.inactive_files).value_or(0);
        const Bytes used = left_of(number_in(group / version.usage).value_or(0), cached);
        left = std::min(left, left_of(*limit, used));
      }
    }
  }
  return left;
}

// What this process may yet take, if `sharers` take as much.
Bytes available(std::uint64_t sharers = 1) {
  Bytes left = left_in_groups();
  if (const std::optional<Bytes> free = number_in("/proc/meminfo", "MemAvailable:")) {
    left = std::min(left, (*free + number_in("/proc/meminfo", "SwapFree:").value_or(0)) * kibibyte);
  }
  rlimit addresses{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  return std::min(left / sharers, left_of(addresses.rlim_cur, own("VmSize:")));
}

// As the launchers of MPICH and Open MPI tell it.
std::uint64_t ranks_on_host() {
  for (const char* name : {"MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE"}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable during a run.
    if (const char* value = std::getenv(name))
      return std::max<std::uint64_t>(std::strtoull(value, nullptr, 10), 1);
  }
  return 1;
}

}  // namespace

void HostMemory::admit_node(std::uint64_t nodes) {
  static std::mutex mutex;
  static std::uint64_t built = 0;
  static Bytes with_one = 0;
  const std::scoped_lock lock(mutex);
  ++built;
  if (!std::has_single_bit(built) || built >= nodes) return;
  const Bytes resident = own("VmRSS:") + own("VmSwap:");
  // The first node also brings what all of them share.
  if (built == 1) {
    with_one = resident;
    return;
  }
  // Memory comes in huge pages, so the last one may be all but empty.
  const Bytes each = left_of(resident, with_one + huge_page_size) / (built - 1);
  const Bytes needed = each * (nodes - built) + running_allowance * nodes + reserve;
  const std::uint64_t ranks = ranks_on_host();
  const Bytes left = available(ranks);
  if (needed <= left) return;
  throw InputError("the ", nodes, " nodes", ranks > 1 ? " of each rank" : "", " need at least ",
                   (resident + needed) / mebibyte, "MiB of the host's memory, and ",
                   (resident + left) / mebibyte,
                   "MiB are free; use fewer nodes, memory.model=builtin, a smaller l2.size, or "
                   "ranks on more hosts");
}

void HostMemory::has_grown() {
  calls_left_ = 1;
  next_look.reset();
}

bool HostMemory::look() {
  constexpr unsigned calls_between_clocks = 64;
  constexpr std::chrono::milliseconds between_looks{50};
  // A host that is short already is no reason to stop a run that takes next to nothing.
  constexpr Bytes least_growth = 64 * mebibyte;
  static const Bytes at_start = own("VmRSS:");
  static std::atomic<bool> seen = false;
  if (const Host::time_point now = Host::now(); !seen && now >= next_look) {
    next_look = now + between_looks;
    if (own("VmRSS:") + own("VmSwap:") > at_start + least_growth && available() < reserve)
      seen = true;
  }
  calls_left_ = seen ? 1 : calls_between_clocks;
  return seen;
}

}  // namespace farside
