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
  bool whole_line = false;  // A write of every byte, for which nothing need be fetched.
};

// Whether `size` bytes from `begin` include all of a line.
constexpr bool covers(Address begin, Bytes size, Address line, Bytes line_size) {
  return begin <= line && line + line_size <= begin + size;
}

class MemoryPort {
 public:
  virtual ~MemoryPort() = default;
  // Returns the cycle of completion, or `unknown` if the client will be called instead.
  virtual Cycle access(const MemoryRequest& request) = 0;
  // Ends fast-forwarding, during which a model may do no more than keep its cache warm.
  virtual void begin_timing() {}
  // The node's first region begins, which should not depend on how its set-up was timed.
  virtual void reset_dram(Cycle /*now*/) {}
};

// What every model on either side of the port must agree on.
struct MemoryShape : Params {
  Bytes capacity = size("memory.size", "2GiB", {Bytes{4} << 20, Bytes{256} << 30},
                        "Physical memory of a node; the host pays only for touched pages");
  Bytes line = size("memory.line", "64B", {16, 128, true}, "Line size of every cache");
};

}  // namespace farside
