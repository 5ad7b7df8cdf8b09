// A regular file of the host, named by its path. A host process may hold thousands of nodes, so
// they share a few descriptors, and a file is opened again when its turn has passed.
// Every method throws std::system_error.
#pragma once

#include <filesystem>
#include <span>

#include "components/base/units.h"

namespace farside {

class HostFile {
 public:
  explicit HostFile(std::filesystem::path path) : path_(std::move(path)) {}
  HostFile(const HostFile&) = delete;
  HostFile& operator=(const HostFile&) = delete;
  ~HostFile();

  // Makes an empty file. Nothing may be at the path yet.
  static void create(const std::filesystem::path& path, std::uint32_t mode);

  const std::filesystem::path& path() const { return path_; }
  void moved_to(std::filesystem::path path) { path_ = std::move(path); }
  // Keeps a descriptor for good, because the file is about to lose its name.
  void pin();

  Bytes size() const;
  // Reads less than asked only at the end of the file.
  Bytes read(Bytes offset, std::span<std::byte> into) const;
  void write(Bytes offset, std::span<const std::byte> from);
  void resize(Bytes size);

 private:
  template <class Use>
  auto with_descriptor(bool writing, Use use) const;

  std::filesystem::path path_;
  int pinned_ = -1;
};

// Returns the result of a host call, or throws its errno.
std::int64_t checked(std::int64_t result);

}  // namespace farside
