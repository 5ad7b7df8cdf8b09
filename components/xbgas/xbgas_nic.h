// The xBGAS network interface, in three in-order pipelines:
//
//   requester  looks up the NLB, cuts bulk transfers into packets and sends requests;
//   target     translates incoming requests, executes them in memory and answers, without the core;
//   lander     writes the data of bulk loads to local memory.
//
// Data moves in order of arrival, so operations from one node to another take effect in the order
// they were issued. Packets to the node itself turn around inside the NIC.
//
// With shmem.transport=rdma, a WorkQueue also feeds the requester.
#pragma once

#include <deque>
#include <vector>

#include "components/base/shmem_params.h"
#include "components/base/slot_pool.h"
#include "components/base/wiring.h"
#include "components/xbgas/dma.h"
#include "components/xbgas/remote_stats.h"
#include "components/xbgas/work_queue.h"
#include "network/cluster_size.h"

namespace farside {

struct NicStats : Stats {
  Counter requests_sent{*this, "requests_sent", "packets", "Requests that left, loopback included"};
  Counter requests_served{*this, "requests_served", "packets", "Requests executed and answered"};
  Counter responses_received{*this, "responses_received", "packets",
                             "Answers to this node's requests"};
  Counter bytes_sent{*this, "bytes_sent", "bytes", "Headers and payload sent, before flit padding"};
  Counter bytes_received{*this, "bytes_received", "bytes", "Headers and payload received"};
  Counter payload_bytes_sent{*this, "payload_bytes_sent", "bytes",
                             "Payload alone, in requests and responses"};
  Counter operations{*this, "operations", "operations", "This node's remote operations completed"};
  Counter operation_cycles{*this, "operation_cycles", "cycles",
                           "Their latencies added up, from issue to the last response"};
};

class XbgasNic final : public Nic, private WorkQueue::Sender {
 public:
  struct Settings : Params {
    Cycle latency = nested<NicLatency>().value;
    Bytes header = size("nic.header", "4B", {1, 256},
                        "On every packet. The xBGAS paper counts 32 bits, and no address");
    std::uint64_t queue = count("nic.queue", "64", {1, 65536},
                                "Unfinished operations before a core stalls (an assumption)");
    std::uint64_t window =
        count("nic.window", "64", {1, 65536}, "Unanswered request packets (an assumption)");
    bool rdma = nested<ShmemParams>().rdma;
    NodeId nodes = nested<ClusterSize>().nodes;
  };

  static std::vector<Statistic> statistics() {
    return declarations_of(NicStats{{"nic"}}, LatencyParts{{"nic"}}, LatencyHistograms{{"latency"}},
                           TrafficStats{{"traffic"}}, WorkQueueStats{{"rdma"}});
  }

  XbgasNic(const Settings& settings, const NicWiring& wiring);

  void start() override;
  bool submit(const NicRequest& request) override;
  void receive(PacketPtr packet, Cycle cycle) override;
  bool busy() const override {
    return operations_.size() != 0 || (work_queue_ && work_queue_->busy());
  }

 private:
  struct Transfer {
    NicRequest request;
    Cycle issued;
    Journey journey;  // Up to the latest packet sent.
    NodeId target = 0;
    std::uint64_t packets_due = 1;  // One more than are unanswered, until the last has been sent.
    bool from_work_queue = false;   // Then `target` is given, and the NLB plays no part.
    std::span<const std::byte> inline_data = {};
  };

  // A queue of work that one coroutine serves.
  template <class Item>
  struct Pipeline {
    explicit Pipeline(const NicWiring& wiring)
        : dma(wiring), has_work(wiring.node.timeline, Unit::nic) {}

    std::deque<Item> items;
    Dma dma;
    Wakeup has_work;
    Task<> task;
  };

  template <void (XbgasNic::*Method)(PacketPtr)>
  struct WhenAccessed final : Dma::Listener {
    explicit WhenAccessed(XbgasNic& owner) : nic(owner) {}
    void accessed(std::uint64_t token) override { (nic.*Method)(nic.unpark(token)); }
    XbgasNic& nic;
  };

  // requester.cc
  bool post(const NicRequest& request, NodeId target, std::span<const std::byte> data) override;
  Task<> run_requester();
  Task<std::optional<NodeId>> read_namespace_table(std::uint64_t namespace_id);
  Task<bool> send_bulk(std::uint32_t tag);
  PacketPtr request_packet(std::uint32_t tag, Address address, Bytes size);
  void send_request(PacketPtr packet);
  void take_response(PacketPtr packet);
  Task<> run_lander();
  void landed(PacketPtr packet);
  void count_down(std::uint32_t tag, const Journey& journey);
  void measure(const Transfer& transfer, const Journey& journey);
  void fault(std::uint32_t tag, Address address, const std::string& cause);

  // target.cc
  Task<> run_target();
  void execute(PacketPtr packet, const Extent& extent);
  void respond(PacketPtr packet);

  void send(PacketPtr packet);
  void arrive(std::uint64_t token);
  std::uint64_t park(PacketPtr packet) { return parked_.add(std::move(packet)); }
  PacketPtr unpark(std::uint64_t token);

  Settings settings_;
  NicWiring wiring_;
  Timeline& timeline_;
  SlotPool<Transfer> operations_;
  SlotPool<PacketPtr> parked_;  // Packets waiting for an event.
  std::uint64_t unanswered_ = 0;
  std::vector<NicClient*> refused_;
  Pipeline<std::uint32_t> requester_;
  Pipeline<PacketPtr> target_;
  Pipeline<PacketPtr> lander_;
  WhenAccessed<&XbgasNic::respond> served_{*this};
  WhenAccessed<&XbgasNic::landed> written_{*this};
  std::unique_ptr<WorkQueue> work_queue_;
  NicStats stats_{{"nic"}};
  LatencyParts parts_{{"nic"}};
  LatencyHistograms histograms_{{"latency"}};
  TrafficStats traffic_{{"traffic"}};
};

}  // namespace farside
