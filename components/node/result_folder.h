// Writes the result folder, which is the same on both engines. docs/results.md gives the format.
#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "components/node/manifest.h"
#include "components/node/verdict.h"

namespace farside {

class ResultFolder {
 public:
  struct Engine {
    std::string name;
    unsigned ranks = 1;
    unsigned threads = 1;
    std::string sst_version;  // Empty for the embedded engine.
  };

  // Throws InputError unless the folder is new or empty. Nothing is created yet.
  ResultFolder(const std::string& path, Engine engine, Settings settings);

  // The steps of a run, in their order.
  //
  // Takes the folder, by leaving a run.json that says `interrupted`, which stands if the process is
  // killed. Each node's introduction holds its settings, if it has its own. Throws InputError if it
  // cannot write, or if another run has taken the folder meanwhile.
  void open(std::vector<NodeReport> introductions);
  // Time starts. Warns of keys that were set in vain.
  void start();
  // Writes the tables, and tells the user on standard error of warnings and of a run that is not
  // `ok`.
  void close(std::vector<NodeReport> reports);
  // Once nothing else writes to the folder: replaces run.json by one that lists every file. Returns
  // the exit status that the process should have.
  int seal();

  // Empties a folder that was opened, for a run that is refused before time starts after all.
  static void abandon(const std::filesystem::path& path);

 private:
  using HostClock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;

  [[noreturn]] void refuse_as_taken() const;
  void write(const std::string& name, const std::string& contents) const;
  void write_tables() const;
  std::string summary(const Verdict& verdict, const std::vector<NodeReport>& reports,
                      const Manifest& files = {}) const;
  void give_up(const std::string& cause);

  std::filesystem::path path_;
  Engine engine_;
  Settings settings_;
  std::vector<NodeReport> introductions_, reports_;
  Verdict verdict_;
  bool gave_up_ = false;
  std::set<std::string> unused_;  // A warning for each key.
  HostClock::time_point created_ = HostClock::now(), started_ = created_, ended_ = created_;
};

}  // namespace farside
