// Making, changing and removing mappings: brk, mmap and their kin.
#include <sys/mman.h>

#include "components/os/shared_memory.h"
#include "components/os/syscalls/file_calls.h"
#include "components/os/syscalls/memory_calls.h"

namespace farside {
namespace {

sv39::Entry permissions_of(int protection) {
  return ((protection & (PROT_READ | PROT_WRITE)) != 0 ? sv39::readable : 0) |
         ((protection & PROT_WRITE) != 0 ? sv39::writable : 0) |
         ((protection & PROT_EXEC) != 0 ? sv39::executable : 0);
}

// Linux's default overcommit refuses only what could never fit; eager paging needs it to fit now.
void check_commitment(const VirtualMemory& memory, Bytes size) {
  const bool eager = memory.params().paging == PagingParams::Paging::eager;
  if (size > (eager ? memory.free_bytes() : memory.params().memory)) throw Errno{ENOMEM};
}

void check_data_limit(const Process& process, Bytes more) {
  if (more != 0 && process.memory.areas().totals().data + more > process.limit(RLIMIT_DATA).soft)
    throw Errno{ENOMEM};
}

// For `more` bytes of this kind of area.
void check_limits(const Call& call, const Area& kind, Bytes more) {
  const Process& process = call.process;
  if (more == 0) return;
  if (kind.is_locked()) check_lockable(call, more, EAGAIN);
  if (process.memory.areas().totals().mapped + more > process.limit(RLIMIT_AS).soft)
    throw Errno{ENOMEM};
  if (kind.is_data()) check_data_limit(process, more);
}

// Like Linux, it may stop short.
void populate(Call& call, const Area& area) {
  VirtualMemory& memory = call.process.memory;
  memory.populate(area.begin, area.begin + std::min(area.size(), memory.params().memory),
                  call.bill);
}

// Adds to the heap or to a mapping.
void extend(Call& call, const Area& growth) {
  call.process.memory.map(growth, call.bill);
  if (growth.lock == Area::Lock::resident) return populate(call, growth);
  call.process.memory.populate_if_eager(growth.begin, growth.end, call.bill);
}

Address place(const VirtualMemory& memory, Bytes size) {
  const bool huge =
      size >= huge_page_size && memory.params().huge_pages != PagingParams::HugePages::off;
  const std::optional<Address> gap =
      memory.areas().gaps().find(size, huge ? huge_page_size : page_size, layout::mmap_top);
  if (!gap) throw Errno{ENOMEM};
  return *gap;
}

// It fails by returning the old end of the heap.
std::int64_t sys_brk(Call& call) try {
  Process& process = call.process;
  VirtualMemory& memory = process.memory;
  const Address wanted = call.arg[0];
  if (wanted < process.heap_start || wanted >= layout::barrier) throw Errno{ENOMEM};
  const Area growth{.begin = align_up(process.heap_end, page_size),
                    .end = align_up(wanted, page_size),
                    .permissions = sv39::readable | sv39::writable,
                    .lock = memory.future_lock};
  if (growth.end < growth.begin) memory.unmap(growth.end, growth.begin, call.bill);
  if (growth.end > growth.begin) {
    if (!memory.areas().is_free(growth.begin, growth.end)) throw Errno{ENOMEM};
    check_commitment(memory, growth.size());
    check_limits(call, growth, growth.size());
    call.bill.cycles += process.params.costs.map;
    extend(call, growth);
  }
  return static_cast<std::int64_t>(process.heap_end = wanted);
} catch (const Errno&) {
  return static_cast<std::int64_t>(call.process.heap_end);
}

// False for /dev/zero, which is mapped as anonymous memory is.
bool back_with_file(const Call& call, Area& area, Bytes size) {
  constexpr int huge_page_sizes = 0x1f << 26;
  constexpr int known = MAP_TYPE | MAP_FIXED | MAP_GROWSDOWN | MAP_DENYWRITE | MAP_EXECUTABLE |
                        MAP_LOCKED | MAP_NORESERVE | MAP_POPULATE | MAP_NONBLOCK | MAP_STACK |
                        MAP_HUGETLB | huge_page_sizes;
  const OpenFile& file = *file_at(call, 4);
  const int flags = call.integer(3), type = flags & MAP_TYPE;
  const bool shared = type != MAP_PRIVATE;
  if (type > MAP_SHARED_VALIDATE || (flags & (MAP_HUGETLB | MAP_GROWSDOWN)) != 0)
    throw Errno{EINVAL};
  if (type == MAP_SHARED_VALIDATE && (flags & ~known) != 0) throw Errno{EOPNOTSUPP};
  if (!file.may_read() || (shared && area.is_writable() && !file.may_write())) throw Errno{EACCES};
  if (file.inode->device == Device::zero) return false;
  if (!file.inode->contents) throw Errno{ENODEV};
  if (call.arg[5] > largest_offset - size) throw Errno{EOVERFLOW};
  Contents& contents = *file.inode->contents;
  area.offset = call.arg[5];
  area.backing = shared ? contents.map_shared(file.may_write()) : contents.map_privately();
  return true;
}

void back_anonymously(Call& call, Area& area, Bytes size) {
  const int flags = call.integer(3), type = flags & MAP_TYPE;
  if ((flags & MAP_HUGETLB) != 0) {
    call.unsupported("mmap with MAP_HUGETLB (see os.huge_pages)");
    throw Errno{ENOMEM};  // As on a Linux that has reserved none.
  }
  constexpr int droppable = 8;  // Linux may drop its pages, but need not.
  if (type == MAP_PRIVATE || type == droppable) return;
  if (area.grows_down || ((flags & MAP_ANONYMOUS) != 0 && type != MAP_SHARED)) throw Errno{EINVAL};
  area.backing = std::make_shared<SharedMemory>(size);
}

Address choose_address(const Call& call, Bytes size) {
  const VirtualMemory& memory = call.process.memory;
  const int flags = call.integer(3);
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) == 0) {
    const Address hint = page_of(call.arg[0]);
    const bool usable = hint >= layout::lowest && hint <= sv39::user_end - size &&
                        memory.areas().is_free(hint, hint + size);
    return usable ? hint : place(memory, size);
  }
  const Pages fixed = pages(call.arg[0], size, ENOMEM);
  if (fixed.begin < layout::lowest) throw Errno{EPERM};
  if ((flags & MAP_FIXED_NOREPLACE) != 0 && !memory.areas().is_free(fixed.begin, fixed.end))
    throw Errno{EEXIST};
  return fixed.begin;
}

// Unlike most calls, Linux's ignores the flags and protections that it does not know.
std::int64_t sys_mmap(Call& call) {
  VirtualMemory& memory = call.process.memory;
  const int flags = call.integer(3);
  const auto has = [flags](int wanted) { return (flags & wanted) != 0; };
  if (call.arg[1] == 0 || !has(MAP_TYPE) || page_offset(call.arg[5]) != 0) return -EINVAL;
  const Bytes size = pages(0, call.arg[1], ENOMEM).end;
  Area area{.permissions = permissions_of(call.integer(2)),
            .lock = has(MAP_LOCKED) && memory.future_lock == Area::Lock::none ? Area::Lock::resident
                                                                              : memory.future_lock,
            .grows_down = has(MAP_GROWSDOWN)};
  const bool of_file = !has(MAP_ANONYMOUS) && back_with_file(call, area, size);
  if (!of_file) back_anonymously(call, area, size);

  const bool reserves = area.is_writable() && !has(MAP_NORESERVE) && !(of_file && area.is_shared());
  check_area_count(call);
  if (reserves) check_commitment(memory, size);
  area.begin = choose_address(call, size);
  area.end = area.begin + size;
  Bytes more = size;
  for (const Area& replaced : areas_in(call, {area.begin, area.end})) more -= replaced.size();
  check_limits(call, area, more);
  memory.map(area, call.bill);
  const bool is_stack = has(MAP_STACK | MAP_GROWSDOWN);
  if (is_stack) memory.advise_huge_pages(area.begin, area.end, false);
  if (area.lock == Area::Lock::resident || (has(MAP_POPULATE) && !has(MAP_NONBLOCK))) {
    populate(call, area);
  } else if (reserves && !is_stack) {
    memory.populate_if_eager(area.begin, area.end, call.bill);
  }
  return static_cast<std::int64_t>(area.begin);
}

std::int64_t sys_munmap(Call& call) {
  const Pages range = pages(call.arg[0], call.arg[1], EINVAL);
  if (range.size() == 0) return -EINVAL;
  const Area* around = call.process.memory.areas().find(range.end);
  if (around != nullptr && around->begin < range.begin) check_area_count(call);
  call.process.memory.unmap(range.begin, range.end, call.bill);
  return 0;
}

std::int64_t sys_mprotect(Call& call) {
  constexpr int for_atomics = 8;  // PROT_SEM, which any page allows.
  VirtualMemory& memory = call.process.memory;
  const int flags =
      call.flags(2, PROT_READ | PROT_WRITE | PROT_EXEC | for_atomics | PROT_GROWSDOWN);
  Pages range = mapped_pages(call, call.arg[0], call.arg[1]);
  if (range.size() == 0) return 0;
  if ((flags & PROT_GROWSDOWN) != 0) {
    const Area& stack = *memory.areas().find(range.begin);
    if (!stack.grows_down) return -EINVAL;
    range.begin = stack.begin;
  }
  check_area_count(call);
  std::vector<Area> opened = areas_in(call, range);  // Those that become writable.
  std::erase_if(opened,
                [&](const Area& area) { return area.is_writable() || (flags & PROT_WRITE) == 0; });
  Bytes more_data = 0;
  for (const Area& area : opened) {
    if (area.backing && !area.backing->may_write()) return -EACCES;
    if (!area.is_shared() && !area.grows_down) more_data += area.size();
  }
  check_data_limit(call.process, more_data);
  memory.protect(range.begin, range.end, permissions_of(flags), call.bill);
  for (const Area& area : opened) {
    if (area.lock == Area::Lock::resident) populate(call, area);
  }
  return 0;
}

std::int64_t sys_mremap(Call& call) {
  constexpr int keep_old = 4;  // MREMAP_DONTUNMAP.
  VirtualMemory& memory = call.process.memory;
  const int flags = call.flags(3, MREMAP_MAYMOVE | MREMAP_FIXED | keep_old);
  const bool may_move = (flags & MREMAP_MAYMOVE) != 0, keeps_old = (flags & keep_old) != 0;
  const Pages old = pages(call.arg[0], call.arg[1], EFAULT);
  const Bytes size = pages(0, call.arg[2], ENOMEM).end, kept = std::min(size, old.size());
  if (size == 0 || (flags != 0 && !may_move) || (keeps_old && size != old.size())) return -EINVAL;
  const Area* found = memory.areas().find(old.begin);
  if (found == nullptr || old.begin + kept > found->end) return -EFAULT;
  // A length of 0 asks for a second mapping of the same shared pages.
  if (old.size() == 0 && !found->is_shared()) return -EINVAL;
  const auto like_old = [kind = *found](Address from, Address begin, Address end) {
    Area area = kind;
    area.offset += from - kind.begin;
    area.begin = begin;
    area.end = end;
    return area;
  };

  check_area_count(call);
  check_commitment(memory, size - kept);
  check_limits(call, *found, keeps_old ? size : size - kept);
  Address to = old.begin;
  if ((flags & MREMAP_FIXED) != 0) {
    const Pages target = pages(call.arg[4], size, EINVAL);
    if (target.begin < layout::lowest || (target.begin < old.end && old.begin < target.end))
      return -EINVAL;
    memory.unmap(target.begin, target.end, call.bill);
    to = target.begin;
  } else if (keeps_old || (size > kept && (old.begin + size > sv39::user_end ||
                                           !memory.areas().is_free(old.end, old.begin + size)))) {
    if (!may_move) return -ENOMEM;
    to = place(memory, size);
  }
  if (kept < old.size()) memory.unmap(old.begin + kept, old.end, call.bill);
  if (to != old.begin && kept != 0) memory.move(old.begin, old.begin + kept, to, call.bill);
  if (size > kept) extend(call, like_old(old.end, to + kept, to + size));
  if (keeps_old) {
    memory.map(like_old(old.begin, old.begin, old.end), call.bill);
    memory.lock(old.begin, old.end, Area::Lock::none);
  }
  return static_cast<std::int64_t>(to);
}

std::int64_t sys_riscv_flush_icache(Call& call) {
  constexpr int only_this_thread = 1;
  call.flags(2, only_this_thread);
  Scheduler& scheduler = call.process.scheduler;
  for (CoreId core = 0; core < scheduler.core_count(); ++core) scheduler.core(core).forget_code();
  return 0;
}

}  // namespace

std::span<const Syscall> memory_calls() {
  static constexpr auto calls = std::to_array<Syscall>({
      {"brk", sys_brk},
      {"munmap", sys_munmap, &KernelCosts::unmap},
      {"mremap", sys_mremap, &KernelCosts::map},
      {"mmap", sys_mmap, &KernelCosts::map},
      {"mprotect", sys_mprotect, &KernelCosts::map},
      {"riscv_flush_icache", sys_riscv_flush_icache},
  });
  return calls;
}

}  // namespace farside
