// Writes the result folder, which is the same on both engines. docs/results.md gives the format.
#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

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

  // Leaves a run.json that says `interrupted`, which stands if the process is killed, and warns of
  // keys that were set in vain. Each node's introduction holds its settings, if it has its own.
  // Throws InputError if it cannot write.
  void open(std::vector<NodeReport> introductions);
  // Writes everything, and tells the user on standard error of warnings and of a run that is not
  // `ok`. Returns the exit status that the process should have.
  int close(const std::vector<NodeReport>& reports);

 private:
  using Seconds = std::chrono::duration<double>;

  void write(const std::string& name, const std::string& contents) const;
  std::string summary(const Verdict& verdict, const std::vector<NodeReport>& reports) const;
  void give_up(const Verdict& verdict, const std::vector<NodeReport>& reports,
               const std::string& cause);

  std::filesystem::path path_;
  Engine engine_;
  Settings settings_;
  std::vector<NodeReport> introductions_;
  std::set<std::string> unused_;  // A warning for each key.
  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point opened_;
};

}  // namespace farside
