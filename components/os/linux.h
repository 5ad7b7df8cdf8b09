// The operating system: a model of Linux running one static process. No kernel code is executed.
#pragma once

#include <vector>

#include "components/os/process.h"

namespace farside {

class Linux final : public Kernel {
 public:
  Linux(const ProcessParams& params, const NodeContext& node, AddressSpace& space, Nlb& nlb,
        RegionHooks regions);

  Process& process() { return process_; }
  const Process& process() const { return process_; }
  // After every core has been added to the process's scheduler.
  void start();
  // What each live thread is doing.
  std::vector<Finding> threads();

  Turn schedule(CoreId core, Bill& bill) override;
  void system_call(CoreId core, Bill& bill) override;
  void trap(CoreId core, const isa::Trap& trap, Bill& bill) override;
  void wait_for_store(CoreId core) override;
  bool page_fault(Address address, Access access, Bill& bill) override;
  void charge_interrupt(Cycle cycles) override { process_.scheduler.core(0).steal(cycles); }
  void remote_fault(const RemoteFault& fault) override;
  Address namespace_entry(std::uint64_t id) override { return process_.namespaces.entry_of(id); }

 private:
  // Runs kernel code for the thread on a core.
  template <class Work>
  void serve(CoreId core, Bill& bill, Work work);
  void out_of_memory(std::optional<Address> address);
  void for_each_core(void (Core::*action)());

  Process process_;
  Context first_context_;
  CoreId acting_core_ = 0;  // Where the kernel is running. Core 0 serves the devices.
};

}  // namespace farside
