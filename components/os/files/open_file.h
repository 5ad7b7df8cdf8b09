// What a descriptor refers to, and the kinds that keep no state beyond a position.
#pragma once

#include <poll.h>

#include <optional>
#include <vector>

#include "components/os/files/inode.h"

namespace farside {

struct Thread;

// The flags of open in Linux's generic ABI. Some hosts have others.
namespace open_flag {
inline constexpr int write_only = 1, read_write = 2, access = 3, create = 0100, exclusive = 0200;
inline constexpr int truncate = 01000, append = 02000, non_blocking = 04000, data_sync = 010000;
inline constexpr int direct = 040000, large_file = 0100000, folder = 0200000, no_follow = 0400000;
inline constexpr int no_access_time = 01000000, close_on_exec = 02000000, sync = 04000000;
inline constexpr int path_only = 010000000, unnamed = 020000000;
}  // namespace open_flag

// This class itself serves regular files and folders.
class OpenFile {
 public:
  explicit OpenFile(InodePtr opened, int open_flags = 0)
      : inode(std::move(opened)), flags(open_flags) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  virtual ~OpenFile() { inode->locks.release(this); }

  bool may_read() const { return (flags & (open_flag::write_only | open_flag::path_only)) == 0; }
  // The access mode 3 allows neither.
  bool may_write() const { return (flags & open_flag::access) % open_flag::access != 0; }
  bool is_path_only() const { return (flags & open_flag::path_only) != 0; }

  // Both return how many bytes they moved, and are called only while ready() allows.
  virtual Bytes read(Bytes offset, std::span<std::byte> into);
  virtual Bytes write(Bytes offset, std::span<const std::byte> from);
  virtual Bytes size() { return inode->contents ? inode->contents->size() : 0; }
  virtual bool seeks() const { return true; }

  // Its poll events.
  virtual int ready() const { return POLLIN | POLLOUT; }
  // How many of `wanted` bytes a write would take now.
  virtual Bytes room(Bytes wanted) const { return wanted; }
  // Wakes the thread at the next change in ready().
  virtual void watch(const Thread& /*thread*/) {}

  const InodePtr inode;
  int flags;
  Bytes position = 0;
  std::vector<std::pair<std::string, InodePtr>> listing;  // Of a folder, from its last rewind.
};

// A read-only file whose text is asked for when it is first needed.
class TextFile final : public OpenFile {
 public:
  using Text = std::shared_ptr<const std::string>;

  TextFile(InodePtr opened, std::function<Text()> source)
      : OpenFile(std::move(opened)), source_(std::move(source)) {}

  Bytes read(Bytes offset, std::span<std::byte> into) override;
  Bytes size() override;

 private:
  std::function<Text()> source_;
  Text text_;
};

// A character device. With no `source` it is always at its end.
class Device final : public OpenFile {
 public:
  using Source = std::function<void(std::span<std::byte>)>;
  using Sink = std::function<void(std::span<const std::byte>)>;

  Device(InodePtr opened, int open_flags, Source source, Sink sink)
      : OpenFile(std::move(opened), open_flags),
        source_(std::move(source)),
        sink_(std::move(sink)) {}

  Bytes read(Bytes offset, std::span<std::byte> into) override;
  Bytes write(Bytes offset, std::span<const std::byte> from) override;
  bool seeks() const override { return inode->device >> 8 != terminal_major; }

  // Linux's numbers. glibc flushes each line to a device with a terminal's major number.
  static constexpr std::uint64_t terminal_major = 136, zero = 0x105;

 private:
  Source source_;
  Sink sink_;
};

}  // namespace farside
