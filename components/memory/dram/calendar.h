// The DRAM commands of one kind that have been given a time, in order of time. A new command takes
// the first time that is far enough from all of them, which may be in a gap between two.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "components/base/units.h"

namespace farside {

struct DramCommand {
  Picoseconds time;
  std::uint16_t rank, group;
  bool write;
};

class CommandCalendar {
 public:
  // No two commands need be further apart than `reach`.
  explicit CommandCalendar(Picoseconds reach) : reach_(reach) {}

  const std::vector<DramCommand>& commands() const { return commands_; }

  // Delays the command until it fits, and returns its place among the others.
  // `spacing(first, second)` is the least time from one command to the other.
  template <class Spacing>
  std::size_t fit(DramCommand& command, Spacing spacing) const {
    command.time = std::max(command.time, forgotten_until_);
    std::size_t place = commands_.size();
    while (place > 0 && commands_[place - 1].time + reach_ > command.time) --place;
    for (std::size_t next = place;
         next < commands_.size() && commands_[next].time < command.time + reach_; ++next) {
      if (command.time + spacing(command, commands_[next]) <= commands_[next].time) continue;
      for (; place <= next; ++place) {
        command.time =
            std::max(command.time, commands_[place].time + spacing(commands_[place], command));
      }
    }
    return place;
  }

  // Commands that are out of reach of `now` may be forgotten.
  void insert(std::size_t place, const DramCommand& command, Picoseconds now) {
    commands_.insert(commands_.begin() + static_cast<std::ptrdiff_t>(place), command);
    if (commands_.size() < 2 * history || commands_[history - 1].time + reach_ > now) return;
    forgotten_until_ = commands_[history - 1].time + reach_;
    commands_.erase(commands_.begin(), commands_.begin() + history);
  }

 private:
  // Requests come only roughly in order of time, so some of the past is kept.
  static constexpr std::ptrdiff_t history = 64;

  Picoseconds reach_;
  Picoseconds forgotten_until_ = 0;
  std::vector<DramCommand> commands_;
};

}  // namespace farside
