// The kernel memory that holds threads' vector registers while they are off their cores. Only its
// addresses matter, for the traffic: the values themselves are in each thread's Context.
#pragma once

#include <bit>
#include <vector>

#include "components/os/thread.h"
#include "components/os/virtual_memory.h"

namespace farside {

class VectorAreas {
 public:
  explicit VectorAreas(VirtualMemory& memory) : memory_(memory) {}

  // The thread has just left its core.
  void save(Thread& thread, Bill& bill) {
    if (!thread.vector_area && !thread.context.uses_vectors()) return;
    if (!thread.vector_area) thread.vector_area = take(thread.context.vectors.size());
    bill.vector_states.push_back({*thread.vector_area, true});
  }

  static void restore(const Thread& thread, Bill& bill) {
    if (thread.vector_area) bill.vector_states.push_back({*thread.vector_area, false});
  }

  void release(const Thread& thread) {
    if (thread.vector_area) free_.push_back(*thread.vector_area);
  }

 private:
  // With no memory left, threads share the lowest addresses.
  Address take(Bytes size) {
    if (free_.empty())
      return memory_.kernel_frames(std::bit_width((size - 1) / page_size)).value_or(0);
    const Address area = free_.back();
    free_.pop_back();
    return area;
  }

  VirtualMemory& memory_;
  std::vector<Address> free_;
};

}  // namespace farside
