#include "components/node/result_folder.h"

#include <cstdio>
#include <fstream>
#include <iostream>
#include <set>

#include "components/node/csv.h"
#include "components/node/json.h"
#include "components/node/node_tracer.h"
#include "components/node/progress.h"
#include "isa/hart.h"

namespace farside {
namespace {

constexpr int format_version = 2;
constexpr std::size_t room_to_give_up = 256;  // Blanks after the first run.json.

Json json_of(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [key, setting] : settings) {
    if (key != "out")
      object[key] = setting.is_count ? Json(std::stoull(setting.text)) : Json(setting.text);
  }
  return object;
}

Json json_of(const std::vector<Verdict::Located>& findings) {
  Json list = Json::array();
  for (const auto& [node, finding] : findings) {
    list.push_back({{"node", node},
                    {"cycle", finding.cycle},
                    {"pc", hex(finding.pc)},
                    {"function", finding.function},
                    {"address", finding.address ? Json(hex(*finding.address)) : Json()},
                    {"cause", finding.cause},
                    {"detail", finding.detail}});
  }
  return list;
}

std::set<std::string> warnings_of(const std::vector<NodeReport>& reports,
                                  std::set<std::string> warnings = {}) {
  for (const NodeReport& report : reports)
    warnings.insert(report.warnings.begin(), report.warnings.end());
  return warnings;
}

void note_unused(const Settings& settings, std::set<std::string>& warnings) {
  for (const auto& [key, setting] : settings) {
    if (!setting.lacks.empty()) warnings.insert(key + " has no effect without " + setting.lacks);
  }
}

void warn(const std::set<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cerr << "farside: warning: " + warning + "\n";
}

// `mode` is that of fopen. Throws std::system_error, and then leaves no half of a file.
void write_file(const std::filesystem::path& path, const char* mode, const std::string& contents) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) throw std::system_error(errno, std::generic_category());
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  // A network file system reports a full disk only on closing.
  if (std::fclose(file) == 0 && written) return;
  const std::error_code cause(errno, std::generic_category());
  std::error_code already_failed;
  std::filesystem::remove(path, already_failed);
  throw std::system_error(cause);
}

}  // namespace

ResultFolder::ResultFolder(const std::string& path, Engine engine, Settings settings)
    : path_(path), engine_(std::move(engine)), settings_(std::move(settings)) {
  if (path.empty()) throw InputError("out: give the path of a result folder");
  std::error_code reported_by_open;
  if (std::filesystem::exists(path_, reported_by_open) &&
      !(std::filesystem::is_directory(path_) &&
        std::filesystem::is_empty(path_, reported_by_open))) {
    refuse_as_taken();
  }
}

void ResultFolder::refuse_as_taken() const {
  throw InputError("out: '", path_.native(),
                   "' exists and is not an empty folder; choose another, or remove it");
}

void ResultFolder::open(std::vector<NodeReport> introductions) {
  started_ = ended_ = HostClock::now();
  introductions_ = std::move(introductions);
  note_unused(settings_, unused_);
  for (const NodeReport& node : introductions_) note_unused(node.settings, unused_);
  const Verdict unknown{.status = "interrupted",
                        .message = "the simulator is still running, or was killed"};
  try {
    std::filesystem::create_directories(path_);
    // Of runs that found the folder empty together, only one can create this.
    write_file(path_ / "run.json", "wx",
               summary(unknown, introductions_) + std::string(room_to_give_up, ' '));
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::file_exists) refuse_as_taken();
    throw InputError("out: cannot write to ", path_, " (", error.code().message(),
                     "); choose another folder");
  }
}

void ResultFolder::abandon(const std::filesystem::path& path) {
  std::error_code left_behind;
  std::filesystem::remove(path / "run.json", left_behind);
}

void ResultFolder::start() {
  started_ = HostClock::now();
  Progress::started();
  warn(unused_);
}

void ResultFolder::close(std::vector<NodeReport> reports) {
  reports_ = std::move(reports);
  verdict_ = judge(reports_);
  warn(warnings_of(reports_));
  if (!verdict_.message.empty()) std::cerr << "farside: " << verdict_.message << '\n';
  try {
    write_tables();
    NodeTracer::merge(path_, static_cast<NodeId>(reports_.size()));
    if (std::filesystem::exists(path_ / "links.csv.partial")) give_up("links.csv is incomplete");
  } catch (const std::system_error& error) {
    give_up(error.code().message());
  }
  ended_ = HostClock::now();
}

void ResultFolder::write_tables() const {
  std::string stats = "node,unit,index,region,statistic,value\n";
  std::map<Address, std::string> names;
  std::set<HostInput> seen;
  for (const NodeReport& report : reports_) {
    stats += report.stats_rows;
    names.insert(report.functions.begin(), report.functions.end());
    seen.insert(report.inputs.begin(), report.inputs.end());
  }
  write("stats.csv", stats);

  std::string functions = "index,function\n";
  for (const auto& [address, name] : names) functions += concat(address, ",", csv_text(name), "\n");
  write("functions.csv", functions);

  if (seen.empty()) return;
  std::string inputs = "path,use,changed_ns\n";
  for (const auto& [path, use, changed_ns] : seen)
    inputs += concat(csv_text(path), ",", use, ",", changed_ns, "\n");
  write("inputs.csv", inputs);
}

int ResultFolder::seal() {
  try {
    if (remove_cut_sst_tables(path_) && !gave_up_ && verdict_.status == "ok") {
      verdict_.status = "failed";
      verdict_.message = "the host could not write SST's statistics";
      std::cerr << "farside: " << verdict_.message << '\n';
    }
    if (!gave_up_) write("run.json", summary(verdict_, reports_, manifest_of(path_)));
  } catch (const std::system_error& error) {
    give_up(error.code().message());
  }
  return verdict_.status == "ok" && !gave_up_ ? 0 : 1;
}

// Overwrites the first run.json in place, which needs no more of a full disk.
void ResultFolder::give_up(const std::string& cause) {
  gave_up_ = true;
  ended_ = HostClock::now();
  for (const NodeReport& report : reports_) {
    introductions_.at(report.id).exit_code = report.exit_code;
    introductions_.at(report.id).instructions = report.instructions;
  }
  const Verdict failed{.status = "failed",
                       .cycles = verdict_.cycles,
                       .message = "the host could not write the results: " + cause};
  std::cerr << concat("farside: ", failed.message, ", in ", path_, "\n");
  const std::string text = summary(failed, introductions_);
  std::fstream(path_ / "run.json", std::ios::in | std::ios::out | std::ios::binary) << text;
  std::error_code already_told;
  std::filesystem::resize_file(path_ / "run.json", text.size(), already_told);
}

std::string ResultFolder::summary(const Verdict& verdict, const std::vector<NodeReport>& reports,
                                  const Manifest& files) const {
  Settings common = reports.empty() ? Settings{} : reports.front().settings;
  common.insert(settings_.begin(), settings_.end());
  Json exit_codes = Json::array();
  Json overrides = Json::object();
  std::uint64_t instructions = 0;
  for (const NodeReport& report : reports) {
    exit_codes.push_back(report.exit_code ? Json(*report.exit_code) : Json());
    instructions += report.instructions;
    Settings own = report.settings;
    std::erase_if(own, [&](const auto& entry) {
      return common.contains(entry.first) && common.at(entry.first) == entry.second;
    });
    if (!own.empty()) overrides[std::to_string(report.id)] = json_of(own);
  }
  Json versions = {{"farside", FARSIDE_VERSION}, {"spike", isa::Hart::spike_version()}};
  if (!engine_.sst_version.empty()) versions["sst"] = engine_.sst_version;

  return dump({
      {"format", format_version},
      {"status", verdict.status},
      {"message", verdict.message},
      {"exit_codes", exit_codes},
      {"cycles", verdict.cycles},
      {"instructions", instructions},
      {"host_seconds", Seconds(ended_ - started_).count()},
      {"setup_seconds", Seconds(started_ - created_).count()},
      {"engine", engine_.name},
      {"ranks", engine_.ranks},
      {"threads", engine_.threads},
      {"versions", versions},
      {"program_sha256", reports.empty() ? "" : reports.front().program_sha256},
      {"failures", json_of(verdict.failures)},
      {"unfinished", json_of(verdict.threads)},
      {"warnings", warnings_of(reports, unused_)},
      {"config", json_of(common)},
      {"node_config", overrides},
      {"files", nlohmann::json(files)},
  });
}

// Through a rename, so that no reader ever sees half a file.
void ResultFolder::write(const std::string& name, const std::string& contents) const {
  const std::filesystem::path partial = path_ / (name + ".partial");
  write_file(partial, "w", contents);
  std::filesystem::rename(partial, path_ / name);
}

}  // namespace farside
