// Reading and writing. The copy is billed as traffic; no disk is modelled.
#include "components/os/syscalls/file_calls.h"

namespace farside {
namespace {

constexpr Bytes most_at_once = 0x7ffff000;  // Linux's limit.
constexpr Bytes chunk = 1 << 16;

// Laid out as the guest's struct iovec.
struct Piece {
  Address address;
  Bytes size;
};

// The guest's buffers, up to the first byte that it may not access.
class Buffers {
 public:
  Buffers(const Call& call, std::vector<Piece> pieces, Access access) : pieces_(std::move(pieces)) {
    for (const Piece& piece : pieces_) {
      const Bytes wanted = std::min(piece.size, most_at_once - size_);
      const Bytes allowed = call.allowed(piece.address, wanted, access);
      size_ += allowed;
      if (allowed == wanted) continue;
      if (size_ == 0) throw Errno{EFAULT};
      break;
    }
  }

  Bytes size() const { return size_; }

  // Calls `copy(address, part)` to cover `bytes`, which stand for the buffers from `start` on.
  template <class Copy>
  void each(Bytes start, std::span<std::byte> bytes, Copy copy) const {
    for (auto piece = pieces_.begin(); !bytes.empty(); ++piece) {
      const Bytes skipped = std::min(start, piece->size);
      const Bytes count = std::min(piece->size - skipped, bytes.size());
      copy(piece->address + skipped, bytes.first(count));
      bytes = bytes.subspan(count);
      start -= skipped;
    }
  }

 private:
  std::vector<Piece> pieces_;
  Bytes size_ = 0;
};

struct Transfer {
  std::shared_ptr<OpenFile> file;
  Buffers buffers;
  std::optional<Bytes> offset;  // Empty for the file's own position.
  Bytes done = 0;

  Bytes& position() { return offset ? *offset : file->position; }

  Wait::Result would_block(const Call& call) const {
    const bool waits = (file->flags & open_flag::non_blocking) == 0;
    if (done != 0 && (!waits || call.process.signals.next(call.thread) != 0)) return done;
    if (!waits) return -EAGAIN;
    file->watch(call.thread);
    return std::nullopt;
  }

  Wait::Result read(Call& call) {
    if (buffers.size() != 0 && (file->ready() & (POLLIN | POLLHUP)) == 0) return would_block(call);
    std::vector<std::byte> bytes(std::min(buffers.size(), chunk));
    for (Bytes count = chunk; count == chunk && done < buffers.size(); done += count) {
      count =
          file->read(position(), std::span(bytes).first(std::min(chunk, buffers.size() - done)));
      buffers.each(done, std::span(bytes).first(count),
                   [&](Address address, std::span<std::byte> part) { call.write(address, part); });
      position() += count;
    }
    return done;
  }

  Wait::Result write(Call& call) {
    return write_from(call, buffers.size(), [&](std::span<std::byte> bytes) {
      buffers.each(done, bytes,
                   [&](Address address, std::span<std::byte> part) { call.read(address, part); });
    });
  }

  // Writes `size` bytes in all. `fill` supplies those that come after the ones `done`.
  template <class Fill>
  Wait::Result write_from(Call& call, Bytes size, Fill fill) {
    if (size != 0 && file->inode->contents) {
      if ((file->flags & open_flag::append) != 0) position() = file->size();
      if (position() > largest_offset - size) return -EINVAL;
      size = fit_file_size(call, position(), size);
    }
    std::vector<std::byte> bytes;
    for (; done < size; done += bytes.size()) {
      if ((file->ready() & POLLERR) != 0) {
        call.raise(SIGPIPE);
        return done != 0 ? static_cast<std::int64_t>(done) : -EPIPE;
      }
      bytes.resize(file->room(std::min(size - done, chunk)));
      if (bytes.empty()) return would_block(call);
      fill(bytes);
      position() += file->write(position(), bytes);
      mark_modified(call, *file->inode);
    }
    return done;
  }
};

enum Direction : std::uint8_t { in, out };
enum Layout : std::uint8_t { flat, scattered };
enum Start : std::uint8_t { position, offset };

std::vector<Piece> pieces_of(Call& call) {
  constexpr std::uint64_t most_pieces = 1024;
  if (call.arg[2] > most_pieces) throw Errno{EINVAL};
  std::vector<Piece> pieces(call.arg[2]);
  call.read(call.arg[1], std::as_writable_bytes(std::span(pieces)));
  for (const Piece& piece : pieces) {
    if (piece.size > largest_offset) throw Errno{EINVAL};
  }
  return pieces;
}

std::int64_t transfer(Call& call, Direction direction, Layout layout, Start start) {
  const std::shared_ptr<OpenFile>& file = file_at(call, 0);
  if (start == offset && !file->seeks()) return -ESPIPE;
  if (!(direction == out ? file->may_write() : file->may_read())) return -EBADF;
  Transfer state{
      file,
      {call, layout == scattered ? pieces_of(call) : std::vector<Piece>{{call.arg[1], call.arg[2]}},
       direction == out ? Access::read : Access::write},
      start == offset ? std::optional(size_at(call, 3)) : std::nullopt};
  return call.wait({.state = Thread::State::file,
                    .attempt =
                        [direction, state = std::move(state)](Call& again) mutable {
                          return direction == out ? state.write(again) : state.read(again);
                        },
                    .restarts = true});
}

std::int64_t sys_sendfile(Call& call) {
  const std::shared_ptr<OpenFile>&to = file_at(call, 0), &from = file_at(call, 1);
  const Address offset_at = call.arg[2];
  const Bytes start = offset_at != 0 ? call.get<Bytes>(offset_at) : from->position;
  if (!to->may_write() || !from->may_read()) return -EBADF;
  if (!from->seeks()) return offset_at != 0 ? -ESPIPE : -EINVAL;
  if (from->inode->is_folder() || start > largest_offset || (to->flags & open_flag::append) != 0)
    return -EINVAL;
  // A device has no size, so it gives a short count.
  std::byte probe{};
  const Bytes available = !S_ISCHR(from->inode->mode) ? from->size() - std::min(from->size(), start)
                                                      : chunk * from->read(start, {&probe, 1});
  const Bytes size = std::min({size_at(call, 3), available, most_at_once});
  const auto attempt = [=, state = Transfer{to, {call, {}, Access::read}}](Call& again) mutable {
    // Into a pipe goes only what fits, once something does.
    const Bytes room = state.file->room(size);
    const Wait::Result result =
        state.write_from(again, room != 0 ? room : size, [&](std::span<std::byte> bytes) {
          from->read(start + state.done, bytes);
          again.bill.cycles += divide_up(bytes.size(), sizeof(std::uint64_t));
        });
    if (state.done != 0 && offset_at != 0) again.put(offset_at, start + state.done);
    if (state.done != 0 && offset_at == 0) from->position = start + state.done;
    return result;
  };
  return call.wait({.state = Thread::State::file, .attempt = attempt, .restarts = true});
}

}  // namespace

std::span<const Syscall> transfer_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"read", [](Call& call) { return transfer(call, in, flat, position); }},
      {"write", [](Call& call) { return transfer(call, out, flat, position); }},
      {"readv", [](Call& call) { return transfer(call, in, scattered, position); }},
      {"writev", [](Call& call) { return transfer(call, out, scattered, position); }},
      {"pread64", [](Call& call) { return transfer(call, in, flat, offset); }},
      {"pwrite64", [](Call& call) { return transfer(call, out, flat, offset); }},
      {"preadv", [](Call& call) { return transfer(call, in, scattered, offset); }},
      {"pwritev", [](Call& call) { return transfer(call, out, scattered, offset); }},
      {"sendfile", sys_sendfile},
  });
  return calls;
}

}  // namespace farside
