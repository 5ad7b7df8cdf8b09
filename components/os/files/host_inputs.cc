#include "components/os/files/host_inputs.h"

#include <mutex>
#include <utility>

namespace farside::host_inputs {
namespace {

constexpr std::size_t most_inputs = 100'000;

std::mutex mutex;
std::set<HostInput> inputs;

// Of one use of a path only the first counts, since any later change must show.
const HostInput* find(const std::string& path, const std::string& use) {
  const auto found = inputs.lower_bound({path, use, INT64_MIN});
  return found != inputs.end() && found->path == path && found->use == use ? &*found : nullptr;
}

void add(const std::string& path, const std::string& use, std::int64_t changed_ns) {
  if (find(path, use) != nullptr) return;
  inputs.insert(inputs.size() < most_inputs ? HostInput{path, use, changed_ns}
                                            : HostInput{.use = "more"});
}

std::int64_t changed_ns(const struct stat& status) {
  return (status.st_ctim.tv_sec * 1'000'000'000) + status.st_ctim.tv_nsec;
}

}  // namespace

void looked_up(const std::filesystem::path& path, const struct stat* status) {
  const std::scoped_lock lock(mutex);
  // A folder's time moves with every name in it, which matters only to a listing.
  add(path, "lookup", status == nullptr ? 0 : S_ISDIR(status->st_mode) ? 1 : changed_ns(*status));
}

void read(const std::filesystem::path& path) {
  const std::scoped_lock lock(mutex);
  if (const HostInput* lookup = find(path, "lookup")) add(path, "read", lookup->changed_ns);
}

void listed(const std::filesystem::path& path) {
  struct stat status{};
  const bool found = lstat(path.c_str(), &status) == 0;
  const std::scoped_lock lock(mutex);
  add(path, "list", found ? changed_ns(status) : 0);
}

void worked_in(const std::filesystem::path& path) {
  const std::scoped_lock lock(mutex);
  add(path, "cwd", 0);
}

std::set<HostInput> take() {
  const std::scoped_lock lock(mutex);
  return std::exchange(inputs, {});
}

}  // namespace farside::host_inputs
