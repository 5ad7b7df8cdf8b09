// The kernel memory that holds threads' registers while they are off their cores. Only its
// addresses matter, for the traffic: the values themselves are in each thread's Context. A core
// moves only the registers of the extensions that it has.
#pragma once

#include <bit>
#include <vector>

#include "components/os/thread.h"
#include "components/os/virtual_memory.h"
#include "isa/extensions.h"

namespace farside {

class SaveAreas {
 public:
  explicit SaveAreas(VirtualMemory& memory) : memory_(memory) {}

  // With no memory left, all share the lowest addresses.
  static Address allocate(VirtualMemory& memory, Bytes size) {
    return memory.kernel_frames(std::bit_width((size - 1) / page_size)).value_or(0);
  }

  // At every switch, for a thread that has used its vector registers.
  void move_vectors(Thread& thread, isa::Extensions core, bool save, Bill& bill) {
    if (!isa::includes(core, isa::extensions("v"))) return;
    if (save && !thread.vector_area && thread.context.uses_vectors())
      thread.vector_area = take(free_vector_areas_, thread.context.vectors.size());
    if (thread.vector_area) bill.vector_states.push_back({*thread.vector_area, save});
  }

  // The others, when a thread migrates. An ordinary switch finds them in its own cache.
  void move_registers(Thread& thread, isa::Extensions core, bool save, Bill& bill) {
    constexpr Bytes file = sizeof(Context::x), fcsr = sizeof(Context::fcsr);
    if (!thread.register_area) thread.register_area = take(free_register_areas_, 3 * file + fcsr);
    const Address area = *thread.register_area;
    bill.traffic.push_back({area, file, save});
    if (isa::includes(core, isa::extensions("x")))
      bill.traffic.push_back({area + file, file, save});
    if (isa::includes(core, isa::extensions("f")))
      bill.traffic.push_back({area + 2 * file, file + fcsr, save});
  }

  void release(const Thread& thread) {
    if (thread.vector_area) free_vector_areas_.push_back(*thread.vector_area);
    if (thread.register_area) free_register_areas_.push_back(*thread.register_area);
  }

 private:
  Address take(std::vector<Address>& free, Bytes size) {
    if (free.empty()) return allocate(memory_, size);
    const Address area = free.back();
    free.pop_back();
    return area;
  }

  VirtualMemory& memory_;
  std::vector<Address> free_vector_areas_, free_register_areas_;
};

}  // namespace farside
