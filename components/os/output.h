// One of a node's standard streams, kept in the result folder. The file exists only once something
// has been written, and is never held open, since a process may hold thousands of nodes.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <utility>

namespace farside {

class Output {
 public:
  explicit Output(std::filesystem::path path) : path_(std::move(path)) {}

  const std::filesystem::path& path() const { return path_; }

  // Both return false if the host could not write.
  bool write(std::string_view text) {
    constexpr std::size_t most_held = 16384;
    held_ += text;
    return held_.size() < most_held || flush();
  }

  bool flush() {
    if (held_.empty()) return true;
    std::error_code seen_on_writing;
    std::filesystem::create_directories(path_.parent_path(), seen_on_writing);
    std::ofstream file(path_, std::ios::binary | std::ios::app);
    file << std::exchange(held_, {}) << std::flush;
    return file.good();
  }

 private:
  std::filesystem::path path_;
  std::string held_;
};

}  // namespace farside
