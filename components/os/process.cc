#include "components/os/process.h"

#include <sys/resource.h>

#include <filesystem>

#include "components/base/text.h"
#include "components/os/crash/report.h"
#include "components/os/errno.h"
#include "components/os/files/files.h"

namespace farside {
namespace {

std::uint64_t seed_for(std::uint64_t seed, NodeId node) {
  std::seed_seq sequence{seed, seed >> 32, std::uint64_t{node}};
  return std::mt19937_64(sequence)();
}

}  // namespace

std::string ResultPath::without_links(const std::string& path) {
  if (path.empty()) return path;
  std::error_code error;
  std::filesystem::path plain = std::filesystem::absolute(path, error);
  if (!error) plain = std::filesystem::weakly_canonical(plain, error);
  if (error) throw InputError("out: cannot use '", path, "' (", error.message(), ")");
  return plain.has_filename() ? plain : plain.parent_path();
}

Process::Process(const ProcessParams& settings, const NodeContext& context,
                 AddressSpace& address_space, Nlb& nlb, RegionHooks region_hooks)
    : params(settings),
      node(context),
      space(address_space),
      program(Program::load(params.program)),
      memory(params.paging, params.costs, seed_for(~params.seed, node.id), space, stats),
      namespaces(params.nodes, memory, space.memory(), nlb),
      scheduler(node, space, memory, node.clock.cycle_at(params.time_slice), params.cores,
                params.costs, stats),
      regions(std::move(region_hooks)),
      random(seed_for(params.seed, node.id)),
      files(std::make_unique<Files>(*this)) {
  node.stats.push_back(&stats);
}

// Threads go first, since one may hold a pipe, whose end would wake others.
Process::~Process() { scheduler.clear(); }

void Process::exit(int code) {
  exit_code = code & 0xff;
  ended = node.timeline.now();
  timers.clear();
  global_exit.cancel();
  for (Thread* thread : scheduler.live()) scheduler.exit(*thread);
}

Limit Process::limit(int resource) const {
  if (const auto set = limits.find(resource); set != limits.end()) return set->second;
  switch (resource) {
    case RLIMIT_STACK:
      return {params.stack, never};
    case RLIMIT_NOFILE:
      return {1024, 65536};
    case RLIMIT_NPROC:
      return {most_threads, most_threads};
    case RLIMIT_SIGPENDING:
      return {Signals::most_queued, Signals::most_queued};
    case RLIMIT_NICE:
    case RLIMIT_RTPRIO:
      return {0, 0};
    case RLIMIT_CORE:
      return {0, never};
    default:
      return {never, never};
  }
}

void Process::fill_randomly(std::span<std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += sizeof(std::uint64_t)) {
    const std::uint64_t word = random();
    std::memcpy(&bytes[done], &word, std::min(sizeof word, bytes.size() - done));
  }
}

Finding Process::finding_at(Address pc, const std::string& cause,
                            std::optional<Address> address) const {
  return {node.timeline.now(), pc, program->function_name(pc), address, cause, {}};
}

void Process::fail(CoreId core, const std::string& cause, std::optional<Address> address) {
  if (failure) return;
  Context context;
  context.save(scheduler.hart(core));
  Finding finding = finding_at(context.pc, cause, address);
  finding.detail = backtrace_of(*this, context) + registers_of(context);
  fail(finding);
}

void Process::fail(Finding finding) {
  if (failure) return;
  failure = std::move(finding);
  ended = node.timeline.now();
  node.timeline.halt();
}

void Process::warn(const std::string& text) {
  constexpr std::size_t most_warnings = 64;
  if (warnings.contains(text)) return;
  warnings.insert(warnings.size() < most_warnings ? text : "further warnings were left out");
}

void Process::finish() {
  try {
    files->finish();
  } catch (const Fatal& error) {
    fail(finding_at(scheduler.hart(0).pc, error.cause, {}));
  }
}

}  // namespace farside
