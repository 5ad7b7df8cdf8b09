// Measures the builtin network's host time for each packet hop, with no nodes around it.
//
//   hop-cost BYTES WINDOW KEY=VALUE...
//
// Each node keeps WINDOW packets in flight to random nodes, and sends the next 64 ns after one
// lands.
#include <ctime>
#include <iostream>
#include <random>
#include <span>

#include "network/builtin_network.h"

namespace farside {
namespace {

class Traffic final : BuiltinNetwork::Receiver {
 public:
  // NOLINTNEXTLINE(*-random-generator-seed)
  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run has the same traffic.
  explicit Traffic(const BuiltinNetwork::Settings& settings)
      : nodes_(settings.nodes), network_(settings, *this) {}

  // Returns nanoseconds for each router that a packet passed.
  double run(std::uint32_t bytes, std::uint64_t window) {
    for (std::uint64_t i = 0; i < window * nodes_; ++i) {
      auto packet = std::make_unique<Packet>();
      packet->source = i % nodes_;
      packet->wire_bytes = bytes;
      send(std::move(packet), 0);
    }
    const std::clock_t began = std::clock();
    while (network_.next_time() != never) network_.step();
    const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
    return 1e9 * seconds / static_cast<double>(hops());
  }

 private:
  static constexpr std::size_t packets = 1'000'000;

  void send(PacketPtr packet, Picoseconds departure) {
    if (sent_.size() == packets) return;
    packet->destination = (packet->source + 1 + random_() % (nodes_ - 1)) % nodes_;
    sent_.emplace_back(packet->source, packet->destination);
    network_.inject(std::move(packet), departure);
  }

  void deliver(PacketPtr packet, Picoseconds arrival) override {
    send(std::move(packet), arrival + 64'000);
  }

  std::uint64_t hops() const {
    const Topology& topology = network_.topology();
    std::uint64_t count = 0;
    for (const auto& [source, destination] : sent_) {
      Topology::Lane lane{};
      for (std::optional at{topology.port_of(source)}; at; ++count) {
        lane = topology.route(at->router, {at->number, lane.channel}, source, destination);
        at = topology.peer({at->router, lane.port});
      }
    }
    return count;
  }

  NodeId nodes_;
  BuiltinNetwork network_;
  std::minstd_rand random_;
  std::vector<std::pair<NodeId, NodeId>> sent_;
};

}  // namespace
}  // namespace farside

int main(int count, char** words) try {
  if (count < 4) throw std::invalid_argument("usage: hop-cost BYTES WINDOW nodes=N KEY=VALUE...");
  farside::Config::Values values;
  for (const std::string word : std::span(words + 3, count - 3)) {
    values[word.substr(0, word.find('='))] = word.substr(word.find('=') + 1);
  }
  farside::Config config(values);
  const farside::BuiltinNetwork::Settings settings{{config}};
  config.refuse_unknown_keys();
  if (settings.nodes < 2) throw std::invalid_argument("give nodes=2 or more");
  std::cout << farside::Traffic(settings).run(std::stoul(words[1]), std::stoul(words[2])) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
