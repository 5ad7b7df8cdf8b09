// The seam below the L1 caches. It carries only time: data lives in the node's PhysicalMemory.
#pragma once

#include <cstdint>

#include "components/base/params.h"
#include "components/base/units.h"

namespace farside {

// A completion time that is not known yet. It is later than any real cycle, and its low bits are
// free to say which reply is awaited.
inline constexpr Cycle unknown = Cycle{1} << 62;

class MemoryClient {
 public:
  virtual void completed(std::uint32_t token, Cycle cycle) = 0;

 protected:
  ~MemoryClient() = default;
};

struct MemoryRequest {
  Address line;  // Physical, and aligned to `memory.line`.
  bool write;
  Cycle issued;
  MemoryClient* client = nullptr;  // Null if nobody waits, as for a write-back.
  std::uint32_t token = 0;
};

class MemoryPort {
 public:
  virtual ~MemoryPort() = default;
  // Returns the cycle of completion, or `unknown` if the client will be called instead.
  virtual Cycle access(const MemoryRequest& request) = 0;
};

// What every model on either side of the port must agree on.
struct MemoryShape : Params {
  Bytes capacity = size("memory.size", "2GiB", {Bytes{4} << 20, Bytes{256} << 30},
                        "Physical memory of a node; the host pays only for touched pages");
  Bytes line = size("memory.line", "64B", {16, 128, true}, "Line size of every cache");
};

}  // namespace farside
