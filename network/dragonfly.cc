// A dragonfly: groups of fully connected routers, and links from every group to every other.
// Routes are minimal. The source's number picks among the parallel links between two groups.
#include <algorithm>

#include "network/topology.h"

namespace farside {
namespace {

// A router's ports lead to its hosts, then to the rest of its group, then to other groups.
class Dragonfly final : public Topology {
 public:
  static std::unique_ptr<Topology> make(NodeId nodes, const std::string& shape) {
    const std::vector<std::uint32_t> sizes = shape.empty() ? fit(nodes) : parse_sizes(shape, ',');
    if (sizes.size() != 4 || product_of({sizes[0], sizes[1], sizes[2]}) < nodes) return nullptr;
    const std::uint64_t ports =
        sizes[0] + sizes[1] - 1 + divide_up(std::uint64_t{sizes[2] - 1} * sizes[3], sizes[1]);
    if (product_of({sizes[1], sizes[2]}) * ports > max_router_ports) return nullptr;
    return std::make_unique<Dragonfly>(sizes[0], sizes[1], sizes[2], sizes[3]);
  }

  Dragonfly(std::uint32_t hosts, std::uint32_t group_size, std::uint32_t groups,
            std::uint32_t links)
      : hosts_(hosts),
        group_size_(group_size),
        groups_(groups),
        links_(links),
        first_global_(hosts + group_size - 1) {
    // The routers take a group's global links in runs, the longer runs first.
    const std::uint32_t total = (groups - 1) * links;
    for (std::uint32_t rank = 0; rank < group_size; ++rank) {
      first_exit_.push_back(exits_.size());
      const std::uint32_t run = total / group_size + (rank < total % group_size ? 1 : 0);
      for (std::uint32_t i = 0; i < run; ++i) exits_.push_back({rank, first_global_ + i});
    }
    first_exit_.push_back(total);
  }

  std::uint32_t routers() const override { return groups_ * group_size_; }
  std::uint32_t ports() const override { return first_global_ + first_exit_[1]; }
  std::uint32_t channels() const override { return 2; }
  Port port_of(NodeId node) const override { return {node / hosts_, node % hosts_}; }

  std::optional<Port> peer(Port port) const override {
    if (port.number < hosts_) return std::nullopt;
    const std::uint32_t group = port.router / group_size_, rank = port.router % group_size_;
    if (port.number < first_global_) {
      const std::uint32_t other = nth_other(port.number - hosts_, rank);
      return Port{group * group_size_ + other, local_port(other, rank)};
    }
    const std::uint32_t exit = first_exit_[rank] + port.number - first_global_;
    if (exit >= first_exit_[rank + 1]) return std::nullopt;
    const std::uint32_t other = nth_other(exit % (groups_ - 1), group);
    const Port back = exit_to(other, group, exit / (groups_ - 1));
    return Port{other * group_size_ + back.router, back.number};
  }

  Lane route(std::uint32_t router, Lane in, NodeId source, NodeId destination) const override {
    const Port goal = port_of(destination);
    if (goal.router == router) return {goal.number, 0};
    const std::uint32_t group = router / group_size_, rank = router % group_size_;
    const std::uint32_t goal_group = goal.router / group_size_;
    // Arrivals from other groups take channel 1, so they never wait for packets that are leaving.
    if (goal_group == group) {
      return {local_port(rank, goal.router % group_size_), in.port >= first_global_ ? 1U : 0U};
    }
    const Port exit = exit_to(group, goal_group, source % links_);
    return {exit.router == rank ? exit.number : local_port(rank, exit.router), 0};
  }

  std::string shape() const override {
    return join_sizes({hosts_, group_size_, groups_, links_}, ',');
  }

  OnMerlin on_merlin() const override {
    return {"topoDragonFly",
            {{"hosts_per_router", hosts_},
             {"routers_per_group", group_size_},
             {"num_groups", groups_},
             {"intergroup_links", links_}}};
  }

 private:
  // Balanced as Kim, Dally, Scott and Abts advise: a router has as many global links as hosts, and
  // a group twice as many routers.
  static std::vector<std::uint32_t> fit(NodeId nodes) {
    for (std::uint32_t hosts = 1;; ++hosts) {
      const std::uint32_t in_group = 2 * hosts * hosts;  // Both nodes and global links.
      const auto groups = static_cast<std::uint32_t>(divide_up(nodes, in_group));
      if (groups > in_group + 1) continue;
      return {hosts, 2 * hosts, groups, groups == 1 ? 1 : in_group / (groups - 1)};
    }
  }

  // Counting the members of a set, all but `self`.
  static std::uint32_t nth_other(std::uint32_t n, std::uint32_t self) { return n + (n >= self); }
  static std::uint32_t index_of(std::uint32_t other, std::uint32_t self) {
    return other - (other > self);
  }

  std::uint32_t local_port(std::uint32_t from, std::uint32_t to) const {
    return hosts_ + index_of(to, from);
  }
  Port exit_to(std::uint32_t from, std::uint32_t to, std::uint32_t link) const {
    return exits_[link * (groups_ - 1) + index_of(to, from)];
  }

  std::uint32_t hosts_, group_size_, groups_, links_;
  std::uint32_t first_global_;
  std::vector<Port> exits_;                // A group's global ports, by router within the group.
  std::vector<std::uint32_t> first_exit_;  // By router within the group.
};

const TopologyKind dragonfly{
    "dragonfly", "HOSTS_A_ROUTER,ROUTERS_A_GROUP,GROUPS,LINKS_BETWEEN_TWO_GROUPS", Dragonfly::make};

}  // namespace
}  // namespace farside
