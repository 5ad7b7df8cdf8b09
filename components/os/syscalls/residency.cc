// Which pages of a mapping are resident: madvise, mlock and their kin.
#include <sys/mman.h>

#include "components/base/text.h"
#include "components/os/syscalls/memory_calls.h"

namespace farside {
namespace {

// The host's headers may be too old to have these.
constexpr int populate_read = 22, populate_write = 23, discard_even_locked = 24;

// A page that is only read takes no frame, so running out of them would not end a vast request.
void check_fits(const Call& call, Bytes size) {
  if (size > call.process.memory.params().memory) throw Errno{ENOMEM};
}

// Throws for an area that the advice does not apply to.
void advise(Call& call, const Area& area, int advice) {
  VirtualMemory& memory = call.process.memory;
  const auto require = [](bool condition, int error = EINVAL) {
    if (!condition) throw Errno{error};
  };
  switch (advice) {
    case MADV_REMOVE:
      require(!area.is_locked() && area.backing);
      require(area.is_shared() && area.backing->may_write(), EACCES);
      area.backing->zero(area.offset, area.size());
      return memory.discard(area.begin, area.end, call.bill);
    case MADV_DONTNEED:
      require(!area.is_locked());
      [[fallthrough]];
    case discard_even_locked:
      return memory.discard(area.begin, area.end, call.bill);
    case MADV_HUGEPAGE:
    case MADV_NOHUGEPAGE:
      check_area_count(call);
      return memory.advise_huge_pages(area.begin, area.end, advice == MADV_HUGEPAGE);
    case populate_read:
    case populate_write: {
      const Access access = advice == populate_read ? Access::read : Access::write;
      require((area.permissions & sv39::permission_for(access)) != 0);
      return require(memory.populate(area.begin, area.end, call.bill, access), EFAULT);
    }
    case MADV_WILLNEED:  // How a runtime tells an eager OS that symmetric memory is now in use.
      return memory.populate_if_eager(area.begin, area.end, call.bill);
    // The rest change nothing on a machine with no swap, read-ahead, fork or core dumps.
    case MADV_FREE:
      return require(!area.is_locked() && !area.backing);
    case MADV_WIPEONFORK:
      return require(!area.backing);
    case MADV_COLD:
    case MADV_PAGEOUT:
      return require(!area.is_locked());
    default:
      return;
  }
}

std::int64_t sys_madvise(Call& call) {
  const int advice = call.integer(2);
  const bool known = (advice >= MADV_NORMAL && advice <= MADV_DONTNEED) ||
                     (advice >= MADV_FREE && advice <= MADV_DOFORK) ||
                     (advice >= MADV_HUGEPAGE && advice <= discard_even_locked);
  if (!known) return call.unsupported(concat("madvise with advice ", advice), EINVAL);
  const Pages range = pages(call.arg[0], call.arg[1], ENOMEM);
  if (advice == populate_read || advice == populate_write) check_fits(call, range.size());
  for (const Area& area : areas_in(call, range)) advise(call, area, advice);
  mapped_pages(call, range.begin, range.size());  // A hole is reported only after the rest is done.
  return 0;
}

std::int64_t sys_msync(Call& call) {
  const int flags = call.flags(2, MS_ASYNC | MS_INVALIDATE | MS_SYNC);
  if ((flags & MS_ASYNC) != 0 && (flags & MS_SYNC) != 0) return -EINVAL;
  for (const Area& area : areas_in(call, mapped_pages(call, call.arg[0], call.arg[1]))) {
    if ((flags & MS_INVALIDATE) != 0 && area.is_locked()) return -EBUSY;
    if (area.is_shared()) area.backing->write_back();
  }
  return 0;
}

std::int64_t sys_mincore(Call& call) {
  const Pages range = mapped_pages(call, call.arg[0], call.arg[1]);
  call.check_writable(call.arg[2], range.size() / page_size);
  std::vector<std::uint8_t> resident;
  for (Address page = range.begin; page < range.end; page += page_size)
    resident.push_back(call.process.space.walk(page).leaf != 0 ? 1 : 0);
  call.write(call.arg[2], std::as_bytes(std::span(resident)));
  return 0;
}

std::int64_t lock_range(Call& call, Area::Lock lock) {
  VirtualMemory& memory = call.process.memory;
  const Bytes size = call.arg[1] + std::min(page_offset(call.arg[0]), never - call.arg[1]);
  const Pages range = mapped_pages(call, page_of(call.arg[0]), size);
  if (lock != Area::Lock::none) {
    Bytes more = 0;
    for (const Area& area : areas_in(call, range)) more += area.is_locked() ? 0 : area.size();
    check_lockable(call, more, ENOMEM);
  }
  if (lock == Area::Lock::resident) check_fits(call, range.size());
  check_area_count(call);
  memory.lock(range.begin, range.end, lock);
  return lock != Area::Lock::resident || memory.populate(range.begin, range.end, call.bill)
             ? 0
             : -ENOMEM;
}

std::int64_t sys_mlock2(Call& call) {
  return lock_range(
      call, call.flags(2, MLOCK_ONFAULT) != 0 ? Area::Lock::on_fault : Area::Lock::resident);
}

// A Linux process would not yet have mapped what is set aside, but for 128 KiB of stack.
std::vector<Pages> pages_in_use(const Process& process) {
  constexpr Bytes first_stack = 128 << 10;
  std::vector<Pages> used;
  for (const auto& [begin, area] : process.memory.areas().all()) {
    const Address from = area.set_aside ? std::max(begin, layout::stack_top - first_stack) : begin;
    if (area.permissions != 0 && from < area.end) used.push_back({from, area.end});
  }
  return used;
}

std::int64_t sys_mlockall(Call& call) {
  VirtualMemory& memory = call.process.memory;
  const int flags = call.flags(0, MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT);
  if ((flags & ~MCL_ONFAULT) == 0) return -EINVAL;
  const Area::Lock lock = (flags & MCL_ONFAULT) != 0 ? Area::Lock::on_fault : Area::Lock::resident;
  const bool current = (flags & MCL_CURRENT) != 0;
  const Areas::Totals& totals = memory.areas().totals();
  check_lockable(call, current ? totals.mapped - totals.locked : 0, ENOMEM);
  std::vector<Pages> wanted;
  if (current && lock == Area::Lock::resident) wanted = pages_in_use(call.process);
  Bytes size = 0;
  for (const Pages& range : wanted) size += range.size();
  check_fits(call, size);

  memory.future_lock = (flags & MCL_FUTURE) != 0 ? lock : Area::Lock::none;
  if (current) memory.lock(0, sv39::user_end, lock);
  for (const Pages& range : wanted) memory.populate(range.begin, range.end, call.bill);
  return 0;
}

std::int64_t sys_munlockall(Call& call) {
  call.process.memory.future_lock = Area::Lock::none;
  call.process.memory.lock(0, sv39::user_end, Area::Lock::none);
  return 0;
}

}  // namespace

std::span<const Syscall> residency_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"madvise", sys_madvise},
      {"msync", sys_msync},
      {"mincore", sys_mincore},
      {"mlock", [](Call& call) { return lock_range(call, Area::Lock::resident); }},
      {"mlock2", sys_mlock2},
      {"munlock", [](Call& call) { return lock_range(call, Area::Lock::none); }},
      {"mlockall", sys_mlockall},
      {"munlockall", sys_munlockall},
  });
  return calls;
}

}  // namespace farside
