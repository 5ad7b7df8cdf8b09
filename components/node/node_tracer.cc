#include "components/node/node_tracer.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "components/base/text.h"
#include "components/node/json.h"

namespace farside {
namespace {

std::filesystem::path file_of(const std::filesystem::path& folder, NodeId node, const char* kind) {
  return folder / "trace" / concat(node, ".", kind);
}

// Each event comes after a comma, so that the nodes' parts can simply be joined.
std::string line_of(const Json& event) {
  return ",\n" + event.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Perfetto keeps process and thread 0 for the kernel's idle task, and threads are numbered
// globally.
unsigned process_of(NodeId node) { return node + 1; }
unsigned thread_of(NodeId node, unsigned row) { return (row + 1) * (max_nodes + 1) + node; }

}  // namespace

TraceParams::Ranges TraceParams::parse(const std::string& list) {
  if (list == "all" || list == "All" || list == "ALL") return {{0, max_nodes}};
  const auto number = [&](std::string_view digits) {
    while (digits.starts_with(' ')) digits.remove_prefix(1);
    while (digits.ends_with(' ')) digits.remove_suffix(1);
    NodeId value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error == std::errc{} && end == digits.end()) return value;
    throw InputError("trace.nodes: '", list, "' is not a list such as 0,4-7, or all");
  };
  Ranges ranges;
  std::istringstream items(list + ",");
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    const std::size_t dash = item.find('-');
    const NodeId first = number(item.substr(0, dash));
    const NodeId last = dash == std::string::npos ? first : number(item.substr(dash + 1));
    ranges.emplace_back(std::min(first, last), std::max(first, last));
  }
  return ranges;
}

std::unique_ptr<NodeTracer> NodeTracer::make(const TraceParams& params,
                                             const ProcessParams& process, NodeId node,
                                             Clock clock) {
  if (!params.timeline && !params.instructions) return nullptr;
  if (params.until != 0 && params.until <= params.from) {
    throw InputError("trace.until: ", params.until, " is not after trace.from, ", params.from);
  }
  bool chosen = false;
  for (const auto& [first, last] : params.nodes) {
    if (first >= process.nodes) {
      throw InputError("trace.nodes: there is no node ", first, " among ", process.nodes);
    }
    chosen |= first <= node && node <= last;
  }
  return chosen ? std::make_unique<NodeTracer>(params, process, node, clock) : nullptr;
}

void NodeTracer::merge(const std::filesystem::path& folder, NodeId nodes) {
  if (!std::filesystem::exists(folder / "trace")) return;
  std::ofstream timeline;
  for (NodeId node = 0; node < nodes; ++node) {
    std::ifstream part(file_of(folder, node, "events"), std::ios::binary);
    if (!part) continue;
    if (!timeline.is_open()) {
      timeline.open(folder / "timeline.json", std::ios::binary);
      timeline << R"({"displayTimeUnit":"ns","traceEvents":[)";
      part.ignore();  // The first comma.
    }
    if (!(timeline << part.rdbuf() << std::flush)) break;
    std::filesystem::remove(file_of(folder, node, "events"));
  }
  if (timeline.is_open()) timeline << "\n]}\n" << std::flush;
  if (!timeline) throw std::system_error(errno, std::generic_category());
  if (std::filesystem::is_empty(folder / "trace")) std::filesystem::remove(folder / "trace");
}

NodeTracer::NodeTracer(TraceParams params, const ProcessParams& process, NodeId node, Clock clock)
    : params_(std::move(params)),
      program_(Program::load(process.program)),
      node_(node),
      clock_(clock),
      until_(params_.until == 0 ? never : params_.until),
      events_{Output(file_of(process.out, node, "events")), params_.timeline ? params_.limit : 0},
      instructions_{Output(file_of(process.out, node, "txt")),
                    params_.instructions ? params_.limit : 0} {
  if (params_.instructions) instructions_.write("cycle\tcore\tpc\tbits\tfunction\tinstruction\n");
  if (!params_.timeline) return;
  events_.write(line_of({{"ph", "M"},
                         {"name", "process_name"},
                         {"pid", process_of(node)},
                         {"args", {{"name", concat("node ", node)}}}}));
}

bool NodeTracer::wants(Cycle begin, Cycle end) const {
  return end > params_.from && begin < until_ && (events_.room != 0 || instructions_.room != 0);
}

void NodeTracer::span(std::string_view track, std::string_view name, Cycle begin, Cycle end,
                      std::string_view detail) {
  if (events_.room == 0 || !wants(begin, end)) return;
  --events_.room;
  const auto microseconds = [&](Cycle cycles) {
    return static_cast<double>(clock_.time_of(cycles)) / 1e6;
  };
  Json about = {{"cycle", begin}, {"cycles", end - begin}};
  if (!detail.empty()) about["detail"] = detail;
  const unsigned row = row_for(track, begin, end);
  events_.write(line_of({{"ph", "X"},
                         {"name", name},
                         {"cat", track},
                         {"pid", process_of(node_)},
                         {"tid", thread_of(node_, row)},
                         {"ts", microseconds(begin)},
                         {"dur", microseconds(end - begin)},
                         {"args", about}}));
}

unsigned NodeTracer::row_for(std::string_view track, Cycle begin, Cycle end) {
  std::vector<Lane>& lanes = tracks_[std::string(track)];
  auto lane = std::ranges::find_if(lanes, [&](const Lane& one) { return one.free <= begin; });
  if (lane == lanes.end()) {
    lane = lanes.insert(lane, {rows_++, 0});
    events_.write(line_of({{"ph", "M"},
                           {"name", "thread_name"},
                           {"pid", process_of(node_)},
                           {"tid", thread_of(node_, lane->row)},
                           {"args", {{"name", track}}}}));
  }
  lane->free = end;
  return lane->row;
}

void NodeTracer::instruction(CoreId core, Cycle cycle, Address pc, std::uint32_t bits,
                             std::string_view assembly) {
  if (!wants(cycle, cycle + 1)) return;
  Visit& visit = visits_[core];
  const std::uint32_t function = program_->function_at(pc);
  if (visit.began == never || function != visit.function) {
    leave_function(core, cycle);
    visit = {function, function == 0 ? "?" : program_->function_name(pc), cycle};
    std::ranges::replace_if(visit.name, [](unsigned char letter) { return letter < ' '; }, '?');
  }
  visit.last = cycle;
  if (instructions_.room == 0) return;
  --instructions_.room;
  instructions_.write(concat(cycle, '\t', core, '\t', std::hex, pc, '\t', std::setfill('0'),
                             std::setw((bits & 3) == 3 ? 8 : 4), bits, '\t', visit.name, '\t',
                             assembly, '\n'));
}

void NodeTracer::leave_function(CoreId core, Cycle cycle) {
  const Visit& visit = visits_[core];
  if (visit.began != never) span(concat("core ", core), visit.name, visit.began, cycle, "");
}

void NodeTracer::begin_region(const std::string& name, Cycle cycle) {
  Region& region = regions_[name];
  if (region.depth++ == 0) region.began = cycle;
}

void NodeTracer::end_region(const std::string& name, Cycle cycle) {
  Region& region = regions_[name];
  if (region.depth == 0) return;
  if (--region.depth != 0) return;
  span("regions", name, region.began, std::max(cycle, region.began), "");
}

void NodeTracer::finish(Cycle cycle, Process& process) {
  for (const auto& [core, visit] : visits_) leave_function(core, visit.last + 1);
  for (auto& [name, region] : regions_) {
    region.depth = std::min(region.depth, 1U);
    end_region(name, cycle);
  }
  if ((params_.timeline && events_.room == 0) ||
      (params_.instructions && instructions_.room == 0)) {
    process.warn("a trace stopped at trace.limit; raise it, or set trace.from and trace.until");
  }
  for (Stream* stream : {&events_, &instructions_}) {
    if (!stream->file.flush() || stream->failed) {
      process.fail(0, concat("the host could not write ", stream->file.path()));
    }
  }
}

}  // namespace farside
