#pragma once

#include <cstdint>
#include <optional>

#include "components/base/units.h"

namespace farside {

// Who touched a page. workloads/include/farside_alloc.h gives libraries the same numbers.
struct Origin {
  enum class Kind : std::uint8_t { core, nic, kernel, device };

  Kind kind = Kind::kernel;
  CoreId core = 0;               // For a remote request, the core of its source.
  std::optional<NodeId> source;  // Empty unless it is a remote request.
};

}  // namespace farside
