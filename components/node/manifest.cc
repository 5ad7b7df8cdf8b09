#include "components/node/manifest.h"

#include <fstream>
#include <vector>

namespace farside {
namespace {

namespace fs = std::filesystem;

// sst.csv, or sst_RANK.csv.
std::vector<fs::path> sst_tables(const fs::path& folder) {
  std::vector<fs::path> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string stem = entry.path().stem();
    const bool of_a_rank =
        stem.starts_with("sst_") && stem.find_first_not_of("0123456789", 4) == std::string::npos;
    if ((stem == "sst" || of_a_rank) && entry.path().extension() == ".csv")
      names.push_back(entry.path().filename());
  }
  return names;
}

}  // namespace

Manifest manifest_of(const fs::path& folder) {
  std::vector<fs::path> due = sst_tables(folder);
  due.insert(due.end(), {"stats.csv", "functions.csv", "links.csv", "inputs.csv", "timeline.json",
                         "stdout", "stderr", "trace", "files"});
  Manifest manifest;
  while (!due.empty()) {
    const fs::path name = std::move(due.back());
    due.pop_back();
    const fs::file_status status = fs::symlink_status(folder / name);
    if (fs::is_regular_file(status)) manifest[name] = fs::file_size(folder / name);
    if (!fs::is_directory(status)) continue;
    for (const auto& entry : fs::directory_iterator(folder / name))
      due.push_back(name / entry.path().filename());
  }
  return manifest;
}

bool remove_cut_sst_tables(const fs::path& folder) {
  bool any = false;
  for (const fs::path& name : sst_tables(folder)) {
    std::ifstream table(folder / name, std::ios::binary);
    if (table.seekg(-1, std::ios::end).get() != '\n') any |= fs::remove(folder / name);
  }
  return any;
}

}  // namespace farside
