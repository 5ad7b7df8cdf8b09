// Keeps a run within the host's memory, so that it ends with a cause and is not killed.
//
// What a node takes depends on its program, its parts and the elements beside it, so it is measured
// and not estimated.
#pragma once

#include "components/base/units.h"

namespace farside {

class HostMemory {
 public:
  // Kept free, for writing the results.
  static constexpr Bytes reserve = Bytes{256} << 20;

  // An engine calls this after each of the `nodes` that its process builds. Throws InputError as
  // soon as those so far show that the rest will not fit, here and in the host's other ranks.
  static void admit_node(std::uint64_t nodes);

  // Whether the run has grown into the reserve. Nearly every call only counts.
  static bool is_exhausted() { return --calls_left_ == 0 && look(); }
  // The next call will look, because much has just been taken.
  static void has_grown();

  static constexpr const char* exhausted =
      "the host could not give the run more memory; use fewer nodes, a smaller problem, or ranks "
      "on "
      "more hosts";

 private:
  static bool look();

  static inline thread_local unsigned calls_left_ = 1;
};

}  // namespace farside
