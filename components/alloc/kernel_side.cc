// What the engine does for the OS. The time goes on the bill of whoever entered the kernel.
#include <cerrno>

#include "components/alloc/fixed_circuit.h"
#include "components/alloc/library.h"
#include "components/alloc/valinor_engine.h"

namespace farside::alloc {
namespace {

constexpr std::string_view circuits_policy = "ultrafast";
// In the fault handler there is no idle hart, so this much background work follows each call.
constexpr unsigned most_inline_pieces = 64;

}  // namespace

ValinorEngine::ValinorEngine(const Settings& settings, const EngineWiring& wiring)
    : settings_(settings),
      layout_(settings),
      node_(wiring.node),
      timeline_(node_.timeline),
      memory_(wiring.memory),
      holdings_(layout_),
      telemetry_(*settings.geometry, node_.clock),
      filter_(settings, layout_, stats_),
      queue_(timeline_, settings.geometry->line),
      filter_queue_(timeline_, settings.geometry->line),
      zeroer_(settings, layout_, timeline_, stats_),
      allocating_(settings.start == Settings::Start::boot),
      background_wakeup_(timeline_, Unit::os),
      background_(work_in_background()) {
  node_.stats.push_back(&stats_);
}

std::unique_ptr<AllocationEngine> ValinorEngine::make(const Settings& settings,
                                                      const EngineWiring& wiring) {
  if (settings.mode == Mode::os) return nullptr;
  return std::make_unique<ValinorEngine>(settings, wiring);
}

MemoryPort& ValinorEngine::watch(MemoryPort& below) {
  telemetry_.connect(below);
  return telemetry_;
}

void ValinorEngine::connect(MemoryPort& coherent) {
  queue_.connect(coherent);
  filter_queue_.connect(coherent);
  zeroer_.connect(coherent);
}

// Like exec, the library's own set-up is over before time starts. Clearing the pool is not.
Cycle ValinorEngine::boot(Host& host) {
  host_ = &host;
  const std::string name(settings_.mode == Mode::fixed ? circuits_policy : settings_.library);
  std::unique_ptr<Policy> policy;
  try {
    policy = make_policy(settings_.library);
  } catch (const InputError& error) {
    throw InputError("alloc.library '", settings_.library, "': ", error.what());
  }
  Bill before_time_starts;
  start_policy(std::move(policy), name, before_time_starts);
  return clear_pool();
}

std::int64_t ValinorEngine::install(const std::string& library, Bill& bill) {
  if (settings_.mode == Mode::fixed && library != circuits_policy) return -EOPNOTSUPP;
  std::unique_ptr<Policy> policy;
  try {
    policy = make_policy(library);
  } catch (const InputError& error) {
    host_->warn(concat("farside_alloc_install of '", library, "' failed: ", error.what()));
    return -ENOENT;
  }
  allocating_ = false;
  host_->evict(bill);
  start_policy(std::move(policy), library, bill);
  bill.cycles += clear_pool();
  return 0;
}

std::unique_ptr<Policy> ValinorEngine::make_policy(const std::string& library) {
  const bool compiled =
      library.ends_with(".c") && library == settings_.library && !settings_.image.empty();
  const std::string path = compiled ? settings_.image : locate_library(library);
  if (settings_.mode == Mode::fixed) {
    return std::make_unique<FixedCircuit>(settings_, layout_, memory_, stats_);
  }
  return std::make_unique<Library>(
      host_->load(path), Library::Surroundings{settings_, layout_, node_, memory_, telemetry_,
                                               zeroer_, origin_, stats_});
}

void ValinorEngine::start_policy(std::unique_ptr<Policy> policy, const std::string& name,
                                 Bill& bill) {
  policy_ = std::move(policy);
  name_ = name;
  origin_ = bill.origin;
  Errand errand;
  guarded([&] { policy_->install(errand.work); });
  for (const std::string& parameter : policy_->unread_parameters()) {
    host_->warn(concat("alloc.parameters has '", parameter, "', which allocation library '", name,
                       "' did not read as it was installed"));
  }
  charge(std::move(errand), bill);
  wake_background();
}

// Clearing the whole pool streams to DRAM at its full bandwidth, past the caches.
Cycle ValinorEngine::clear_pool() {
  if (settings_.zeroing == Zeroing::background) zeroer_.sweep();
  if (settings_.zeroing != Zeroing::install) return 0;
  zeroer_.all_cleared();
  const Geometry& geometry = *settings_.geometry;
  stats_.lines_installed += settings_.pool / geometry.line;
  const double seconds = static_cast<double>(settings_.pool) /
                         static_cast<double>(geometry.dram.peak_bytes_per_second());
  return node_.clock.cycle_at(static_cast<Picoseconds>(seconds * 1e12));
}

std::optional<Address> ValinorEngine::place(Address page, const Region& region, Bill& bill) {
  const bool declined = declined_.erase(page) != 0;
  if (!allocating_) return std::nullopt;
  if (!region.anonymous) {
    ++stats_.fallbacks_file;
    return std::nullopt;
  }
  std::optional<Address> frame;
  if (!declined) {
    origin_ = bill.origin;
    Errand errand;
    frame = allocate(page, region.permissions, errand);
    charge(std::move(errand), bill);
  }
  if (!frame) ++stats_.fallbacks_full;
  return frame;
}

// The OS leaves out each stretch of 2 MiB that has none of the engine's pages, so that unmapping a
// large and sparse area does not send a library over all of it.
void ValinorEngine::free(Address begin, Address end, Bill& bill) {
  const std::vector<Page> pages = holdings_.pages_in(begin, end);
  if (pages.empty()) return;
  origin_ = bill.origin;
  Errand errand;
  for (const Page& page : pages) {
    holdings_.remove(page);
    memory_.release(page.frame);
    zeroer_.dirtied(page.frame);
    if (settings_.zeroing == Zeroing::background) zeroer_.clear_ahead(page.frame);
    if (settings_.zeroing == Zeroing::install && zeroer_.take(page.frame)) {
      errand.to_clear.push_back(page.frame);
    }
  }
  stats_.pages_freed += pages.size();
  for (auto first = pages.begin(), last = first; first != pages.end(); first = ++last) {
    while (last + 1 != pages.end() && last[1].address - last->address <= huge_page_size) ++last;
    guarded([&] {
      policy_->free(first->address / page_size, last->address / page_size + 1, errand.work);
    });
  }
  charge(std::move(errand), bill);
}

std::int64_t ValinorEngine::ioctl(std::uint64_t command, std::uint64_t value, Bill& bill) {
  if (command == install_command) return -EINVAL;
  origin_ = bill.origin;
  Errand errand;
  std::int64_t result = 0;
  guarded([&] { result = policy_->ioctl(command, value, errand.work); });
  charge(std::move(errand), bill);
  return result;
}

void ValinorEngine::charge(Errand errand, Bill& bill) {
  if (is_hardware()) {
    errand.work.cycles += settings_.latency;
  } else {
    run_on_core(errand, bill);
    if (!errand.awaits_zeroer) return;
  }
  bill.waits.emplace_back([this, errand = std::move(errand)] { return spend(errand); });
}

void ValinorEngine::run_on_core(Errand& errand, Bill& bill) {
  Work work = std::exchange(errand.work, {});
  guarded([&] {
    for (unsigned piece = 0; policy_->has_background() && piece < most_inline_pieces; ++piece) {
      if (!policy_->background(work)) break;
    }
  });
  for (const Address frame : std::exchange(errand.to_clear, {})) {
    work.access(frame, page_size, Work::Kind::write);
  }
  bill.cycles += work.cycles;
  for (const Work::Step& step : work.steps) {
    bill.cycles += step.after;
    bill.traffic.push_back({step.physical, step.size, step.kind != Work::Kind::read});
  }
}

}  // namespace farside::alloc
