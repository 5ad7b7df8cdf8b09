#include "components/os/files/host_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "components/os/files/host_inputs.h"

namespace farside {
namespace {

constexpr std::size_t most_open = 32;
constexpr std::size_t most_pinned = 256;

struct Open {
  const HostFile* file;
  int descriptor;
  bool writable;
};

std::mutex mutex;
std::vector<Open> open_files;  // The last used comes last.
std::size_t pinned_files = 0;

void forget(std::vector<Open>::iterator open) {
  close(open->descriptor);
  open_files.erase(open);
}

}  // namespace

HostFile::~HostFile() {
  const std::scoped_lock lock(mutex);
  const auto open = std::ranges::find(open_files, this, &Open::file);
  if (open != open_files.end()) forget(open);
  if (pinned_ < 0) return;
  close(pinned_);
  --pinned_files;
}

void HostFile::pin() {
  if (pinned_ >= 0) return;
  const std::scoped_lock lock(mutex);
  if (pinned_files == most_pinned) throw std::system_error(ENFILE, std::generic_category());
  const HostEntry entry(path_);
  pinned_ = entry.open(O_RDWR);
  if (pinned_ < 0) pinned_ = checked(entry.open(O_RDONLY));
  ++pinned_files;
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
    const int descriptor = checked(HostEntry(path_).open(writing ? O_RDWR : O_RDONLY));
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
  if (!std::exchange(was_read_, true)) host_inputs::read(path_);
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

void HostFile::zero(Bytes offset, Bytes size) {
  const auto punch = [&](int descriptor) {
    return fallocate(descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size) == 0;
  };
  if (with_descriptor(true, punch)) return;
  const std::vector<std::byte> zeros(std::min(size, huge_page_size));
  for (Bytes done = 0; done < size; done += zeros.size())
    write(offset + done, std::span(zeros).first(std::min(zeros.size(), size - done)));
}

void HostFile::resize(Bytes size) {
  with_descriptor(true, [&](int descriptor) { checked(ftruncate(descriptor, size)); });
}

}  // namespace farside
