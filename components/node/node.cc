#include "components/node/node.h"

#include <algorithm>

#include "components/accelerator/cluster.h"
#include "components/base/host_memory.h"
#include "components/base/text.h"

namespace farside {
namespace {

// Both engines count picoseconds in 64 bits, and a timeout may lie nearly as far again ahead.
constexpr Picoseconds longest_run = 9'000'000'000'000'000'000;

Cycle limit_of(const Node::Settings& settings) {
  return std::min(settings.limit == 0 ? never : settings.limit,
                  settings.core_clock.cycle_at(longest_run));
}

// A lone node hears from nobody, so it has nothing to miss in a long step.
Timeline::Steps steps_of(const Node::Settings& settings) {
  return {.length =
              std::min(settings.quantum, settings.process.nodes > 1 ? settings.nic_latency : never),
          .lead = settings.cores.all() > 1 ? settings.core_quantum : never,
          .limit = limit_of(settings)};
}

}  // namespace

std::vector<Statistic> Node::statistics() {
  return declarations_of(NodeStats{{"node"}}, L1Stats{{"l1i"}}, L1Stats{{"l1d"}},
                         L1DataStats{{"l1d"}}, ArbiterStats{{"arbiter"}}, OsStats{{"os"}},
                         accelerator::ClusterStats{{"accelerator"}}, accelerator::RabStats{{"rab"}},
                         migration::MigrationStats{{"migration"}});
}

Node::Cpu::Cpu(Node& node, CoreId id, const Settings& settings, const NodeParts& parts)
    : hart(static_cast<unsigned>(settings.cores.vector_bits)),
      mmu(parts.mmu({node.context_, node.space_, id, &hart, false, node.sharing_.get()})),
      l1i(settings.l1.instruction, id, node.bus_, node.registry_),
      l1d(settings.l1.data, id, node.bus_, node.registry_),
      vector(parts.vector({node.context_, id, hart, *mmu,
                           [&] {
                             return parts.mmu({node.context_, node.space_, id, nullptr, true,
                                               node.sharing_.get()});
                           },
                           l1d, node.bus_})),
      arbiter(id, hart, node.space_, *node.nic_, node.registry_),
      core(parts.core({node.context_, id, hart, node.space_, *mmu, l1i, l1d, *vector, arbiter,
                       node.firmware_ ? static_cast<Kernel&>(*node.firmware_) : node.kernel_,
                       node.kernel_.process().program, settings.cores.isas[id]})) {}

Node::Node(NodeId id, const Settings& settings, const NodeParts& parts, NodeHost& host,
           NetworkPort& network)
    : host_(host),
      timeline_(steps_of(settings)),
      tracer_(NodeTracer::make(settings.trace, settings.process, id, settings.core_clock)),
      context_{id, settings.core_clock, timeline_, registry_, tracer_.get()},
      limit_(limit_of(settings)),
      fast_forward_(settings.fast_forward),
      space_(settings.memory.capacity, settings.memory.line),
      sharing_(settings.cores.all() > 1 ? std::make_unique<PageSharing>(settings.cores.all())
                                        : nullptr),
      memory_(parts.memory(context_)),
      engine_(parts.engine({context_, space_.memory()})),
      bus_(engine_ ? engine_->watch(*memory_) : *memory_),
      nlb_(parts.nlb(context_)),
      kernel_(settings.process, context_, space_with_engine(), *nlb_, region_hooks()),
      nic_mmu_(parts.mmu({context_, space_, 0, nullptr})),
      nic_(parts.nic(
          {context_, space_, *nic_mmu_, *nlb_, bus_, settings.memory.line, network, kernel_})) {
  registry_.push_back(&stats_);
  if (settings.cores.migration == CoreSet::Migration::fast)
    firmware_.emplace(settings.migration, context_, space_, kernel_, lender_);
  for (CoreId core = 0; core < settings.cores.all(); ++core) {
    Cpu& cpu = *cpus_.emplace_back(std::make_unique<Cpu>(*this, core, settings, parts));
    kernel_.process().scheduler.add_core(*cpu.core, cpu.hart, cpu.arbiter);
    if (firmware_) firmware_->add_core(*cpu.core, cpu.hart, *cpu.vector);
  }
  if (settings.accelerator.present) {
    accelerator_ = std::make_unique<accelerator::Cluster>(
        settings.accelerator, accelerator::Wiring{context_, space_, bus_, bus_.below(), kernel_});
    kernel_.process().accelerator = accelerator_.get();
  }
}

// The OS boots the engine as it loads the program.
AddressSpace& Node::space_with_engine() {
  if (engine_) engine_->connect(bus_);
  space_.engine = engine_.get();
  return space_;
}

RegionHooks Node::region_hooks() {
  return {.begin =
              [this](const std::string& name) {
                settle(timeline_.now() + 1);  // The marker itself has just retired.
                if (!std::exchange(has_regions_, true)) begin_first_region();
                if (tracer_) tracer_->begin_region(name, timeline_.now() + 1);
                return ledger_.begin(name);
              },
          .end =
              [this](const std::string& name) {
                settle(timeline_.now() + 1);
                if (tracer_) tracer_->end_region(name, timeline_.now() + 1);
                return ledger_.end(name);
              }};
}

void Node::start() {
  nic_->start();
  for (const auto& cpu : cpus_) cpu->core->start();
  kernel_.start();
  arm();
  // A node that waits for another's answer has no event to bring it to the limit.
  if (limit_ < context_.clock.cycle_at(longest_run)) host_.activate_at(context_.id, limit_);
}

void Node::activate(Cycle now) {
  if (now != armed_ && now != limit_) return;
  armed_ = never;
  progress_.reached(now);
  timeline_.enter(now);
  run();
}

void Node::receive(PacketPtr packet, Cycle now, Cycle arrival) {
  timeline_.enter(now);
  nic_->receive(std::move(packet), arrival);
  arm();
}

void Node::complete(MemoryClient& client, std::uint32_t token, Cycle now) {
  timeline_.enter(now);
  timeline_.got_reply();
  client.completed(token, now);
  run();
}

// Whether a tick or a refresh falls in a short region would otherwise be an accident of how long
// the set-up took, and so differ after fast-forwarding.
void Node::begin_first_region() {
  if (fast_forward_) host_.began_timing();
  begin_timing();
  kernel_.process().scheduler.centre_ticks();
  memory_->reset_dram(timeline_.now());
}

void Node::begin_timing() {
  if (!std::exchange(fast_forward_, false)) return;
  memory_->begin_timing();
  for (const auto& cpu : cpus_) cpu->core->begin_timing();
}

void Node::run() {
  timeline_.run();
  if (HostMemory::is_exhausted()) [[unlikely]] {
    kernel_.process().fail(0, HostMemory::exhausted);
  }
  arm();
  const NodeState now = state();
  if (now != reported_) host_.state_changed(std::exchange(reported_, now), now);
}

void Node::arm() {
  const Cycle next = timeline_.next_activation();
  if (next >= armed_) return;
  armed_ = next;
  host_.activate_at(context_.id, next);
}

// Every request is answered, so a packet is in flight only while its requester's NIC is busy.
NodeState Node::state() const {
  const Process& process = kernel_.process();
  if (process.failure) return NodeState::failed;
  if (process.scheduler.all_blocked() && !nic_->busy()) {
    return process.exit_code ? NodeState::exited : NodeState::blocked;
  }
  return timeline_.reached_limit() ? NodeState::at_limit : NodeState::running;
}

void Node::settle(Cycle cycle) {
  for (const auto& cpu : cpus_) cpu->core->settle(cycle);
  stats_.cycles += std::max(cycle, stats_.cycles.value()) - stats_.cycles.value();
}

NodeReport Node::finish() {
  Process& process = kernel_.process();
  process.finish();
  if (tracer_) tracer_->finish(timeline_.now(), process);
  NodeReport report{.id = context_.id,
                    .state = state(),
                    .exit_code = process.exit_code,
                    .was_timed = !fast_forward_,
                    .failure = process.failure};
  for (const auto& cpu : cpus_) {
    report.cycles = std::max(report.cycles, cpu->core->cycle());
    report.instructions += cpu->core->instructions();
  }
  if (report.state == NodeState::at_limit) report.cycles = limit_;
  if (report.cycles >= context_.clock.cycle_at(longest_run))
    process.warn("no run lasts longer than 9,000,000 simulated seconds, whatever limit.cycles is");
  settle(report.cycles);
  if (!report.failure) report.threads = kernel_.threads();
  report.warnings.assign(process.warnings.begin(), process.warnings.end());
  const Ledger::Sheet totals = ledger_.totals();
  report.stats_rows = ledger_.rows(context_.id, totals);
  for (const auto& entry : totals) {
    const auto& [unit, address, statistic] = entry.first;
    if (unit == "function") report.functions[address] = process.program->function_name(address);
  }
  report.program_sha256 = process.program->sha256;
  return report;
}

}  // namespace farside
