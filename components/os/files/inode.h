// A file, folder, link or device in a node's view of the file system.
#pragma once

#include <sys/stat.h>

#include <functional>
#include <string>

#include "components/os/files/contents.h"

namespace farside {

class OpenFile;
struct Inode;
using InodePtr = std::shared_ptr<Inode>;

struct Inode {
  bool is_folder() const { return S_ISDIR(mode); }
  bool is_link() const { return S_ISLNK(mode); }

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

  // Of a folder. A null child is known to be absent, whatever the host has.
  std::map<std::string, InodePtr, std::less<>> children;
  std::weak_ptr<Inode> parent;
  std::string name;
};

}  // namespace farside
