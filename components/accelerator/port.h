// The time that shared memory takes: one bus out of the cluster, and then either path to memory.
#pragma once

#include "components/accelerator/agent.h"

namespace farside::accelerator {

class Port {
 public:
  explicit Port(Domain& domain) : domain_(domain) {}

  // Starts at once, and gives the cycle at which the access is over.
  Task<Cycle> access(Address physical, Bytes size, bool write, bool coherent, Cycle cycle) {
    const Settings& settings = domain_.settings;
    (coherent ? domain_.rab_stats.coherent_bytes : domain_.rab_stats.direct_bytes) += size;
    const Cycle beats = divide_up(size, settings.bus);
    const Cycle carried = bus_free_ = std::max(bus_free_, cycle) + beats;
    const Cycle answered =
        co_await touch(coherent ? domain_.coherent : domain_.direct, physical, size, write);
    co_return std::max(domain_.from_node(answered) + beats, carried) + settings.port_latency;
  }

  // When fewer than the most bursts are waiting for the bus.
  Cycle room_for_burst() const {
    const Settings& settings = domain_.settings;
    const Cycle backlog = (settings.outstanding - 1) * divide_up(settings.burst, settings.bus);
    return bus_free_ - std::min(bus_free_, backlog);
  }

  // Sends the lines from now, one a node cycle, and gives the node cycle of the last answer.
  Task<Cycle> touch(MemoryPort& memory, Address physical, Bytes size, bool write) {
    const Bytes line_size = domain_.settings.line;
    Cycle issued = domain_.node.timeline.now();
    Replies replies(domain_.node.timeline);
    for (Address line = align_down(physical, line_size); line < physical + size;
         line += line_size) {
      const bool whole_line = write && covers(physical, size, line, line_size);
      const Cycle done = memory.access({line, write, issued++, &replies, 0, whole_line});
      if (done == unknown) {
        ++replies.due;
      } else {
        replies.last = std::max(replies.last, done);
      }
    }
    if (replies.due != 0) co_await replies.all_in.sleep();
    co_return replies.last;
  }

 private:
  struct Replies final : MemoryClient {
    explicit Replies(Timeline& timeline) : all_in(timeline, Unit::os) {}
    void completed(std::uint32_t /*token*/, Cycle cycle) override {
      last = std::max(last, cycle);
      if (--due == 0) all_in.notify(cycle);
    }

    Wakeup all_in;
    unsigned due = 0;
    Cycle last = 0;
  };

  Domain& domain_;
  Cycle bus_free_ = 0;
};

}  // namespace farside::accelerator
