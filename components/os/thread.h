#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "components/base/units.h"
#include "isa/hart.h"

namespace farside {

// Everything a thread keeps in a hart.
struct Context {
  Address pc = 0;
  std::array<std::uint64_t, 32> x{}, f{}, e{};
  std::uint64_t fcsr = 0;
  isa::Hart::VectorControl vector_control{0, 0, std::uint64_t{1} << 63,
                                          0};  // vtype starts illegal.
  std::vector<std::byte> vectors;              // Empty stands for all zeros.

  void save(isa::Hart& hart) {
    pc = hart.pc;
    std::copy_n(hart.x, x.size(), x.begin());
    std::ranges::copy(hart.e, e.begin());
    for (unsigned index = 0; index < f.size(); ++index) f[index] = hart.f(index);
    fcsr = hart.fcsr();
    vector_control = hart.vector_control();
    vectors.assign(hart.vector_registers(), hart.vector_registers() + 32 * hart.vector_bytes());
  }

  void restore(isa::Hart& hart) const {
    hart.pc = pc;
    std::copy(x.begin() + 1, x.end(), hart.x + 1);
    std::ranges::copy(e, std::begin(hart.e));
    for (unsigned index = 0; index < f.size(); ++index) hart.set_f(index, f[index]);
    hart.set_fcsr(fcsr);
    hart.set_vector_control(vector_control);
    std::fill_n(hart.vector_registers(), 32 * hart.vector_bytes(), std::byte{0});
    std::ranges::copy(vectors, hart.vector_registers());
  }
};

using ThreadId = std::uint32_t;

struct Thread {
  enum class State : std::uint8_t { runnable, futex, sleep, store, exited };  // `store` is wrs.nto.

  ThreadId id = 0;
  State state = State::runnable;
  std::optional<CoreId> core;  // Whose hart holds its registers; otherwise `context` does.
  Context context;
  std::uint64_t affinity = ~std::uint64_t{0};
  Cycle deadline = never;  // When its wait times out.
  Address futex = 0;
  std::uint32_t futex_bits = 0;
  Address clear_tid = 0;  // Zeroed and woken when it exits.
};

}  // namespace farside
