// The front of a conventional RDMA NIC, for shmem.transport=rdma. Software writes descriptors into
// a ring in its own memory and rings a doorbell. The NIC fetches them, checks each against the
// registered memory, and in their order reports them complete by writing a count.
// workloads/runtime/rdma.c is the driver.
//
// Behind this front everything is the xBGAS NIC's: the place in the node, the packets, the target
// side and paging on demand. So the two transports differ only in how work is handed over. Memory
// is registered alike on every node, which lets the requester check keys for the target.
#pragma once

#include <array>
#include <deque>
#include <span>

#include "components/xbgas/dma.h"

namespace farside {

struct WorkQueueStats : Stats {
  Counter doorbells{*this, "doorbells", "stores", "Writes to the doorbell register"};
  Counter descriptors{*this, "descriptors", "descriptors", "Descriptors fetched from memory"};
  Counter completion_writes{*this, "completion_writes", "stores",
                            "Writes of the count of completions; one may report several"};
};

class WorkQueue final : private Dma::Listener {
 public:
  // The cores have no uncached memory, so an extended store to this namespace stands for one.
  static constexpr std::uint64_t register_space = ~std::uint64_t{0};

  class Sender {
   public:
    // As Nic::submit(), without the NLB. A bulk store sends `data`, if any, in place of its buffer.
    virtual bool post(const NicRequest& request, NodeId target,
                      std::span<const std::byte> data) = 0;

   protected:
    ~Sender() = default;
  };

  WorkQueue(const NicWiring& wiring, NodeId nodes, Sender& sender);

  void start();
  void write_register(const NicRequest& request);
  bool busy() const { return reported_ != rung_; }

 private:
  // These two are laid out as in the guest.
  struct Setup {
    Address ring = 0;
    std::uint64_t entries = 0;
    Address count = 0;
    std::array<std::array<Address, 2>, 2> regions{};  // Where each key's memory begins and ends.
  };
  struct Descriptor {
    std::uint16_t opcode, key;
    std::uint32_t node;
    Address remote;
    Bytes bytes;
    Address local;
    std::array<std::uint64_t, 4> values;  // Inline data, or an atomic's operand and expected value.
  };

  struct Work final : NicClient {
    explicit Work(WorkQueue& owner) : queue(owner) {}
    void result(const isa::xbgas::Operation& /*operation*/, std::uint64_t found) override {
      value = found;
    }
    void acknowledged() override;
    void has_room() override;

    WorkQueue& queue;
    Descriptor descriptor{};
    bool arrived = false, done = false, returns_value = false;
    std::uint64_t value = 0;
  };

  void set_up(Address address);
  void acknowledge_store(std::uint64_t unused);
  Task<> run_fetcher();
  void accessed(std::uint64_t token) override;
  void issue(std::uint64_t unused = 0);
  bool check(const Descriptor& descriptor);
  Task<> run_reporter();
  Task<bool> write(Address address, std::uint64_t value, Bytes size);
  void fault(Address address, const std::string& cause);
  Work& work(std::uint64_t number) { return work_[number - retired_]; }

  NicWiring wiring_;
  Timeline& timeline_;
  NodeId nodes_;
  Sender& sender_;
  Setup setup_;
  NicRequest last_store_{};  // A fault blames it.
  std::deque<NicClient*> storers_;
  // How many descriptors have reached each stage.
  std::uint64_t rung_ = 0, fetched_ = 0, issued_ = 0, retired_ = 0, reported_ = 0;
  std::deque<Work> work_;  // Fetched and not yet retired.
  Dma fetcher_dma_, reporter_dma_;
  Wakeup can_fetch_, can_report_;
  Task<> fetcher_, reporter_;
  WorkQueueStats stats_{{"rdma"}};
};

}  // namespace farside
