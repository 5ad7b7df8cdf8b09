// The shape of a network: its routers, the links between their ports, and each packet's route.
//
// A topology is one file that ends with a TopologyKind. It numbers nodes and routes packets as the
// Merlin topology that it names does, so the two network models can be compared hop by hop.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "components/base/units.h"

namespace farside {

class Topology {
 public:
  struct Port {
    std::uint32_t router;
    std::uint32_t number;

    bool operator==(const Port&) const = default;
  };

  // One virtual channel of one of a router's ports.
  struct Lane {
    std::uint32_t port;
    std::uint32_t channel;
  };

  // A class of `sst.merlin.topology`, and the attributes that give it this shape.
  struct OnMerlin {
    std::string builder;
    std::map<std::string, std::variant<std::string, std::uint32_t>> attributes;
  };

  virtual ~Topology() = default;

  virtual std::uint32_t routers() const = 0;
  virtual std::uint32_t ports() const = 0;
  // Enough that no cycle of routes can wait for each other's buffers, and at most max_channels.
  virtual std::uint32_t channels() const { return 1; }
  virtual Port port_of(NodeId node) const = 0;
  // The other end of a link between routers. Empty for a node's port or an unused one.
  virtual std::optional<Port> peer(Port port) const = 0;
  // Where a packet leaves the router that it entered by `in`. Packets start on channel 0, and take
  // channel 0 to their destination node.
  virtual Lane route(std::uint32_t router, Lane in, NodeId source, NodeId destination) const = 0;
  // As `network.shape` writes it.
  virtual std::string shape() const = 0;
  virtual OnMerlin on_merlin() const = 0;
};

// Defining one adds a choice to `network.topology`.
class TopologyKind {
 public:
  // Fits the nodes if `shape` is empty. Returns null if `shape` is malformed or has too few hosts.
  using Maker = std::unique_ptr<Topology> (*)(NodeId nodes, const std::string& shape);

  // The views point at string literals. `notation` explains a shape to someone who got it wrong.
  TopologyKind(std::string_view name, std::string_view notation, Maker maker) noexcept;

  // The default, then the others in alphabetical order.
  static std::vector<std::string_view> names();
  // Throws InputError for a shape that does not fit.
  static std::unique_ptr<Topology> make(std::string_view name, NodeId nodes,
                                        const std::string& shape);

 private:
  std::string_view notation_;
  Maker maker_;
};

// Keeps any shape small enough to build, and its products within 32 bits.
inline constexpr std::uint64_t max_router_ports = 1 << 20;
inline constexpr std::uint32_t max_channels = 7;

// The positive numbers of a list such as "8x8". Empty if the text is anything else.
std::vector<std::uint32_t> parse_sizes(std::string_view text, char separator);
std::string join_sizes(const std::vector<std::uint32_t>& sizes, char separator);
// Stops growing once it is beyond max_router_ports.
std::uint64_t product_of(const std::vector<std::uint32_t>& sizes);

}  // namespace farside
