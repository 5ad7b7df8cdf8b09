#include "components/os/files/file_system.h"

#include <unistd.h>

#include <algorithm>
#include <set>

#include "components/base/text.h"
#include "components/os/errno.h"
#include "components/os/files/host_inputs.h"

namespace farside {
namespace {

namespace fs = std::filesystem;

constexpr unsigned most_links = 40;
constexpr std::size_t longest_name = 255;
constexpr std::size_t longest_path = 4095;
constexpr std::int64_t most_names = 65536;

// Adds a path's names to a stack whose top is the next to look up.
void push_names(std::vector<std::string>& stack, const std::string& path) {
  const std::size_t below = stack.size();
  for (const fs::path& name : fs::path(path).relative_path()) {
    if (!name.empty()) stack.push_back(name);
  }
  std::reverse(stack.begin() + below, stack.end());
}

// Visits an inode and all that the node has met below it.
void each_below(const InodePtr& top, const fs::path& top_path,
                const std::function<void(Inode&, const fs::path&)>& visit) {
  std::vector<std::pair<InodePtr, fs::path>> due{{top, top_path}};
  while (!due.empty()) {
    const auto [inode, path] = std::move(due.back());
    due.pop_back();
    visit(*inode, path);
    for (const auto& [name, child] : inode->children) {
      if (child) due.emplace_back(child, path / name);
    }
  }
}

bool is_within(InodePtr folder, const InodePtr& top) {
  while (folder && folder != top && folder != folder->parent.lock()) folder = folder->parent.lock();
  return top && folder == top;
}

bool is_shared(const FileSystem::Place& place) { return place.folder->home == Home::shared; }
fs::path host_path_of(const FileSystem::Place& place) {
  return place.folder->host_path / place.name;
}

}  // namespace

FileSystem::FileSystem(std::shared_ptr<Store> store, fs::path results,
                       std::vector<fs::path> writable, std::function<void()> furnish)
    : store_(std::move(store)),
      results_(std::move(results)),
      writable_(std::move(writable)),
      furnish_(std::move(furnish)) {}

const InodePtr& FileSystem::root() {
  if (root_) return root_;
  std::error_code left_empty;
  first_folder_ = fs::current_path(left_empty);
  struct stat status{};
  checked(stat("/", &status));
  root_ = adopt("/", status, Home::host);
  root_->parent = root_;
  furnish_();
  return root_;
}

InodePtr FileSystem::working_folder() {
  const InodePtr& top = root();
  if (!working_folder_) {
    host_inputs::worked_in(first_folder_);
    working_folder_ = resolve(top, first_folder_, true).inode;
  }
  if (!working_folder_) throw Errno{ENOENT};
  return working_folder_;
}

std::string FileSystem::path_of(InodePtr folder) {
  std::string path;
  for (; folder != folder->parent.lock(); folder = folder->parent.lock()) {
    if (folder->links == 0 || folder->parent.expired()) throw Errno{ENOENT};
    path.insert(0, "/" + folder->name);
  }
  return path.empty() ? "/" : path;
}

InodePtr FileSystem::make(std::uint32_t mode, Home home) {
  auto inode = std::make_shared<Inode>(Inode{++inodes_, mode, home});
  if (S_ISREG(mode) && home == Home::node) inode->contents = std::make_shared<Contents>(store_);
  return inode;
}

InodePtr FileSystem::adopt(const fs::path& path, const struct stat& status, Home home) {
  // The results look empty, since other nodes are writing there at their own pace.
  if (path == results_) return make(status.st_mode, Home::host);
  InodePtr inode =
      make(status.st_mode, std::ranges::count(writable_, path) != 0 ? Home::shared : home);
  inode->host_path = path;
  if (inode->is_link()) inode->target = fs::read_symlink(path);
  if (S_ISREG(inode->mode))
    inode->contents = std::make_shared<Contents>(store_, inode->home, path, status.st_size);
  return inode;
}

void FileSystem::attach(const InodePtr& folder, const std::string& name, const InodePtr& inode) {
  folder->children[name] = inode;
  inode->parent = folder;
  inode->name = name;
}

InodePtr FileSystem::child(const InodePtr& folder, const std::string& name) {
  if (!folder->is_folder()) throw Errno{ENOTDIR};
  if (name == ".") return folder;
  if (name.size() > longest_name) throw Errno{ENAMETOOLONG};
  if (folder->links == 0) return nullptr;
  if (name == "..") return folder->parent.lock();
  if (folder->listing) return folder->listing->find(name);
  const auto found = folder->children.find(name);
  InodePtr known = found == folder->children.end() ? nullptr : found->second;
  // Other nodes change a shared folder, so the host is asked each time.
  const bool may_change = folder->home == Home::shared && (!known || known->home == Home::shared);
  if (folder->host_path.empty() || (found != folder->children.end() && !may_change)) return known;

  struct stat status{};
  const int error = lstat((folder->host_path / name).c_str(), &status) == 0 ? 0 : errno;
  host_inputs::looked_up(folder->host_path / name, error == 0 ? &status : nullptr);
  if (error == ENOENT) return nullptr;
  if (error != 0) throw Errno{error};
  if (known && (known->mode & S_IFMT) == (status.st_mode & S_IFMT) && !known->is_link())
    return known;
  InodePtr inode = adopt(folder->host_path / name, status,
                         folder->home == Home::shared ? Home::shared : Home::host);
  attach(folder, name, inode);
  return inode;
}

FileSystem::Place FileSystem::resolve(InodePtr start, const std::string& path, bool follow) {
  if (path.empty()) throw Errno{ENOENT};
  if (path.starts_with('/')) start = root();
  Place place{start, ".", start, path.ends_with('/')};
  std::vector<std::string> names;
  push_names(names, path);
  for (unsigned links = 0; !names.empty();) {
    if (!place.inode) throw Errno{ENOENT};
    place.folder = place.inode;
    place.name = std::move(names.back());
    names.pop_back();
    if (place.folder->is_folder() && !place.folder->permits(S_IXUSR)) throw Errno{EACCES};
    place.inode = child(place.folder, place.name);
    if (!place.inode || !place.inode->is_link()) continue;
    if (names.empty() && !follow && !place.trailing_slash) break;
    if (++links > most_links) throw Errno{ELOOP};
    if (place.inode->referent) {
      place.inode = InodePtr(place.inode->referent);
      continue;
    }
    push_names(names, place.inode->target);
    if (place.inode->target.starts_with('/')) place.folder = root();
    place.inode = place.folder;
    place.name = ".";
  }
  if (place.trailing_slash && place.inode && !place.inode->is_folder()) throw Errno{ENOTDIR};
  return place;
}

std::vector<std::pair<std::string, InodePtr>> FileSystem::list(const InodePtr& folder) {
  if (folder->links == 0) return {};
  std::set<std::string> names;
  if (folder->listing)
    std::ranges::move(folder->listing->names(), std::inserter(names, names.end()));
  for (const auto& entry : folder->children) names.insert(entry.first);
  if (!folder->host_path.empty()) {
    host_inputs::listed(folder->host_path);
    for (const auto& entry : fs::directory_iterator(folder->host_path))
      names.insert(entry.path().filename());
  }
  const InodePtr parent = folder->parent.lock();
  if (!parent) return {};  // Another node has removed it.
  std::vector<std::pair<std::string, InodePtr>> entries{{".", folder}, {"..", parent}};
  for (const std::string& name : names) {
    if (InodePtr inode = child(folder, name)) entries.emplace_back(name, std::move(inode));
  }
  return entries;
}

void FileSystem::check_changeable(const Place& place) {
  if (place.name == "." || place.name == "..") throw Errno{EINVAL};
  if (place.folder->home == Home::kernel || !place.folder->permits(S_IWUSR)) throw Errno{EACCES};
  if (path_of(place.folder).size() + place.name.size() >= longest_path) throw Errno{ENAMETOOLONG};
}

// Nor may a folder move so deep that a path in it is too long.
void FileSystem::check_depth(const Place& from, const Place& to) {
  const fs::path path = fs::path(path_of(to.folder)) / to.name;
  if (path.native().size() <= path_of(from.folder).size() + from.name.size()) return;
  each_below(from.inode, path, [](const Inode& /*moved*/, const fs::path& below) {
    if (below.native().size() > longest_path) throw Errno{ENAMETOOLONG};
  });
}

// The simulator writes through such a folder, so it must stay as it is.
bool FileSystem::leads_to_results(const Inode& inode) const {
  return inode.home == Home::shared &&
         std::ranges::mismatch(inode.host_path, results_).in1 == inode.host_path.end();
}

// An empty file costs the host too, though nothing of os.output_limit.
void FileSystem::count_name() {
  if (++names_ > most_names)
    throw Fatal{concat("the node would pass the limit of ", most_names, " files and folders")};
}

InodePtr FileSystem::create(const Place& place, std::uint32_t mode, const std::string& target) {
  if (place.inode) throw Errno{EEXIST};
  if (place.trailing_slash && !S_ISDIR(mode)) throw Errno{EISDIR};
  check_changeable(place);
  if (!is_shared(place)) {
    count_name();
    InodePtr inode = make(mode, Home::node);
    inode->target = target;
    inode->has_guests_mode = true;
    attach(place.folder, place.name, inode);
    return inode;
  }
  const HostEntry entry(host_path_of(place));
  if (S_ISDIR(mode)) entry.make_folder((mode & ACCESSPERMS) | S_IRWXU);
  if (S_ISLNK(mode)) entry.make_link(target);
  if (S_ISREG(mode)) entry.make_file((mode & ACCESSPERMS) | S_IRUSR | S_IWUSR);
  count_name();
  InodePtr inode = child(place.folder, place.name);
  if (!inode) throw Errno{ENOENT};
  return inode;
}

void FileSystem::link(const InodePtr& inode, const Place& place) {
  if (place.inode) throw Errno{EEXIST};
  if (inode->is_folder()) throw Errno{EPERM};
  check_changeable(place);
  if (inode->home == Home::kernel || is_shared(place) != (inode->home == Home::shared))
    throw Errno{EXDEV};
  if (inode->links == 0 && !inode->may_gain_name) throw Errno{ENOENT};
  if (is_shared(place)) {
    HostEntry(inode->host_path).link_as(HostEntry(host_path_of(place)));
    return count_name();
  }
  count_name();
  if (inode->contents) inode->contents->copy_up();
  ++inode->links;
  inode->may_gain_name = false;
  attach(place.folder, place.name, inode);
}

void FileSystem::check_removable(const Place& place) {
  check_changeable(place);
  const Inode& inode = *place.inode;
  // What os.writable names is like a mount point.
  if (inode.home == Home::kernel || is_shared(place) != (inode.home == Home::shared) ||
      leads_to_results(inode))
    throw Errno{EBUSY};
  if (inode.is_folder() && list(place.inode).size() > 2) throw Errno{ENOTEMPTY};
  // The place and its folder hold two references, so a third is an open file.
  const bool in_use =
      inode.contents && (place.inode.use_count() > 2 || inode.contents.use_count() > 1);
  if (is_shared(place) && in_use) inode.contents->host().pin();
}

void FileSystem::detach(const Place& place) {
  if (place.folder->host_path.empty() || is_shared(place)) {
    place.folder->children.erase(place.name);
  } else {
    place.folder->children[place.name] = nullptr;
  }
}

void FileSystem::remove(const Place& place) {
  check_removable(place);
  if (is_shared(place)) HostEntry(host_path_of(place)).remove(place.inode->is_folder());
  --names_;
  --place.inode->links;
  detach(place);
}

void FileSystem::rename(const Place& from, const Place& to) {
  const InodePtr& inode = from.inode;
  check_changeable(from);
  check_changeable(to);
  if (inode == to.inode) return;
  // As on Linux's overlay file system, a folder of the host moves only by being copied.
  const bool movable = is_shared(from) ? inode->home == Home::shared
                                       : inode->home == Home::node ||
                                             (inode->home == Home::host && !inode->is_folder());
  if (!movable || is_shared(from) != is_shared(to)) throw Errno{EXDEV};
  if (!inode->is_folder() && to.trailing_slash) throw Errno{ENOTDIR};
  if (is_within(to.folder, inode)) throw Errno{EINVAL};
  if (is_within(from.folder, to.inode)) throw Errno{ENOTEMPTY};
  if (to.inode && to.inode->is_folder() != inode->is_folder())
    throw Errno{inode->is_folder() ? ENOTDIR : EISDIR};
  if (leads_to_results(*inode)) throw Errno{EBUSY};
  check_depth(from, to);
  if (to.inode) check_removable(to);

  if (is_shared(from)) {
    HostEntry(host_path_of(from)).rename_to(HostEntry(host_path_of(to)));
    each_below(inode, host_path_of(to), [](Inode& moved, const fs::path& path) {
      if (moved.home != Home::shared) return;
      moved.host_path = path;
      if (moved.contents) moved.contents->host().moved_to(path);
    });
  } else if (inode->contents) {
    inode->contents->copy_up();
  }
  if (to.inode) {
    --to.inode->links;
    --names_;
  }
  detach(from);
  attach(to.folder, to.name, inode);
}

void FileSystem::set_permissions(Inode& inode, std::uint32_t permissions) const {
  if (inode.home == Home::kernel || leads_to_results(inode)) throw Errno{EPERM};
  if (inode.home == Home::shared && inode.links != 0)
    HostEntry(inode.host_path).set_permissions(permissions & ACCESSPERMS);
  inode.mode = (inode.mode & S_IFMT) | (permissions & ALLPERMS);
  inode.has_guests_mode = true;
}

// Names that start with @ are Farside's, so a guest's gain another.
fs::path FileSystem::result_path(const fs::path& path) const {
  const fs::path relative = path.lexically_relative(first_folder_);
  if (relative.empty() || *relative.begin() == "..")
    return store_->folder / "@root" / path.relative_path();
  return store_->folder / ((relative.native().starts_with('@') ? "@" : "") + relative.native());
}

void FileSystem::publish() {
  if (!root_) return;
  std::string failure;
  each_below(root_, "/", [&](Inode& inode, const fs::path& path) {
    try {
      if (inode.contents) inode.contents->write_back();
      if (inode.is_folder() && inode.home == Home::node) fs::create_directories(result_path(path));
      if (!inode.contents || inode.contents->home() != Home::node) return;
      fs::create_directories(result_path(path).parent_path());
      inode.contents->publish(result_path(path));
    } catch (const std::system_error& error) {
      failure = concat("the host could not save ", path, " under ", store_->folder, ": ",
                       error.code().message());
    }
  });
  if (!failure.empty()) throw Fatal{failure};
  if (store_->lost_data) throw Fatal{"the host could not write back a mapped file"};
  std::error_code left_behind;
  if (store_->files == 0) return;
  fs::remove_all(store_->workshop(), left_behind);
  fs::remove(store_->folder, left_behind);  // Only if it is empty.
}

}  // namespace farside
