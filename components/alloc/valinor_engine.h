// The programmable allocation engine of the Valinor thesis, and its software and fixed variants.
//
//   walker_side.cc  a failed walk: translate, then the VMA filter, then allocate
//   kernel_side.cc  what the OS asks: installing, freeing, and pages that it touches itself
//
// A node has one. Every core and the NIC share its queue.
#pragma once

#include <memory>
#include <set>

#include "components/alloc/area_filter.h"
#include "components/alloc/holdings.h"
#include "components/alloc/telemetry.h"
#include "components/alloc/zeroer.h"
#include "components/base/wiring.h"

namespace farside::alloc {

class ValinorEngine final : public AllocationEngine {
 public:
  using Settings = alloc::Settings;

  static std::vector<Statistic> statistics() { return declarations_of(EngineStats{{"alloc"}}); }
  // Null under alloc.mode=os.
  static std::unique_ptr<AllocationEngine> make(const Settings& settings,
                                                const EngineWiring& wiring);

  ValinorEngine(const Settings& settings, const EngineWiring& wiring);

  MemoryPort& watch(MemoryPort& below) override;
  void connect(MemoryPort& coherent) override;
  sv39::Entry leaf_of(Address page) const override { return holdings_.leaf_of(page); }
  Task<> resolve(Address address, Access access, Origin origin, Requester& requester) override;

  Address reserved_from() const override { return layout_.tree; }
  Cycle boot(Host& host) override;
  bool is_hardware() const override { return settings_.mode != Mode::software; }
  std::optional<Address> place(Address page, const Region& region, Bill& bill) override;
  std::vector<Page> pages_in(Address begin, Address end) const override {
    return holdings_.pages_in(begin, end);
  }
  void hand_over(Address page) override { holdings_.hand_over(page); }
  void free(Address begin, Address end, Bill& bill) override;
  std::int64_t ioctl(std::uint64_t command, std::uint64_t value, Bill& bill) override;
  std::int64_t install(const std::string& library, Bill& bill) override;
  void enable(bool allocating) override { allocating_ = allocating; }

 private:
  // The time that one call of the policy will take.
  struct Errand {
    Work work;
    std::vector<Address> to_clear;
    bool awaits_zeroer = false;
  };

  // walker_side.cc
  Task<bool> first_touch(Address page, Access access, const Origin& origin);
  bool translate(Address page, Work& work);
  std::optional<Address> allocate(Address page, sv39::Entry permissions, Errand& errand);
  Task<> spend(const Errand& errand);
  void wake_background();
  Task<> work_in_background();

  // kernel_side.cc
  std::unique_ptr<Policy> make_policy(const std::string& library);
  void start_policy(std::unique_ptr<Policy> policy, const std::string& name, Bill& bill);
  Cycle clear_pool();
  void charge(Errand errand, Bill& bill);
  void run_on_core(Errand& errand, Bill& bill);

  // Runs the policy. After any misconduct the run is over, and nothing more is asked of it.
  template <class Call>
  void guarded(Call call) {
    try {
      if (!stopped_) call();
    } catch (const Misconduct& misconduct) {
      stopped_ = true;
      host_->fail({timeline_.now(),
                   misconduct.pc,
                   misconduct.function,
                   {},
                   concat("allocation library '", name_, "' ", misconduct.what)});
    }
  }

  Settings settings_;
  Layout layout_;
  NodeContext node_;
  Timeline& timeline_;
  PhysicalMemory& memory_;
  Host* host_ = nullptr;
  EngineStats stats_{{"alloc"}};
  Holdings holdings_;
  Telemetry telemetry_;
  AreaFilter filter_;
  WorkQueue queue_, filter_queue_;
  Zeroer zeroer_;
  std::unique_ptr<Policy> policy_;
  std::string name_;
  Origin origin_;
  bool allocating_;
  bool stopped_ = false;
  std::set<Address> declined_;  // Pages whose faults are on their way to the OS.
  bool background_due_ = false;
  Wakeup background_wakeup_;
  Task<> background_;
};

}  // namespace farside::alloc
