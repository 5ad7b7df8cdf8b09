// What libraries are told of DRAM must be what the memory model does.
#include "components/alloc/telemetry.h"

#include <gtest/gtest.h>

#include <random>

#include "components/memory/builtin_memory.h"

namespace farside {
namespace {

template <class Group>
Group read(Config& config) {
  return Group{{config}};
}

struct Watched {
  explicit Watched(Config::Values values) : config(std::move(values)) { telemetry.connect(memory); }

  std::uint64_t count(std::string_view unit, std::string_view name) const {
    for (const Stats* group : registry) {
      for (const Stats::Entry& entry : group->entries()) {
        if (entry.declared.unit == unit && entry.declared.name == name) return *entry.counter;
      }
    }
    return never;
  }

  Config config;
  Clock clock{2'000'000'000};
  Timeline timeline{{1'000'000, never, never}};
  StatRegistry registry;
  BuiltinMemory memory{read<BuiltinMemory::Settings>(config), {0, clock, timeline, registry}};
  alloc::Telemetry telemetry{read<alloc::Geometry>(config), clock};
};

TEST(Telemetry, FramesConflictInDramExactlyWhenItSaysTheyShareABank) {
  using Values = Config::Values;
  for (Values keys : {Values{{"dram.row", "4KiB"}}, Values{}, Values{{"dram.row", "32KiB"}},
                      Values{{"dram.channels", "2"}}, Values{{"dram.ranks", "2"}},
                      Values{{"dram.row", "2KiB"}, {"dram.channels", "4"}, {"dram.ranks", "4"}}}) {
    keys.insert({{"dram.banks", "4"}, {"l2.size", "64KiB"}});
    for (std::uint64_t frame = 1; frame < 100; ++frame) {
      Watched node(keys);
      node.telemetry.access({0, false, 0});
      node.telemetry.access({frame * page_size, false, 1000});
      const std::uint64_t rows_on = frame / node.telemetry.frames_per_row;
      EXPECT_EQ(node.count("dram", "row_hits"), rows_on == 0);
      EXPECT_EQ(node.count("dram", "row_conflicts"),
                rows_on != 0 && rows_on % node.telemetry.banks == 0);
    }
  }
}

TEST(Telemetry, LoadsAddUpToTheAccessesOfDramAndThenHalve) {
  Watched node(Config::Values{{"l2.size", "64KiB"}});
  const auto loads = [&](Cycle now) {
    std::uint64_t sum = 0;
    for (std::uint64_t bank = 0; bank < 16; ++bank) sum += node.telemetry.bank_load(bank, now);
    return sum;
  };
  EXPECT_EQ(loads(0), 0);
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (Cycle now = 0; now < 5000; ++now) {
    node.telemetry.access({random() % 4096 * 64, random() % 3 == 0, now});
  }
  node.timeline.run();  // Most are still queued in the controller.
  const std::uint64_t accesses = node.count("dram", "reads") + node.count("dram", "writes");
  EXPECT_EQ(loads(5000), accesses);
  EXPECT_EQ(node.telemetry.occupancy(1, 5000), 100);
  EXPECT_NEAR(loads(alloc::Telemetry::window), accesses / 2.0, 8);
}

}  // namespace
}  // namespace farside
