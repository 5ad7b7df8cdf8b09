#include "components/node/result_folder.h"

#include <cstring>
#include <fstream>
#include <iostream>
#include <set>

#include "components/node/csv.h"
#include "components/node/json.h"
#include "components/node/node_tracer.h"
#include "isa/hart.h"

namespace farside {
namespace {

constexpr int format_version = 1;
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

}  // namespace

ResultFolder::ResultFolder(const std::string& path, Engine engine, Settings settings)
    : path_(path), engine_(std::move(engine)), settings_(std::move(settings)) {
  if (path.empty()) throw InputError("out: give the path of a result folder");
  std::error_code reported_by_open;
  if (std::filesystem::exists(path_, reported_by_open) &&
      !(std::filesystem::is_directory(path_) &&
        std::filesystem::is_empty(path_, reported_by_open))) {
    throw InputError("out: '", path,
                     "' exists and is not an empty folder; choose another, or remove it");
  }
}

void ResultFolder::open(std::vector<NodeReport> introductions) {
  opened_ = std::chrono::steady_clock::now();
  introductions_ = std::move(introductions);
  note_unused(settings_, unused_);
  for (const NodeReport& node : introductions_) note_unused(node.settings, unused_);
  const Verdict unknown{.status = "interrupted",
                        .message = "the simulator is still running, or was killed"};
  try {
    std::filesystem::create_directories(path_);
    write("run.json", summary(unknown, introductions_) + std::string(room_to_give_up, ' '));
  } catch (const std::system_error& error) {
    throw InputError("out: cannot write to ", path_, " (", error.code().message(),
                     "); choose another folder");
  }
  warn(unused_);
}

int ResultFolder::close(const std::vector<NodeReport>& reports) {
  std::string stats = "node,unit,index,region,statistic,value\n";
  std::map<Address, std::string> names;
  for (const NodeReport& report : reports) {
    stats += report.stats_rows;
    names.insert(report.functions.begin(), report.functions.end());
  }
  std::string functions = "index,function\n";
  for (const auto& [address, name] : names) functions += concat(address, ",", csv_text(name), "\n");

  const Verdict verdict = judge(reports);
  warn(warnings_of(reports));
  if (!verdict.message.empty()) std::cerr << "farside: " << verdict.message << '\n';
  try {
    write("stats.csv", stats);
    write("functions.csv", functions);
    NodeTracer::merge(path_, static_cast<NodeId>(reports.size()));
    if (std::filesystem::exists(path_ / "links.csv.partial")) {
      give_up(verdict, reports, "links.csv is incomplete");
      return 1;
    }
    write("run.json", summary(verdict, reports));
  } catch (const std::system_error& error) {
    give_up(verdict, reports, error.code().message());
    return 1;
  }
  return verdict.status == "ok" ? 0 : 1;
}

// Overwrites the first run.json in place, which needs no more of a full disk.
void ResultFolder::give_up(const Verdict& verdict, const std::vector<NodeReport>& reports,
                           const std::string& cause) {
  for (const NodeReport& report : reports) {
    introductions_.at(report.id).exit_code = report.exit_code;
    introductions_.at(report.id).instructions = report.instructions;
  }
  const Verdict failed{.status = "failed",
                       .cycles = verdict.cycles,
                       .message = "the host could not write the results: " + cause};
  std::cerr << concat("farside: ", failed.message, ", in ", path_, "\n");
  const std::string text = summary(failed, introductions_);
  std::fstream(path_ / "run.json", std::ios::in | std::ios::out | std::ios::binary) << text;
  std::error_code already_told;
  std::filesystem::resize_file(path_ / "run.json", text.size(), already_told);
}

std::string ResultFolder::summary(const Verdict& verdict,
                                  const std::vector<NodeReport>& reports) const {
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
      {"host_seconds", Seconds(std::chrono::steady_clock::now() - opened_).count()},
      {"setup_seconds", Seconds(opened_ - created_).count()},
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
  });
}

// Through a rename, so that no reader ever sees half a file.
void ResultFolder::write(const std::string& name, const std::string& contents) const {
  const std::filesystem::path partial = path_ / (name + ".partial");
  std::ofstream file(partial, std::ios::binary);
  file << contents;
  file.close();  // A network file system reports a full disk only now.
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    std::error_code already_failed;
    std::filesystem::remove(partial, already_failed);
    throw std::system_error(cause);
  }
  std::filesystem::rename(partial, path_ / name);
}

}  // namespace farside
