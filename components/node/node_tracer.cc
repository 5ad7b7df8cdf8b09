#include "components/node/node_tracer.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "components/base/text.h"
#include "components/node/digits.h"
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

// Spans are many, so they are written without building a Json for each.
struct Quoted {
  std::string_view text;
};
struct Microseconds {
  Picoseconds time;
};

void append(std::string& line, std::string_view text) { line += text; }

void append(std::string& line, std::uint64_t number) { append_number(line, number); }

void append(std::string& line, Quoted quoted) {
  const auto is_plain = [](char letter) {
    return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
  };
  if (std::ranges::all_of(quoted.text, is_plain)) {
    (line += '"').append(quoted.text) += '"';
  } else {
    line += Json(quoted.text).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
}

void append(std::string& line, Microseconds microseconds) {
  constexpr Picoseconds million = 1'000'000;
  append(line, microseconds.time / million);
  const std::size_t point = line.size();
  append(line, million + microseconds.time % million);  // The 1 keeps the zeros after it.
  line[point] = '.';
}

template <class... Parts>
void append_all(std::string& line, const Parts&... parts) {
  (append(line, parts), ...);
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
  for (CoreId core = 0; core < process.cores.all(); ++core)
    cores_.push_back({concat("core ", core), concat("core ", core, " stalls")});
  if (params_.instructions) instructions_.write("cycle\tcore\tpc\tbits\tfunction\tinstruction\n");
  if (!params_.timeline) return;
  events_.write(line_of({{"ph", "M"},
                         {"name", "process_name"},
                         {"pid", process_of(node)},
                         {"args", {{"name", concat("node ", node)}}}}));
}

bool NodeTracer::wants(Cycle begin, Cycle end) const {
  return events_.room != 0 && in_window(begin, end);
}

bool NodeTracer::wants_instructions(Cycle begin, Cycle end) const {
  return instructions_.room != 0 && in_window(begin, end);
}

void NodeTracer::span(std::string_view track, std::string_view name, Cycle begin, Cycle end,
                      std::string_view detail) {
  if (!wants(begin, end)) return;
  --events_.room;
  const unsigned row = row_for(track, begin, end);
  record_ = ",\n";
  append_all(record_, R"({"ph":"X","name":)", Quoted{name}, R"(,"cat":)", Quoted{track},
             R"(,"pid":)", process_of(node_), R"(,"tid":)", thread_of(node_, row), R"(,"ts":)",
             Microseconds{clock_.time_of(begin)}, R"(,"dur":)",
             Microseconds{clock_.time_of(end - begin)}, R"(,"args":{"cycle":)", begin,
             R"(,"cycles":)", end - begin);
  if (!detail.empty()) append_all(record_, R"(,"detail":)", Quoted{detail});
  events_.write(record_ += "}}");
}

unsigned NodeTracer::row_for(std::string_view track, Cycle begin, Cycle end) {
  const auto known = tracks_.find(track);
  std::vector<Lane>& lanes = known != tracks_.end() ? known->second : tracks_[std::string(track)];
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

const std::string& NodeTracer::name_of(std::uint32_t function) {
  const auto [entry, is_new] = function_names_.try_emplace(function, "?");
  if (is_new && function != 0) {
    entry->second = program_->function_name(program_->function_start(function));
    std::ranges::replace_if(entry->second, [](unsigned char letter) { return letter < ' '; }, '?');
  }
  return entry->second;
}

void NodeTracer::enter_function(CoreId core, std::uint32_t function, Cycle cycle) {
  CoreTracks& tracks = cores_[core];
  if (function == tracks.function) return;
  if (tracks.function != 0 && cycle > tracks.entered && wants(tracks.entered, cycle))
    span(tracks.functions, name_of(tracks.function), tracks.entered, cycle, "");
  tracks.function = function;
  tracks.entered = cycle;
}

void NodeTracer::stall(CoreId core, std::string_view cause, Cycle begin, Cycle end) {
  CoreTracks& tracks = cores_[core];
  if (begin != tracks.stall_end || cause != tracks.cause) {
    if (tracks.stall_end - tracks.stall_begin >= shortest_stall)
      span(tracks.stalls, tracks.cause, tracks.stall_begin, tracks.stall_end, "");
    tracks.cause = cause;
    tracks.stall_begin = begin;
  }
  tracks.stall_end = end;
}

void NodeTracer::instruction(CoreId core, Cycle cycle, Address pc, std::uint32_t bits,
                             std::string_view assembly) {
  if (!wants_instructions(cycle, cycle + 1)) return;
  --instructions_.room;
  instructions_.write(concat(cycle, '\t', core, '\t', std::hex, pc, '\t', std::setfill('0'),
                             std::setw((bits & 3) == 3 ? 8 : 4), bits, '\t',
                             name_of(program_->function_at(pc)), '\t', assembly, '\n'));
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
  for (CoreId core = 0; core < cores_.size(); ++core) {
    enter_function(core, 0, process.scheduler.core(core).cycle());
    stall(core, "", 0, 0);
  }
  for (auto& [name, region] : regions_) {
    region.depth = std::min(region.depth, 1U);
    end_region(name, cycle);
  }
  if ((params_.timeline && events_.room == 0) ||
      (params_.instructions && instructions_.room == 0)) {
    process.warn("a trace stopped at trace.limit; raise it, or set trace.from and trace.until");
  }
  for (Stream* stream : {&events_, &instructions_}) {
    stream->room = 0;  // The cores have yet to settle their last stalls.
    if (!stream->file.flush() || stream->failed) {
      process.fail(0, concat("the host could not write ", stream->file.path()));
    }
  }
}

}  // namespace farside
