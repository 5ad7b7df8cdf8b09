// What the guests of this host process have seen of the host's files. It becomes inputs.csv, from
// which a sweep tells whether a run would still give the same result. No guest can observe it.
#pragma once

#include <sys/stat.h>

#include <compare>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

namespace farside {

struct HostInput {
  std::string path;
  std::string use;              // lookup, read, list or cwd; or more, if some were left out.
  std::int64_t changed_ns = 0;  // The ctime that was found: 0 for nothing, and 1 for a folder.

  auto operator<=>(const HostInput&) const = default;
};

// Any thread may call these.
namespace host_inputs {

// `status` is null for a name that was looked for in vain.
void looked_up(const std::filesystem::path& path, const struct stat* status);
// Ignores a file that was never looked up, which is one that a node made for itself.
void read(const std::filesystem::path& path);
void listed(const std::filesystem::path& path);
void worked_in(const std::filesystem::path& path);

// All that has been noted since the last call.
std::set<HostInput> take();

}  // namespace host_inputs
}  // namespace farside
