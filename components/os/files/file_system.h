// A node's view of the file system: the host's files, under a private layer of its own changes.
//
// Paths are resolved here, a name at a time, and the host follows no link when it changes one. It
// is changed in two places: the node's folder in the results, and whatever os.writable names. Links
// that a guest makes elsewhere exist only here.
//
// Methods throw Errno or std::system_error to fail the call, and Fatal to end the run.
#pragma once

#include <vector>

#include "components/os/files/inode.h"

namespace farside {

class FileSystem {
 public:
  // What a path leads to. `inode` is null if only its last name is missing.
  struct Place {
    InodePtr folder;
    std::string name;
    InodePtr inode;
    bool trailing_slash = false;
  };

  // The paths are canonical. `furnish` adds the made-up files, when a path is first used.
  FileSystem(std::shared_ptr<Store> store, std::filesystem::path results,
             std::vector<std::filesystem::path> writable, std::function<void()> furnish);

  const InodePtr& root();
  InodePtr working_folder();
  void set_working_folder(InodePtr folder) { working_folder_ = std::move(folder); }
  static std::string path_of(InodePtr folder);

  // A link as the last name is followed only if asked.
  Place resolve(InodePtr start, const std::string& path, bool follow);
  // By name, with `.` and `..` first.
  std::vector<std::pair<std::string, InodePtr>> list(const InodePtr& folder);

  // An inode that has no name yet.
  InodePtr make(std::uint32_t mode, Home home);
  // A regular file, a folder or a link to `target`, as `mode` says.
  InodePtr create(const Place& place, std::uint32_t mode, const std::string& target = {});
  void link(const InodePtr& inode, const Place& place);
  void remove(const Place& place);
  void rename(const Place& from, const Place& to);
  void set_permissions(Inode& inode, std::uint32_t permissions) const;
  static void attach(const InodePtr& folder, const std::string& name, const InodePtr& inode);

  // When the run ends: gives the node's files their names in its folder.
  void publish();

 private:
  InodePtr child(const InodePtr& folder, const std::string& name);
  InodePtr adopt(const std::filesystem::path& path, const struct stat& status, Home home);
  static void check_changeable(const Place& place);
  void check_removable(const Place& place);
  static void check_depth(const Place& from, const Place& to);
  bool leads_to_results(const Inode& inode) const;
  void count_name();
  static void detach(const Place& place);
  std::filesystem::path result_path(const std::filesystem::path& path) const;

  std::shared_ptr<Store> store_;
  std::filesystem::path results_;
  std::vector<std::filesystem::path> writable_;
  std::function<void()> furnish_;
  std::filesystem::path first_folder_;
  InodePtr root_, working_folder_;
  std::uint64_t inodes_ = 0;
  std::int64_t names_ = 0;  // Made, less those removed.
};

}  // namespace farside
