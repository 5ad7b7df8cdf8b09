// A file, folder, link or device in a node's view of the file system.
#pragma once

#include <sys/stat.h>

#include <functional>
#include <string>

#include "components/os/files/contents.h"
#include "components/os/files/file_locks.h"

namespace farside {

class OpenFile;
struct Inode;
using InodePtr = std::shared_ptr<Inode>;

// The entries of a folder that changes by itself, as /proc/self/fd does.
struct Listing {
  std::function<std::vector<std::string>()> names;
  std::function<InodePtr(const std::string& name)> find;
};

struct Inode {
  bool is_folder() const { return S_ISDIR(mode); }
  bool is_link() const { return S_ISLNK(mode); }
  // The guest owns everything. A host's folder forbids it nothing, since only its view changes.
  bool permits(std::uint32_t access) const {
    return (mode & access) == access || (is_folder() && !has_guests_mode);
  }

  std::uint64_t number = 0;  // In the order that the node met them.
  std::uint32_t mode = 0;
  Home home = Home::kernel;
  std::uint32_t links = 1;
  std::int64_t accessed = 0, modified = 0;  // Nanoseconds from the calendar's start.
  std::filesystem::path host_path;          // Empty if the host does not have it.

  std::shared_ptr<Contents> contents;               // Of a regular file.
  std::string target;                               // Of a link.
  std::function<std::shared_ptr<OpenFile>()> open;  // Of a device or a made-up file.
  std::uint64_t device = 0;
  InodePtr referent;             // Of a link that leads straight to an open file.
  bool has_guests_mode = false;  // The guest made it, or set its permissions.
  bool may_gain_name = false;    // Though it has none: it is from O_TMPFILE.
  FileLocks locks;

  // Of a folder. A null child is known to be absent, whatever the host has.
  std::map<std::string, InodePtr, std::less<>> children;
  std::unique_ptr<Listing> listing;  // Stands in for `children` unless it is null.
  std::weak_ptr<Inode> parent;
  std::string name;
};

}  // namespace farside
