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
      const Bytes allowed = call.process.memory.areas().allowed(piece.address, wanted, access);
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
    std::vector<std::byte> bytes;
    for (; done < buffers.size(); done += bytes.size()) {
      if ((file->ready() & POLLERR) != 0) {
        SignalInfo info = sent_by_process(SI_USER);
        info.number = SIGPIPE;
        call.process.signals.send(info, &call.thread);
        return done != 0 ? static_cast<std::int64_t>(done) : -EPIPE;
      }
      bytes.resize(file->room(std::min(buffers.size() - done, chunk)));
      if (bytes.empty()) return would_block(call);
      buffers.each(done, bytes,
                   [&](Address address, std::span<std::byte> part) { call.read(address, part); });
      if ((file->flags & open_flag::append) != 0) position() = file->size();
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
  return pieces;
}

std::int64_t transfer(Call& call, Direction direction, Layout layout, Start start) {
  const std::shared_ptr<OpenFile>& file = file_at(call, 0);
  if (!(direction == out ? file->may_write() : file->may_read())) return -EBADF;
  if (start == offset && !file->seeks()) return -ESPIPE;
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
  OpenFile &to = *file_at(call, 0), &from = *file_at(call, 1);
  if (!to.may_write() || !from.may_read()) return -EBADF;
  // Callers fall back on read and write, which can wait for a pipe.
  if (!from.seeks() || S_ISFIFO(to.inode->mode) || (to.flags & open_flag::append) != 0)
    return -EINVAL;
  const Bytes start = call.arg[2] != 0 ? call.get<Bytes>(call.arg[2]) : from.position;
  std::vector<std::byte> bytes(std::min(call.arg[3], chunk));
  bytes.resize(from.read(start, bytes));
  if (bytes.empty()) return 0;
  to.position += to.write(to.position, bytes);
  mark_modified(call, *to.inode);
  call.bill.cycles += divide_up(bytes.size(), sizeof(std::uint64_t));
  if (call.arg[2] != 0) {
    call.put(call.arg[2], start + bytes.size());
  } else {
    from.position += bytes.size();
  }
  return std::ssize(bytes);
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
