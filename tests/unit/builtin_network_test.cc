// Scenarios worked out on paper. Links carry one byte a nanosecond and take 10 ns, and routers add
// nothing, so a packet's head takes 12 ns from one crossbar to the next: a flit time to be sent,
// the link, and the wait for the next clock edge. Its tail reaches a node 10 ns after leaving a
// router.
#include "network/builtin_network.h"

#include <gtest/gtest.h>

#include <random>

#include "components/base/text.h"

namespace farside {
namespace {

constexpr Picoseconds ns = 1000;

BuiltinNetwork::Settings settings_of(Config& config) { return {{config}}; }

class Bench final : BuiltinNetwork::Receiver {
 public:
  explicit Bench(Config::Values values)
      : config_(with_defaults(std::move(values))), network_(settings_of(config_), *this) {}

  // Returns the packet's index in the result of run().
  std::size_t send(NodeId source, NodeId destination, std::uint32_t bytes, std::uint64_t at = 0) {
    auto packet = std::make_unique<Packet>();
    packet->source = source;
    packet->destination = destination;
    packet->wire_bytes = bytes;
    packet->tag = arrivals_.size();
    arrivals_.push_back(never);
    network_.inject(std::move(packet), at * ns);
    return arrivals_.size() - 1;
  }

  // When each packet arrived, in nanoseconds.
  std::vector<std::uint64_t> run(Picoseconds until = never) {
    while (network_.next_time() < until) network_.step();
    return arrivals_;
  }

 private:
  static Config with_defaults(Config::Values values) {
    values.insert({{"network.bandwidth", "1GB/s"},
                   {"network.flit", "1B"},
                   {"network.router_latency", "0ns"},
                   {"network.buffer", "5000B"}});
    return Config(std::move(values));
  }

  void deliver(PacketPtr packet, Picoseconds arrival) override {
    arrivals_[packet->tag] = arrival / ns;
  }

  Config config_;
  BuiltinNetwork network_;
  std::vector<std::uint64_t> arrivals_;
};

using Times = std::vector<std::uint64_t>;
Config::Values one_router() {
  return {{"nodes", "4"}, {"network.topology", "fattree"}, {"network.shape", "4"}};
}
Config::Values in_a_row() { return {{"nodes", "4"}, {"network.shape", "4"}}; }

TEST(BuiltinNetwork, AnIdlePacketPaysForItsLengthOnce) {
  Bench bench(in_a_row());
  bench.send(0, 3, 100);
  EXPECT_EQ(bench.run(), Times{4 * 12 + 100 + 10});
}

TEST(BuiltinNetwork, PacketsArePaddedToWholeFlits) {
  Bench bench({{"nodes", "2"}, {"network.flit", "4B"}});
  bench.send(0, 1, 5);
  EXPECT_EQ(bench.run(), Times{2 * 16 + 2 * 4 + 10});  // 4 + 10 ns, up to the edge at 16.
}

TEST(BuiltinNetwork, ASecondPacketWaitsForItsNodesLink) {
  Bench bench(one_router());
  bench.send(0, 1, 100);
  bench.send(0, 2, 50);
  EXPECT_EQ(bench.run(), (Times{12 + 100 + 10, 100 + 12 + 50 + 10}));
}

TEST(BuiltinNetwork, AnOutputIsFreeAgainAfterTheLastFlit) {
  for (const std::uint64_t departure : {99, 100, 101}) {
    Bench bench(one_router());
    bench.send(0, 3, 100);
    bench.send(1, 3, 10, departure);
    EXPECT_EQ(bench.run()[1], std::max<std::uint64_t>(departure, 100) + 12 + 10 + 10);
  }
}

TEST(BuiltinNetwork, TheFirstPacketOfAQueueHoldsUpOneWhoseOutputIsFree) {
  Bench bench(one_router());
  bench.send(0, 3, 1000);
  bench.send(1, 3, 10);
  bench.send(1, 2, 10);
  EXPECT_EQ(bench.run(), (Times{1012 + 10, 1012 + 10 + 10, 1012 + 10 + 10 + 10}));
}

// In order of arrival, the last packet would wait for all four of node 0's.
TEST(BuiltinNetwork, AnOutputServesItsInputsInTurn) {
  Bench bench(one_router());
  bench.send(2, 3, 1000);
  for (int i = 0; i < 4; ++i) bench.send(0, 3, 100, 1);
  bench.send(1, 3, 100, 500);
  EXPECT_EQ(bench.run(), (Times{1022, 1122, 1322, 1422, 1522, 1222}));
}

// Node 3 keeps router 2's way to its node busy from 24 ns to 4024 ns. The channel from router 1 has
// room for 10000 flits. If node 1 sends more than that, its next packet cannot leave router 1 until
// the first leaves router 2, and a packet behind it waits, though it goes the other way.
TEST(BuiltinNetwork, AFullChannelHoldsPacketsInTheRouterBefore) {
  const auto last_arrival = [](const char* buffer) {
    Config::Values values = in_a_row();
    values.insert({{"network.buffer", buffer}});
    Bench bench(values);
    // Routers 3 and 1 take turns at that output: 4000 flits, then 100.
    for (int i = 0; i < 4; ++i) bench.send(3, 2, 4000);
    for (int i = 0; i < 104; ++i) bench.send(1, 2, 100, 1);
    const std::size_t other_way = bench.send(1, 0, 10, 1);
    return bench.run()[other_way];
  };
  EXPECT_EQ(last_arrival("1MiB"), 1 + 104 * 100 + 2 * 12 + 10 + 10);
  // The 104th fits when the 4th starts to leave, and then takes 100 ns to cross.
  EXPECT_EQ(last_arrival("5000B"), 24 + 4 * 4000 + 3 * 100 + 100 + 12 + 10 + 10);
}

TEST(BuiltinNetwork, ALongLinkCarriesOneBufferInARoundTrip) {
  Config::Values values = one_router();
  values.insert({{"network.link_latency", "9999ns"}});
  Bench bench(values);
  for (int i = 0; i < 5; ++i) bench.send(0, 1, 2500);
  const std::uint64_t first = 10'001 + 2500 + 9999, round_trip = 20'000;
  EXPECT_EQ(bench.run(), (Times{first, first + 2500, first + round_trip, first + round_trip + 2500,
                                first + 2 * round_trip}));
}

TEST(BuiltinNetwork, RefusesABufferThatPaddingMakesTooSmall) {
  EXPECT_THROW(Bench({{"network.flit", "1000B"}, {"network.buffer", "4999B"}}), InputError);
}

// The engines inject at different moments, and from the nodes in different orders.
TEST(BuiltinNetwork, SaturationLosesNothingKeepsOrderAndIgnoresTheOrderOfInjection) {
  constexpr NodeId nodes = 20;
  constexpr std::size_t rounds = 100;
  for (const std::string_view kind : TopologyKind::names()) {
    const Config::Values values{{"nodes", concat(nodes)}, {"network.topology", concat(kind)}};
    std::minstd_rand random;  // NOLINT(*-random-generator-seed)
    std::vector<std::pair<NodeId, std::uint32_t>> packets;
    for (std::size_t i = 0; i < rounds * nodes; ++i) {
      const NodeId destination = (i + 1 + random() % (nodes - 1)) % nodes;
      packets.emplace_back(destination, random() % 2 == 0 ? 4100 : 12);
    }
    Bench early(values), late(values);
    for (std::size_t i = 0; i < packets.size(); ++i) {
      early.send(i % nodes, packets[i].first, packets[i].second, i / nodes * 500);
      const std::size_t j = i / nodes * nodes + (nodes - 1 - i % nodes);
      late.run(j / nodes * 500 * ns);
      late.send(j % nodes, packets[j].first, packets[j].second, j / nodes * 500);
    }
    const Times times = early.run(), reversed = late.run();
    std::map<std::pair<NodeId, NodeId>, std::uint64_t> latest;
    for (std::size_t i = 0; i < packets.size(); ++i) {
      ASSERT_NE(times[i], never) << kind;
      ASSERT_EQ(times[i], reversed[i / nodes * nodes + (nodes - 1 - i % nodes)]) << kind;
      ASSERT_LT(std::exchange(latest[{i % nodes, packets[i].first}], times[i]), times[i]) << kind;
    }
  }
}

}  // namespace
}  // namespace farside
