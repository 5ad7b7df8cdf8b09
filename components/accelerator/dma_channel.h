// One hart's channel of the DMA engine. It moves its transfers in order, between the scratchpad and
// shared memory, in aligned bursts that share the bus with the other channels. A burst that misses
// in the RAB sleeps and retries as a hart does.
#pragma once

#include <cstring>
#include <deque>

#include "components/accelerator/rab.h"
#include "components/accelerator/scratchpad.h"

namespace farside::accelerator {

class DmaChannel {
 public:
  static constexpr std::size_t depth = 16;

  struct Transfer {
    Address local, shared;
    Bytes size;
    bool outward;
    Address pc;
  };

  DmaChannel(Domain& domain, Rab& rab, Port& port, Scratchpad& scratchpad, Agent& owner)
      : domain_(domain),
        rab_(rab),
        port_(port),
        scratchpad_(scratchpad),
        owner_(owner),
        agent_(domain),
        requester_(rab.add_requester(agent_)) {}

  void push(const Transfer& transfer) {
    queue_.push_back(transfer);
    agent_.wake(Awaits::work, owner_.cycle);
  }
  std::size_t pending() const { return queue_.size(); }

  Task<> run() {
    while (true) {
      if (queue_.empty()) co_await agent_.sleep(Awaits::work);
      co_await move(queue_.front());
      queue_.pop_front();
      owner_.wake(Awaits::dma, agent_.cycle);
    }
  }

 private:
  Task<> move(Transfer transfer) {
    const Settings& settings = domain_.settings;
    agent_.pc = transfer.pc;
    for (Bytes done = 0; done < transfer.size && !domain_.offload.abandoned();) {
      if (in_flight_.size() == settings.outstanding) co_await retire();
      do {
        agent_.cycle = std::max(agent_.cycle, port_.room_for_burst());
        co_await agent_.sync();
      } while (agent_.cycle < port_.room_for_burst());

      const Address shared = transfer.shared + done;
      const Bytes size = std::min(transfer.size - done, settings.burst - shared % settings.burst);
      const Rab::Target target =
          co_await rab_.translate(requester_, shared, size, transfer.outward);
      std::byte* const far = domain_.space.memory().at(target.physical);
      std::byte* const near = scratchpad_.at(transfer.local + done);
      std::memcpy(transfer.outward ? far : near, transfer.outward ? near : far, size);
      if (transfer.outward) domain_.space.stored(shared, size, nobody);
      in_flight_.push_back(
          port_.access(target.physical, size, transfer.outward, target.coherent, agent_.cycle));
      domain_.stats.dma_bytes += size;
      done += size;
    }
    while (!in_flight_.empty()) co_await retire();
    co_await agent_.sync();
  }

  Task<> retire() {
    Task<Cycle> oldest = std::move(in_flight_.front());
    in_flight_.pop_front();
    const Cycle done = co_await oldest;
    agent_.cycle = std::max(agent_.cycle, done);
  }

  Domain& domain_;
  Rab& rab_;
  Port& port_;
  Scratchpad& scratchpad_;
  Agent& owner_;
  Agent agent_;
  unsigned requester_;
  std::deque<Transfer> queue_;
  std::deque<Task<Cycle>> in_flight_;
};

}  // namespace farside::accelerator
