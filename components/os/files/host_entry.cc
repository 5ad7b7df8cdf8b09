#include "components/os/files/host_entry.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace farside {
namespace {

constexpr int as_folder = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

}  // namespace

std::int64_t checked(std::int64_t result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

HostEntry::Descriptor::~Descriptor() { close(number); }

HostEntry::HostEntry(const std::filesystem::path& path)
    : folder_(checked(::open("/", as_folder))), name_(path.filename()) {
  for (const std::filesystem::path& name : path.parent_path().relative_path()) {
    Descriptor next(checked(openat(folder_.number, name.c_str(), as_folder)));
    std::swap(folder_.number, next.number);
  }
}

int HostEntry::open(int flags, std::uint32_t mode) const {
  return openat(folder_.number, name_.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, mode);
}

void HostEntry::make_file(std::uint32_t mode) const {
  const Descriptor made(checked(open(O_WRONLY | O_CREAT | O_EXCL, mode)));
}

void HostEntry::make_folder(std::uint32_t mode) const {
  checked(mkdirat(folder_.number, name_.c_str(), mode));
}

void HostEntry::make_link(const std::string& target) const {
  checked(symlinkat(target.c_str(), folder_.number, name_.c_str()));
}

void HostEntry::link_as(const HostEntry& other) const {
  checked(linkat(folder_.number, name_.c_str(), other.folder_.number, other.name_.c_str(), 0));
}

void HostEntry::rename_to(const HostEntry& other) const {
  checked(renameat(folder_.number, name_.c_str(), other.folder_.number, other.name_.c_str()));
}

void HostEntry::remove(bool is_folder) const {
  checked(unlinkat(folder_.number, name_.c_str(), is_folder ? AT_REMOVEDIR : 0));
}

void HostEntry::set_permissions(std::uint32_t mode) const {
  checked(fchmodat(folder_.number, name_.c_str(), mode, AT_SYMLINK_NOFOLLOW));
}

}  // namespace farside
