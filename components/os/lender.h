// The kernel's side of fast migration.
#pragma once

#include "components/base/thread_lender.h"
#include "components/os/process.h"

namespace farside {

class Lender final : public ThreadLender {
 public:
  explicit Lender(Process& process) : process_(process), scheduler_(process.scheduler) {}

  Costs costs() const override;
  Address set_aside(Bytes size) override;
  ThreadId lend(CoreId core, Bill& bill) override;
  void place(ThreadId thread, CoreId core, Bill& bill) override;
  void give_back(ThreadId thread, Errand errand) override;
  bool has_ended() const override { return process_.exit_code.has_value(); }
  bool has_signal(CoreId core) override;
  bool waits_for_store(CoreId core) const override;
  bool needs_kernel(std::uint64_t call) const override;
  bool needs_kernel(const isa::Trap& trap) const override;

 private:
  Process& process_;
  Scheduler& scheduler_;
};

}  // namespace farside
