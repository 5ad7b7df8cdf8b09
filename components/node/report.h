// What a node tells the monitor: its state during the run, and everything else at the end.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "components/base/finding.h"
#include "components/base/params.h"
#include "components/os/files/host_inputs.h"

namespace farside {

enum class NodeState : std::uint8_t {
  running,  // A thread can run or will wake by itself, or a remote operation is unfinished.
  blocked,
  exited,
  failed,
  at_limit,
};

struct Setting {
  std::string text;
  bool is_count = false;  // Written to run.json as a number.
  std::string lacks;      // If the user set it in vain: what it would need to have an effect.

  bool operator==(const Setting&) const = default;
};
using Settings = std::map<std::string, Setting>;

// A preset's keys reach the simulator just as the user's do, but only the user's are reported.
struct ChosenKeys : Params {
  std::string list =
      text("chosen", "*",
           "The keys to report if they have no effect, between spaces; * for all that are given");
};

// Every key that has been resolved.
Settings settings_of(const Config& config);

struct NodeReport {
  NodeId id = 0;
  NodeState state = NodeState::running;
  std::optional<int> exit_code;
  bool was_timed = true;  // False if it was still fast-forwarding.
  Cycle cycles = 0;
  std::uint64_t instructions = 0;
  std::optional<Finding> failure;
  std::vector<Finding> threads;  // Those still alive.
  std::vector<std::string> warnings;
  std::string stats_rows;                    // Its part of stats.csv.
  std::map<Address, std::string> functions;  // The names of those that `stats_rows` mentions.
  std::string program_sha256;
  Settings settings;           // Left empty by an engine whose nodes are all alike.
  std::set<HostInput> inputs;  // Of its host process, which one of the nodes there reports.

  // For an engine that sends reports between processes.
  std::vector<std::uint8_t> pack() const;
  static NodeReport unpack(const std::vector<std::uint8_t>& bytes);
};

}  // namespace farside
