// The access patterns of the table in docs/dram.md, and the driver that runs them on a Dram.
//
// The driver takes a trace in order and keeps so many reads in flight. A write among reads is
// posted. A read's latency runs from when its place in flight fell free.
#pragma once

#include <algorithm>
#include <array>
#include <queue>
#include <random>
#include <string>
#include <vector>

#include "components/memory/dram/dram.h"

namespace farside::dram_traces {

constexpr Bytes line = 64, mebibyte = 1 << 20;
constexpr std::uint64_t steps = 20'000;

struct Step {
  Address line;
  bool write;
};

enum class Shape : std::uint8_t {
  in_order,
  stride_256,
  stride_4096,
  one_bank,
  two_streams,
  random,
  write_behind,
  triad,
  random_update,
  random_mix,
  writes,
  random_writes,
};

struct Measure {
  double gigabytes_a_second, latency_ns;
};

struct Pattern {
  const char* name;
  Shape shape;
  unsigned in_flight, channels, ranks;
  Measure dramsim3;
};

// clang-format off
constexpr auto patterns = std::to_array<Pattern>({
    {"In order", Shape::in_order, 1, 1, 1, {3.16, 20.2}},
    {"In order", Shape::in_order, 8, 1, 1, {12.28, 41.7}},
    {"In order", Shape::in_order, 64, 1, 1, {15.07, 271.5}},
    {"In order", Shape::in_order, 64, 2, 1, {28.21, 145.0}},
    {"Stride of 256 B", Shape::stride_256, 8, 1, 1, {11.95, 42.9}},
    {"Stride of 4 KiB", Shape::stride_4096, 16, 1, 1, {17.89, 57.2}},
    {"Stride of 128 KiB, in one bank", Shape::one_bank, 8, 1, 1, {1.31, 391.4}},
    {"Two streams 8 MiB apart", Shape::two_streams, 8, 1, 1, {7.28, 70.4}},
    {"Two streams 8 MiB apart", Shape::two_streams, 64, 1, 1, {9.81, 417.3}},
    {"Random", Shape::random, 1, 1, 1, {1.32, 48.4}},
    {"Random", Shape::random, 8, 1, 1, {7.86, 65.1}},
    {"Random", Shape::random, 64, 1, 1, {11.18, 365.4}},
    {"Random", Shape::random, 64, 1, 2, {16.67, 244.2}},
    {"Random", Shape::random, 64, 2, 1, {22.03, 185.0}},
    {"In order, with a write 8 MiB behind", Shape::write_behind, 1, 1, 1, {3.69, 34.7}},
    {"In order, with a write 8 MiB behind", Shape::write_behind, 8, 1, 1, {10.37, 98.6}},
    {"In order, with a write 8 MiB behind", Shape::write_behind, 64, 1, 1, {10.76, 760.6}},
    {"In order, with a write 8 MiB behind", Shape::write_behind, 32, 2, 1, {20.59, 198.6}},
    {"Three streams read and one written", Shape::triad, 16, 1, 1, {15.05, 90.7}},
    {"Random, with a write to another line", Shape::random_update, 1, 1, 1, {2.22, 57.6}},
    {"Random, with a write to another line", Shape::random_update, 8, 1, 1, {8.40, 121.7}},
    {"Random, with a write to another line", Shape::random_update, 64, 2, 1, {21.22, 384.9}},
    {"Random, a write in three", Shape::random_mix, 32, 1, 1, {10.78, 285.7}},
    {"Writes in order", Shape::writes, 16, 1, 1, {15.08, 67.9}},
    {"Random writes", Shape::random_writes, 16, 1, 1, {11.22, 91.2}},
    // The controller's design was settled before these were tried.
    {"In order", Shape::in_order, 4, 2, 2, {12.57, 20.4}},
    {"Stride of 256 B", Shape::stride_256, 48, 1, 2, {18.33, 167.4}},
    {"Stride of 4 KiB", Shape::stride_4096, 2, 2, 1, {3.77, 34.0}},
    {"Two streams 8 MiB apart", Shape::two_streams, 24, 2, 1, {17.55, 87.5}},
    {"Three streams read and one written", Shape::triad, 3, 1, 1, {7.98, 32.1}},
    {"Three streams read and one written", Shape::triad, 48, 2, 1, {30.38, 134.8}},
    {"Random, with a write to another line", Shape::random_update, 24, 1, 2, {14.76, 207.9}},
    {"Random, a write in three", Shape::random_mix, 4, 2, 1, {6.55, 58.9}},
    {"Writes in order", Shape::writes, 64, 2, 1, {30.18, 135.6}},
    {"Random writes", Shape::random_writes, 64, 2, 1, {22.44, 182.2}},
});
// clang-format on

inline std::vector<Step> trace_of(const Pattern& pattern) {
  std::mt19937_64 generator;  // NOLINT(bugprone-random-generator-seed): traces must repeat.
  const auto anywhere = [&] { return generator() % (1024 * mebibyte / line) * line; };
  std::vector<Step> trace;
  const auto read = [&](Address address) { trace.push_back({address, false}); };
  const auto write = [&](Address address) { trace.push_back({address, true}); };
  for (Address at = 0; at < steps * line; at += line) {
    // clang-format off
    switch (pattern.shape) {
      case Shape::in_order:      read(at); break;
      case Shape::stride_256:    read(4 * at); break;
      case Shape::stride_4096:   read(64 * at); break;
      case Shape::one_bank:      read(2048 * at); break;
      case Shape::two_streams:   read(at); read(at + 8 * mebibyte); break;
      case Shape::random:        read(anywhere()); break;
      case Shape::write_behind:  read(at + 8 * mebibyte); write(at); break;
      case Shape::random_update: read(anywhere()); write(anywhere()); break;
      case Shape::random_mix:    trace.push_back({anywhere(), generator() % 3 == 0}); break;
      case Shape::writes:        write(at); break;
      case Shape::random_writes: write(anywhere()); break;
      case Shape::triad:
        for (const Address array : {20'000'000, 40'000'000, 60'000'000}) read(array + at);
        write(20'000'000 - 8 * mebibyte + at);
    }
    // clang-format on
  }
  return trace;
}

class Driver final : private DramListener {
 public:
  explicit Driver(const Pattern& pattern)
      : config_({{"dram.channels", std::to_string(pattern.channels)},
                 {"dram.ranks", std::to_string(pattern.ranks)}}),
        dram_(DramParams{{config_}}, line, *this),
        trace_(trace_of(pattern)),
        times_writes_(std::ranges::all_of(trace_, &Step::write)) {
    for (unsigned place = 0; place < pattern.in_flight; ++place) free_.push(0);
  }

  Measure run() {
    Picoseconds now = 0;
    for (const Step& step : trace_) {
      std::uint64_t began = posted;
      if (!step.write || times_writes_) {
        while (free_.empty() || dram_.next_decision() <= free_.top()) decide();
        began = free_.top();
        free_.pop();
        now = std::max(now, began);
      }
      const Picoseconds done = dram_.access(
          step.line, step.write ? DramOperation::write : DramOperation::read, now, began);
      if (done != never) scheduled(began, done);
    }
    while (dram_.next_decision() != never) decide();
    return {1000.0 * static_cast<double>(trace_.size() * line) / static_cast<double>(end_),
            static_cast<double>(waited_) / 1000 / static_cast<double>(timed_)};
  }

 private:
  static constexpr std::uint64_t posted = never;

  void decide() { dram_.advance(dram_.next_decision()); }
  void scheduled(std::uint64_t began, Picoseconds done) override {
    end_ = std::max(end_, done);
    if (began == posted) return;
    waited_ += done - began;
    ++timed_;
    free_.push(done);
  }

  Config config_;
  Dram dram_;
  std::vector<Step> trace_;
  bool times_writes_;
  std::priority_queue<Picoseconds, std::vector<Picoseconds>, std::greater<>> free_;
  Picoseconds end_ = 0, waited_ = 0;
  std::uint64_t timed_ = 0;
};

inline Measure measure(const Pattern& pattern) { return Driver(pattern).run(); }

}  // namespace farside::dram_traces
