// The arbiter beside each core. Namespace 0 stays in the core's own caches; every other namespace,
// and every bulk transfer, goes to the NIC.
#pragma once

#include <optional>
#include <utility>

#include "components/base/wiring.h"

namespace farside {

struct ArbiterStats : Stats {
  Counter local{*this, "local", "operations", "xBGAS accesses to namespace 0, served by the L1"};
  Counter loads{*this, "loads", "operations", "Loads and load-reserveds sent to the NIC"};
  Counter stores{*this, "stores", "operations", "Stores and store-conditionals sent to the NIC"};
  Counter atomics{*this, "atomics", "operations", "Atomic operations sent to the NIC"};
  Counter bulk_loads{*this, "bulk_loads", "operations", "Bulk loads sent to the NIC"};
  Counter bulk_stores{*this, "bulk_stores", "operations", "Bulk stores sent to the NIC"};
};

class CoreArbiter final : public Arbiter, private NicClient {
 public:
  CoreArbiter(CoreId core, isa::Hart& hart, AddressSpace& space, Nic& nic, StatRegistry& registry)
      : core_(core), hart_(hart), space_(space), nic_(nic), stats_{{"arbiter", core}} {
    registry.push_back(&stats_);
  }

  void report_to(Client& client) override { client_ = &client; }
  bool is_local(const isa::xbgas::Operation& operation) const override {
    return operation.space == 0 && !is_bulk(operation.action);
  }
  bool execute_locally(const isa::xbgas::Operation& operation, Reserver thread) override;
  bool send(const isa::xbgas::Operation& operation, Address pc) override;
  unsigned results_due() const override { return results_due_; }
  unsigned unacknowledged() const override { return unacknowledged_; }
  void drop_reservation() override { reserved_.reset(); }

 private:
  void result(const isa::xbgas::Operation& operation, std::uint64_t value) override;
  void acknowledged() override;
  void has_room() override { client_->remote_progress(0); }
  Stats::Counter& counter_for(isa::xbgas::Action action);

  CoreId core_;
  isa::Hart& hart_;
  AddressSpace& space_;
  Nic& nic_;
  Client* client_ = nullptr;
  unsigned results_due_ = 0;
  unsigned unacknowledged_ = 0;
  // The namespace of the last remote load-reserved. Its target knows whether it still holds.
  std::optional<std::uint64_t> reserved_;
  ArbiterStats stats_;
};

}  // namespace farside
