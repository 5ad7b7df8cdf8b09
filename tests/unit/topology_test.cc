// What every registered topology promises, and the shapes and routes of each.
#include "network/topology.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "components/base/text.h"

namespace farside {
namespace {

// A router, the port that a packet leaves it by, and the virtual channel.
using Channel = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

// Fails the test unless the packet reaches its destination.
std::vector<Channel> path(const Topology& topology, NodeId source, NodeId destination) {
  std::vector<Channel> channels;
  std::optional<Topology::Port> at = topology.port_of(source);
  Topology::Port exit{};
  for (Topology::Lane lane{}; at && channels.size() <= topology.routers();) {
    lane = topology.route(at->router, {at->number, lane.channel}, source, destination);
    EXPECT_TRUE(lane.port < topology.ports() && lane.channel < topology.channels());
    channels.emplace_back(at->router, lane.port, lane.channel);
    exit = {at->router, lane.port};
    at = topology.peer(exit);
  }
  EXPECT_TRUE(exit == topology.port_of(destination)) << source << " to " << destination;
  EXPECT_EQ(std::get<2>(channels.back()), 0);
  return channels;
}

struct Case {
  std::string_view kind;
  NodeId nodes;
  std::string shape;
};

std::vector<Case> cases() {
  std::vector<Case> all{{"mesh", 24, "2x3x4"},        {"mesh", 5, "1x7"},
                        {"torus", 36, "3x4x3"},       {"torus", 8, "8"},
                        {"fattree", 24, "4,2:3,2:2"}, {"fattree", 5, "6"},
                        {"dragonfly", 30, "2,3,5,2"}, {"dragonfly", 4, "1,1,4,1"}};
  for (const std::string_view kind : TopologyKind::names()) {
    for (const NodeId nodes : {1, 2, 3, 4, 7, 13, 33, 64}) all.push_back({kind, nodes, ""});
  }
  return all;
}

class EveryTopology : public testing::TestWithParam<Case> {
 protected:
  NodeId nodes = GetParam().nodes;
  std::unique_ptr<Topology> topology = TopologyKind::make(GetParam().kind, nodes, GetParam().shape);
};

TEST_P(EveryTopology, LinksHaveTwoEndsAndNodesTheirOwnPorts) {
  EXPECT_LE(topology->channels(), max_channels);
  for (std::uint32_t router = 0; router < topology->routers(); ++router) {
    for (std::uint32_t number = 0; number < topology->ports(); ++number) {
      const std::optional<Topology::Port> other = topology->peer({router, number});
      if (!other) continue;
      ASSERT_TRUE(other->router < topology->routers() && other->number < topology->ports());
      EXPECT_TRUE(topology->peer(*other) == (Topology::Port{router, number}));
    }
  }
  std::set<std::pair<std::uint32_t, std::uint32_t>> taken;
  for (NodeId node = 0; node < nodes; ++node) {
    const Topology::Port port = topology->port_of(node);
    EXPECT_FALSE(topology->peer(port));
    EXPECT_TRUE(taken.emplace(port.router, port.number).second);
  }
}

// Dally and Seitz: routing cannot deadlock if no cycle of channels wait for each other.
TEST_P(EveryTopology, RoutesJoinEveryPairAndCannotDeadlock) {
  std::map<Channel, std::set<Channel>> waits_for;
  for (NodeId pair = 0; pair < nodes * nodes; ++pair) {
    const std::vector<Channel> channels = path(*topology, pair / nodes, pair % nodes);
    for (std::size_t i = 1; i < channels.size(); ++i) {
      waits_for[channels[i - 1]].insert(channels[i]);
    }
  }
  const auto drains = [&](const auto& entry) {
    return std::ranges::none_of(entry.second,
                                [&](Channel next) { return waits_for.contains(next); });
  };
  while (std::erase_if(waits_for, drains) != 0) {
  }
  EXPECT_TRUE(waits_for.empty());
}

TEST_P(EveryTopology, ItsShapeReadsBack) {
  const auto again = TopologyKind::make(GetParam().kind, nodes, topology->shape());
  EXPECT_EQ(again->shape(), topology->shape());
  EXPECT_EQ(again->routers(), topology->routers());
}

INSTANTIATE_TEST_SUITE_P(All, EveryTopology, testing::ValuesIn(cases()), [](const auto& run) {
  return concat(run.param.kind, "_", run.param.nodes, "_", run.index);
});

TEST(Topology, EveryKindFitsLargeClusters) {
  for (const std::string_view kind : TopologyKind::names()) {
    for (const NodeId nodes : {257, 1000, 4096, 4097, 16384}) {
      const auto topology = TopologyKind::make(kind, nodes, "");
      for (NodeId node = 0; node < nodes; node += 97) path(*topology, node, nodes - 1 - node / 2);
      EXPECT_EQ(TopologyKind::make(kind, nodes, topology->shape())->routers(), topology->routers());
    }
  }
}

TEST(Topology, EveryKindRefusesWhatIsNotItsShape) {
  for (const std::string_view kind : TopologyKind::names()) {
    const std::string too_small = TopologyKind::make(kind, 8, "")->shape();
    for (const std::string shape :
         {too_small.c_str(), "x", ":", ",", "0x64", "8x8x", "-8x-8", "8,8:", "8,8:8,8", "8,8,8",
          "8 8", "65536x65536", "65536,65536:65536", "65536,65536,65536,65536", "99999999999"}) {
      EXPECT_THROW(TopologyKind::make(kind, 64, shape), InputError) << kind << " " << shape;
    }
  }
}

TEST(Topology, DefaultShapes) {
  const auto shape = [](const char* kind, NodeId nodes) {
    return TopologyKind::make(kind, nodes, "")->shape();
  };
  EXPECT_EQ(shape("mesh", 7), "3x3");
  EXPECT_EQ(shape("torus", 64), "8x8");
  EXPECT_EQ(shape("fattree", 64), "8,8:8");
  EXPECT_EQ(shape("fattree", 4096), "16,16:16,16:16");
  EXPECT_EQ(shape("dragonfly", 72), "2,4,9,1");  // The largest with two hosts a router.
}

TEST(Topology, RoutersOnTheWayFromTheFirstNodeToTheLast) {
  const auto routers = [](const char* kind, const char* shape) {
    return path(*TopologyKind::make(kind, 64, shape), 0, 63).size();
  };
  EXPECT_EQ(routers("mesh", "8x8"), 1 + 7 + 7);
  EXPECT_EQ(routers("mesh", "4x4x4"), 1 + 3 + 3 + 3);
  EXPECT_EQ(routers("torus", "8x8"), 1 + 1 + 1);  // Backwards round each ring.
  EXPECT_EQ(routers("fattree", "4,4:4,4:4"), 2 + 1 + 2);
  // Group 0 reaches group 7 from its last router, and lands on that group's first.
  EXPECT_EQ(routers("dragonfly", "2,4,8,1"), 2 + 2);
}

}  // namespace
}  // namespace farside
