// The shape of a network: its routers, their ports, and the route between any two nodes.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "components/base/units.h"

namespace farside {

class Topology {
 public:
  static constexpr std::uint32_t host = ~std::uint32_t{0};

  struct Step {
    std::uint32_t port;
    std::uint32_t next_router;  // `host` if the port leads to the destination node.
  };

  virtual ~Topology() = default;

  virtual std::uint32_t routers() const = 0;
  virtual std::uint32_t ports() const = 0;
  virtual std::uint32_t router_of(NodeId node) const = 0;
  virtual Step route(std::uint32_t router, NodeId destination) const = 0;
  // In the notation of Merlin's topology of the same name.
  virtual std::string shape() const = 0;
};

// An empty `shape` is chosen to fit. Throws InputError for one that does not.
std::unique_ptr<Topology> make_mesh(NodeId nodes, const std::string& shape);

}  // namespace farside
