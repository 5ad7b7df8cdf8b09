// One node's traces, in the result folder's trace/. N.txt lists its instructions, and N.events
// holds its part of timeline.json, which is in the Trace Event format that Perfetto reads.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "components/base/tracer.h"
#include "components/os/output.h"
#include "components/os/process.h"

namespace farside {

struct TraceParams : Params {
  static constexpr Text if_traced = "trace.timeline=on or trace.instructions=on";

  using Ranges = std::vector<std::pair<NodeId, NodeId>>;

  bool timeline = flag("trace.timeline", "Write timeline.json, for Perfetto");
  bool instructions = flag("trace.instructions", "Write each node's instructions to trace/N.txt");
  Ranges nodes =
      parse(text("trace.nodes", "0", "The nodes to trace, such as 0,4-7, or all", if_traced));
  Cycle from = cycles("trace.from", "0", {}, "The first cycle traced", if_traced);
  Cycle until =
      cycles("trace.until", "0", {}, "The first cycle not traced; 0 for no end", if_traced);
  std::uint64_t limit = count("trace.limit", "1000000", {1},
                              "Records in each of a node's traces, at most", if_traced);

  // Throws InputError.
  static Ranges parse(const std::string& list);
};

class NodeTracer final : public Tracer {
 public:
  // Null for a node that is not traced. Throws InputError for a trace that could hold nothing.
  static std::unique_ptr<NodeTracer> make(const TraceParams& params, const ProcessParams& process,
                                          NodeId node, Clock clock);
  // Joins the nodes' parts of the timeline, if there are any. Throws std::system_error.
  static void merge(const std::filesystem::path& folder, NodeId nodes);

  NodeTracer(TraceParams params, const ProcessParams& process, NodeId node, Clock clock);

  bool wants(Cycle begin, Cycle end) const override;
  bool wants_instructions(Cycle begin, Cycle end) const override;
  void span(std::string_view track, std::string_view name, Cycle begin, Cycle end,
            std::string_view detail) override;
  void enter_function(CoreId core, std::uint32_t function, Cycle cycle) override;
  void stall(CoreId core, std::string_view cause, Cycle begin, Cycle end) override;
  void instruction(CoreId core, Cycle cycle, Address pc, std::uint32_t bits,
                   std::string_view assembly) override;

  void begin_region(const std::string& name, Cycle cycle);
  void end_region(const std::string& name, Cycle cycle);
  // Ends what is still open. Warns the process of a trace that was cut short or not written.
  void finish(Cycle cycle, Process& process);

 private:
  struct Stream {
    Output file;
    std::uint64_t room;  // 0 if it is off or full.
    bool failed = false;

    void write(std::string_view text) { failed |= !file.write(text); }
  };
  // A viewer can show only spans that do not overlap on one row.
  struct Lane {
    unsigned row;
    Cycle free;
  };
  // The spans of a core that have not ended yet.
  struct CoreTracks {
    std::string functions, stalls;
    std::uint32_t function = 0;
    Cycle entered = 0;
    std::string_view cause;
    Cycle stall_begin = 0, stall_end = 0;
  };
  struct Region {
    unsigned depth = 0;
    Cycle began = 0;
  };

  bool in_window(Cycle begin, Cycle end) const { return end > params_.from && begin < until_; }
  unsigned row_for(std::string_view track, Cycle begin, Cycle end);
  const std::string& name_of(std::uint32_t function);

  TraceParams params_;
  std::shared_ptr<const Program> program_;
  NodeId node_;
  Clock clock_;
  Cycle until_;
  Stream events_, instructions_;
  std::map<std::string, std::vector<Lane>, std::less<>> tracks_;
  unsigned rows_ = 0;
  std::vector<CoreTracks> cores_;
  std::unordered_map<std::uint32_t, std::string> function_names_;
  std::string record_;  // Kept for its capacity.
  std::map<std::string, Region> regions_;
};

}  // namespace farside
