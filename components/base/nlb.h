// The namespace lookaside buffer: a cache of the namespace table. The NIC reads the table on a
// miss.
#pragma once

#include <cstdint>
#include <optional>

#include "components/base/units.h"

namespace farside {

class Nlb {
 public:
  virtual ~Nlb() = default;

  virtual Cycle latency() const = 0;
  virtual std::optional<NodeId> lookup(std::uint64_t namespace_id) = 0;
  // Follows a lookup that missed.
  virtual void fill(std::uint64_t namespace_id, NodeId node) = 0;
  virtual void invalidate(std::uint64_t namespace_id) = 0;
};

}  // namespace farside
