// A mesh of any number of dimensions, with one node a router, and the torus that closes its edges.
// Packets finish one dimension before they start the next, and on a torus go the shorter way round.
// Routers beyond the last node carry traffic but have no host.
#include <cmath>

#include "network/topology.h"

namespace farside {
namespace {

// Ports 2d and 2d + 1 lead up and down dimension d. The last is the node's.
template <bool wraps>
class Grid final : public Topology {
 public:
  static std::unique_ptr<Topology> make(NodeId nodes, const std::string& shape) {
    const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(nodes)));
    const std::vector<std::uint32_t> sizes =
        shape.empty() ? std::vector{side, static_cast<std::uint32_t>(divide_up(nodes, side))}
                      : parse_sizes(shape, 'x');
    const std::uint64_t routers = product_of(sizes);
    if (sizes.empty() || routers < nodes || routers * (2 * sizes.size() + 1) > max_router_ports) {
      return nullptr;
    }
    return std::make_unique<Grid>(sizes);
  }

  explicit Grid(const std::vector<std::uint32_t>& sizes)
      : sizes_(sizes), dimensions_(sizes.size()), routers_(product_of(sizes)) {
    for (std::uint32_t router = 0; router < routers_; ++router) {
      std::uint32_t rest = router;
      for (const std::uint32_t size : sizes) {
        coordinates_.push_back(rest % size);
        rest /= size;
      }
    }
  }

  std::uint32_t routers() const override { return routers_; }
  std::uint32_t ports() const override { return 2 * dimensions_ + 1; }
  std::uint32_t channels() const override { return wraps ? 2 : 1; }
  Port port_of(NodeId node) const override { return {node, 2 * dimensions_}; }
  std::string shape() const override { return join_sizes(sizes_, 'x'); }

  std::optional<Port> peer(Port port) const override {
    const std::uint32_t dimension = port.number / 2;
    if (dimension == dimensions_) return std::nullopt;
    const std::uint32_t size = sizes_[dimension];
    const std::uint32_t here = coordinates_of(port.router)[dimension];
    const bool up = port.number % 2 == 0;
    if (size == 1 || (!wraps && here == (up ? size - 1 : 0))) return std::nullopt;
    std::uint32_t stride = 1;
    for (std::uint32_t lower = 0; lower < dimension; ++lower) stride *= sizes_[lower];
    const std::uint32_t there = (here + (up ? 1 : size - 1)) % size;
    return Port{port.router + (there - here) * stride, port.number ^ 1};
  }

  Lane route(std::uint32_t router, Lane in, NodeId /*source*/, NodeId destination) const override {
    const std::uint32_t* here = coordinates_of(router);
    const std::uint32_t* goal = coordinates_of(destination);
    if (router == destination) return {2 * dimensions_, 0};
    std::uint32_t dimension = here[0] == goal[0] ? 1 : 0;  // No branch, in two dimensions.
    while (here[dimension] == goal[dimension]) ++dimension;
    const bool behind = goal[dimension] < here[dimension];
    if (!wraps) return {2 * dimension + behind, 0};

    const std::uint32_t size = sizes_[dimension];
    const std::uint32_t upwards = goal[dimension] - here[dimension] + (behind ? size : 0);
    const std::uint32_t port = 2 * dimension + (2 * upwards > size);
    // Changing channel at coordinate 0 breaks each ring.
    if (here[dimension] == 0 && in.port != 2 * dimensions_) return {port, in.channel ^ 1};
    return {port, in.port / 2 == dimension ? in.channel : 0};
  }

  OnMerlin on_merlin() const override {
    std::vector<std::uint32_t> sizes = sizes_;
    std::erase(sizes, 1);  // Merlin cannot close a ring of one router.
    if (sizes.empty()) return {"topoSingle", {{"num_ports", 1U}}};
    return {wraps ? "topoTorus" : "topoMesh",
            {{"shape", join_sizes(sizes, 'x')},
             {"width", join_sizes(std::vector<std::uint32_t>(sizes.size(), 1), 'x')},
             {"local_ports", 1U}}};
  }

 private:
  const std::uint32_t* coordinates_of(std::uint32_t router) const {
    return &coordinates_[std::size_t{router} * dimensions_];
  }

  std::vector<std::uint32_t> sizes_;
  std::uint32_t dimensions_;
  std::uint32_t routers_;
  std::vector<std::uint32_t> coordinates_;
};

constexpr std::string_view notation = "the routers along each dimension";
const TopologyKind mesh{"mesh", notation, Grid<false>::make};
const TopologyKind torus{"torus", notation, Grid<true>::make};

}  // namespace
}  // namespace farside
