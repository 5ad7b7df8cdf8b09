// A regular file of the host, named by its path. A host process may hold thousands of nodes, so
// they share a few descriptors, and a file is opened again when its turn has passed.
// Every method throws std::system_error.
#pragma once

#include <filesystem>
#include <span>

#include "components/base/units.h"
#include "components/os/files/host_entry.h"

namespace farside {

class HostFile {
 public:
  explicit HostFile(std::filesystem::path path) : path_(std::move(path)) {}
  HostFile(const HostFile&) = delete;
  HostFile& operator=(const HostFile&) = delete;
  ~HostFile();

  const std::filesystem::path& path() const { return path_; }
  void moved_to(std::filesystem::path path) { path_ = std::move(path); }
  // Keeps a descriptor for good, because the file is about to lose its name. Few files may.
  void pin();

  Bytes size() const;
  // Reads less than asked only at the end of the file.
  Bytes read(Bytes offset, std::span<std::byte> into) const;
  void write(Bytes offset, std::span<const std::byte> from);
  void resize(Bytes size);
  // The range must lie within the file.
  void zero(Bytes offset, Bytes size);

 private:
  template <class Use>
  auto with_descriptor(bool writing, Use use) const;

  std::filesystem::path path_;
  int pinned_ = -1;
  mutable bool was_read_ = false;
};

}  // namespace farside
