// A name in a folder of the host, which is how a guest's changes reach the host.
//
// A path is free of links when a node resolves it, but a guest on any node may since have put one
// in place of a folder. So the folder is opened a name at a time, and no link is ever followed.
// Every method throws std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace farside {

class HostEntry {
 public:
  // `path` must be absolute.
  explicit HostEntry(const std::filesystem::path& path);

  // Returns a descriptor, or -1 with errno set.
  int open(int flags, std::uint32_t mode = 0) const;
  void make_file(std::uint32_t mode) const;
  void make_folder(std::uint32_t mode) const;
  void make_link(const std::string& target) const;
  void link_as(const HostEntry& other) const;
  void rename_to(const HostEntry& other) const;
  void remove(bool is_folder) const;
  void set_permissions(std::uint32_t mode) const;

 private:
  struct Descriptor {
    explicit Descriptor(std::int64_t opened) : number(static_cast<int>(opened)) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor();

    int number;
  };

  Descriptor folder_;
  std::string name_;
};

// Returns the result of a host call, or throws its errno.
std::int64_t checked(std::int64_t result);

}  // namespace farside
