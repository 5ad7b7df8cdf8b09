// The state of a node's one Linux process, which system calls work on.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <random>
#include <set>
#include <string>

#include "components/base/finding.h"
#include "components/base/memory_geometry.h"
#include "components/base/shmem_params.h"
#include "components/os/futexes.h"
#include "components/os/global_exit.h"
#include "components/os/namespace_table.h"
#include "components/os/scheduler.h"
#include "components/os/timers.h"
#include "components/os/virtual_memory.h"
#include "components/xbgas/dialect.h"
#include "network/cluster_size.h"

namespace farside {

struct ResultPath : Params {
  std::string value =
      without_links(text("out", "", "The result folder, which must be new or empty"));

  // A guest could change a link on the way there, and so steer what the simulator writes.
  static std::string without_links(const std::string& path);
};

struct ProcessParams : Params {
  std::string program = text("program", "", "Path of a static RV64 Linux executable");
  std::string arguments = text("args", "", "Its arguments, split at spaces outside double quotes");
  std::string environment =
      text("env", "", "Its environment, as NAME=value words in the same form");
  std::string input = text(
      "stdin", "", "A file that every node reads as its standard input; - for the simulator's own");
  std::string writable =
      text("os.writable", "",
           "Host files and folders, separated by colons, that guests change in place");
  Bytes output_limit = size("os.output_limit", "1GiB", {0, Bytes{1} << 50},
                            "The most that a node may print and keep in files; more fails the run");
  std::string out = nested<ResultPath>().value;
  NodeId nodes = nested<ClusterSize>().nodes;
  std::uint64_t seed =
      count("seed", "1", {}, "Of everything random: the guests' entropy and fragmentation");
  Bytes stack = size("os.stack", "8MiB", {64 << 10, Bytes{2} << 30},
                     "The main thread's stack, unless the program changes RLIMIT_STACK");
  Picoseconds time_slice = time("os.time_slice", "750us", {1'000'000, 1'000'000'000'000},
                                "Before a thread must let a waiting one run; Linux's base slice");
  Bytes symmetric_heap = size("xbgas.heap", "1GiB", {page_size, Bytes{64} << 30},
                              "Address space set aside for symmetric objects");
  ShmemParams shmem = nested<ShmemParams>();
  CoreSet cores = nested<CoreSet>();
  std::array<CacheShape, 3> caches = nested<CacheShapes>().all();
  isa::xbgas::Dialect dialect = nested<DialectChoice>().value;
  KernelCosts costs = nested<KernelCosts>();
  PagingParams paging = nested<PagingParams>();
};

// The node's bookkeeping of named regions. Each returns an error message, or nothing.
struct RegionHooks {
  std::function<std::string(const std::string& name)> begin, end;
};

// Laid out as the guest's struct rlimit.
struct Limit {
  std::uint64_t soft, hard;
};

class Accelerator;
class Files;

struct Process {
  static constexpr std::uint32_t user = 1000;  // And group.
  static constexpr std::size_t most_threads = 4096;

  // Throws InputError for a program that is unusable or does not fit.
  Process(const ProcessParams& settings, const NodeContext& context, AddressSpace& address_space,
          Nlb& nlb, RegionHooks region_hooks);
  ~Process();

  // Ends every thread. The node's memory goes on serving remote accesses.
  void exit(int code);
  // Ends the whole run, blaming what the core is executing.
  void fail(CoreId core, const std::string& cause, std::optional<Address> address = {});
  void fail(Finding finding);
  Finding finding_at(Address pc, const std::string& cause, std::optional<Address> address) const;
  // Tells the user once for each text, up to a limit.
  void warn(const std::string& text);
  // When the run ends: saves the output and the files.
  void finish();
  Limit limit(int resource) const;
  void fill_randomly(std::span<std::byte> bytes);

  const ProcessParams params;
  const NodeContext node;
  AddressSpace& space;
  const std::shared_ptr<const Program> program;
  OsStats stats{{"os"}};
  VirtualMemory memory;
  NamespaceTable namespaces;
  Scheduler scheduler;
  Futexes futexes{scheduler, memory.areas()};
  Signals signals{scheduler};
  Timers timers{node.timeline, scheduler, signals, node.clock.cycle_at(1'000'000'000)};
  std::map<int, Limit> limits;   // Those that the program has set.
  bool uses_membarrier = false;  // It has registered for the private, expedited kind.
  GlobalExit global_exit{*this};
  RegionHooks regions;
  std::mt19937_64 random;
  std::unique_ptr<Files> files;
  Address heap_start = 0, heap_end = 0;  // Of brk.

  std::optional<int> exit_code;
  int first_thread_code = 0;  // Becomes the exit code if every thread exits on its own.
  Cycle ended = 0;
  std::optional<Finding> failure;
  std::set<std::string> warnings;

  Accelerator* accelerator = nullptr;  // Null if the node has none.
};

// Maps the program, builds its stack, and returns the registers that it starts with.
Context exec(Process& process);

}  // namespace farside
