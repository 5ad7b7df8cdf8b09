// A fat tree. Its shape lists each level's ports as DOWN,UP from the leaves, and DOWN for the top.
// A packet climbs until its destination is below it, by ports that the destination alone chooses.
#include <algorithm>

#include "components/base/text.h"
#include "network/topology.h"

namespace farside {
namespace {

// The default tree has the fewest levels, two at least, that routers of 32 ports allow.
constexpr std::uint32_t widest = 16;

// The routers of a level that serve the same nodes form a group. Down ports come before up ports.
struct Level {
  std::uint32_t down, up;
  std::uint32_t first_router = 0;
  std::uint32_t group_size = 1;
};

std::vector<Level> fit(NodeId nodes) {
  std::vector<std::uint32_t> downs(2, widest);
  while (product_of(downs) < nodes) downs.push_back(widest);
  std::ranges::fill(downs, 1);
  while (product_of(downs) < nodes) std::ranges::fill(downs, downs[0] + 1);
  const std::uint32_t arity = downs[0];
  downs.pop_back();
  std::vector<Level> levels(downs.size(), {arity, arity});
  const auto top = static_cast<std::uint32_t>(divide_up(nodes, product_of(downs)));
  if (top == 1) {
    levels.back().up = 0;
  } else {
    levels.push_back({top, 0});
  }
  return levels;
}

std::vector<Level> parse(const std::string& shape) {
  std::vector<Level> levels;
  std::istringstream text(shape);
  for (std::string level; std::getline(text, level, ':');) {
    const std::vector<std::uint32_t> ports = parse_sizes(level, ',');
    if (ports.size() != (text.eof() ? 1 : 2)) return {};
    levels.push_back({ports[0], text.eof() ? 0 : ports[1]});
  }
  return levels.back().up == 0 ? levels : std::vector<Level>{};
}

class FatTree final : public Topology {
 public:
  static std::unique_ptr<Topology> make(NodeId nodes, const std::string& shape) {
    std::vector<Level> levels = shape.empty() ? fit(nodes) : parse(shape);
    // A level has a router for each choice of an up port below it and a down port above it.
    std::vector<std::uint32_t> choices;
    choices.reserve(levels.size());
    for (const Level& level : levels) choices.push_back(level.down);
    if (levels.empty() || product_of(choices) < nodes) return nullptr;
    std::uint64_t routers = 0;
    std::uint32_t ports = 0;
    for (std::size_t height = 0; height < levels.size(); ++height) {
      Level& level = levels[height];
      if (height > 0) level.group_size = levels[height - 1].group_size * levels[height - 1].up;
      level.first_router = routers;
      choices[height] = 1;
      routers += product_of(choices);
      choices[height] = level.up;
      ports = std::max(ports, level.down + level.up);
      if (routers * ports > max_router_ports || height > max_height) return nullptr;
    }
    return std::make_unique<FatTree>(levels, routers, ports, nodes);
  }

  FatTree(const std::vector<Level>& levels, std::uint32_t routers, std::uint32_t ports,
          NodeId nodes)
      : levels_(levels), ports_(ports), nodes_(nodes) {
    std::uint32_t height = 0;
    for (std::uint32_t router = 0; router < routers; ++router) {
      if (height + 1 < levels.size() && router == levels[height + 1].first_router) ++height;
      const Level& level = levels[height];
      places_.push_back({height, (router - level.first_router) / level.group_size});
    }
    std::uint32_t nodes_a_port = 1;
    for (const Level& level : levels) {
      for (NodeId node = 0; node < nodes; ++node) {
        const std::uint32_t branch = node / nodes_a_port;
        ways_.push_back({branch / level.down, branch % level.down,
                         level.down + branch % std::max(level.up, 1U)});
      }
      nodes_a_port *= level.down;
    }
  }

  std::uint32_t routers() const override { return places_.size(); }
  std::uint32_t ports() const override { return ports_; }
  Port port_of(NodeId node) const override { return {ways_[node].group, ways_[node].down}; }

  std::optional<Port> peer(Port port) const override {
    const auto [height, group] = places_[port.router];
    const Level& level = levels_[height];
    const std::uint32_t rank = (port.router - level.first_router) % level.group_size;
    if (port.number >= level.down + level.up) return std::nullopt;
    if (port.number >= level.down) {
      const Level& above = levels_[height + 1];
      return Port{above.first_router + group / above.down * above.group_size +
                      (port.number - level.down) * level.group_size + rank,
                  group % above.down};
    }
    if (height == 0) return std::nullopt;
    const Level& below = levels_[height - 1];
    return Port{below.first_router + (group * level.down + port.number) * below.group_size +
                    rank % below.group_size,
                below.down + rank / below.group_size};
  }

  Lane route(std::uint32_t router, Lane /*in*/, NodeId /*source*/,
             NodeId destination) const override {
    const Place place = places_[router];
    const Way& way = ways_[place.height * nodes_ + destination];
    return {way.group == place.group ? way.down : way.up, 0};
  }

  std::string shape() const override {
    std::string text;
    for (const Level& level : levels_) {
      text += level.up == 0 ? concat(level.down) : concat(level.down, ",", level.up, ":");
    }
    return text;
  }

  OnMerlin on_merlin() const override {
    // Merlin's builder makes nothing of a tree with one level.
    if (levels_.size() == 1) return {"topoSingle", {{"num_ports", ports_}}};
    return {"topoFatTree", {{"shape", shape()}}};
  }

 private:
  static constexpr std::size_t max_height = 16;

  struct Place {
    std::uint32_t height, group;
  };
  // How one level reaches one node: the group above it, and the port from there or from elsewhere.
  struct Way {
    std::uint32_t group, down, up;
  };

  std::vector<Level> levels_;
  std::uint32_t ports_;
  NodeId nodes_;
  std::vector<Place> places_;  // By router.
  std::vector<Way> ways_;      // By level, then node.
};

const TopologyKind fat_tree{
    "fattree", "DOWN,UP: for each level's ports from the leaves, then DOWN for the top",
    FatTree::make};

}  // namespace
}  // namespace farside
