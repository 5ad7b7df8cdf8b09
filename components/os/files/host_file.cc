#include "components/os/files/host_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <vector>

namespace farside {
namespace {

constexpr std::size_t most_open = 32;
// Paths come here with their links resolved, so a link now means that the file was replaced.
constexpr int always = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;

struct Open {
  const HostFile* file;
  int descriptor;
  bool writable;
};

std::mutex mutex;
std::vector<Open> open_files;  // The last used comes last.

void forget(std::vector<Open>::iterator open) {
  close(open->descriptor);
  open_files.erase(open);
}

}  // namespace

std::int64_t checked(std::int64_t result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

HostFile::~HostFile() {
  const std::scoped_lock lock(mutex);
  const auto open = std::ranges::find(open_files, this, &Open::file);
  if (open != open_files.end()) forget(open);
  if (pinned_ >= 0) close(pinned_);
}

void HostFile::create(const std::filesystem::path& path, std::uint32_t mode) {
  close(checked(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | always, mode)));
}

void HostFile::pin() {
  if (pinned_ < 0) pinned_ = open(path_.c_str(), O_RDWR | always);
  if (pinned_ < 0) pinned_ = checked(open(path_.c_str(), O_RDONLY | always));
}

template <class Use>
auto HostFile::with_descriptor(bool writing, Use use) const {
  if (pinned_ >= 0) return use(pinned_);
  const std::scoped_lock lock(mutex);
  const auto found = std::ranges::find(open_files, this, &Open::file);
  if (found != open_files.end() && (found->writable || !writing)) {
    std::rotate(found, found + 1, open_files.end());
  } else {
    if (found != open_files.end()) forget(found);
    if (open_files.size() == most_open) forget(open_files.begin());
    const int descriptor = checked(open(path_.c_str(), (writing ? O_RDWR : O_RDONLY) | always));
    open_files.push_back({this, descriptor, writing});
  }
  return use(open_files.back().descriptor);
}

Bytes HostFile::size() const {
  struct stat status{};
  checked(pinned_ >= 0 ? fstat(pinned_, &status) : lstat(path_.c_str(), &status));
  return status.st_size;
}

Bytes HostFile::read(Bytes offset, std::span<std::byte> into) const {
  return with_descriptor(false, [&](int descriptor) {
    Bytes done = 0;
    for (Bytes part = 1; part != 0 && done < into.size(); done += part)
      part = checked(pread(descriptor, &into[done], into.size() - done, offset + done));
    return done;
  });
}

void HostFile::write(Bytes offset, std::span<const std::byte> from) {
  with_descriptor(true, [&](int descriptor) {
    for (Bytes done = 0; done < from.size();)
      done += checked(pwrite(descriptor, &from[done], from.size() - done, offset + done));
  });
}

void HostFile::resize(Bytes size) {
  with_descriptor(true, [&](int descriptor) { checked(ftruncate(descriptor, size)); });
}

}  // namespace farside
