// A two-dimensional mesh with one node a router, routed along x and then y. Nodes and ports are
// numbered as in Merlin's mesh. Routers beyond the last node carry traffic but have no host.
#include <cmath>
#include <vector>

#include "components/base/text.h"
#include "network/topology.h"

namespace farside {
namespace {

class Mesh final : public Topology {
 public:
  Mesh(std::uint32_t width, std::uint32_t height) : width_(width), height_(height) {
    for (std::uint32_t router = 0; router < width * height; ++router) {
      column_.push_back(router % width);
    }
  }

  std::uint32_t routers() const override { return width_ * height_; }
  std::uint32_t ports() const override { return 5; }
  std::uint32_t router_of(NodeId node) const override { return node; }
  std::string shape() const override { return concat(width_, "x", height_); }

  Step route(std::uint32_t router, NodeId destination) const override {
    if (column_[router] < column_[destination]) return {0, router + 1};
    if (column_[router] > column_[destination]) return {1, router - 1};
    if (router < destination) return {2, router + width_};
    if (router > destination) return {3, router - width_};
    return {4, host};
  }

 private:
  std::uint32_t width_, height_;
  std::vector<std::uint32_t> column_;
};

}  // namespace

std::unique_ptr<Topology> make_mesh(NodeId nodes, const std::string& shape) {
  if (shape.empty()) {
    const auto width = static_cast<std::uint32_t>(std::ceil(std::sqrt(nodes)));
    return std::make_unique<Mesh>(width, divide_up(nodes, width));
  }
  std::uint32_t width = 0, height = 0;
  char times = 0, more = 0;
  std::istringstream in(shape);
  const bool parsed = (in >> width >> times >> height) && !(in >> more);
  const std::uint64_t routers = std::uint64_t{width} * height;
  if (!parsed || (times != 'x' && times != 'X') || routers < nodes || routers > 1U << 20) {
    throw InputError("network.shape: '", shape, "' is not a mesh of at least ", nodes,
                     " routers; write it like ", make_mesh(nodes, "")->shape());
  }
  return std::make_unique<Mesh>(width, height);
}

}  // namespace farside
