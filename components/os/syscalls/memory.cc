// brk, mmap and their kin.
#include <sys/mman.h>

#include "components/base/text.h"
#include "components/os/layout.h"
#include "components/os/syscalls/file_calls.h"

namespace farside {
namespace {

constexpr std::size_t most_areas = 65530;  // Linux's default vm.max_map_count.

struct Span {
  Address begin, end;
};

// Throws `error` for a range that leaves user space.
Span pages(Address begin, Bytes size, int error) {
  if (page_offset(begin) != 0) throw Errno{EINVAL};
  if (begin > sv39::user_end || size > sv39::user_end - begin) throw Errno{error};
  return {begin, begin + align_up(size, page_size)};
}

Span mapped_pages(Call& call) {
  const Span range = pages(call.arg[0], call.arg[1], ENOMEM);
  if (!call.process.memory.areas().covers(range.begin, range.end)) throw Errno{ENOMEM};
  return range;
}

// For a call that could leave more areas than it found.
void check_area_count(const Call& call) {
  if (call.process.memory.areas().count() >= most_areas) throw Errno{ENOMEM};
}

// A page that is only read takes no frame, so running out of them would not end this.
void make_resident(Call& call, Span range) {
  if (range.end - range.begin > call.process.memory.params().memory) throw Errno{ENOMEM};
  call.process.memory.populate(range.begin, range.end, call.bill);
}

sv39::Entry permissions_of(int protection) {
  if ((protection & ~(PROT_READ | PROT_WRITE | PROT_EXEC)) != 0) throw Errno{EINVAL};
  return ((protection & (PROT_READ | PROT_WRITE)) != 0 ? sv39::readable : 0) |
         ((protection & PROT_WRITE) != 0 ? sv39::writable : 0) |
         ((protection & PROT_EXEC) != 0 ? sv39::executable : 0);
}

// Linux's default overcommit refuses only what could never fit; eager paging needs it to fit now.
bool can_commit(const VirtualMemory& memory, Bytes size) {
  const bool eager = memory.params().paging == PagingParams::Paging::eager;
  return size <= (eager ? memory.free_bytes() : memory.params().memory);
}

Address place(const VirtualMemory& memory, Bytes size) {
  const bool huge =
      size >= huge_page_size && memory.params().huge_pages != PagingParams::HugePages::off;
  const std::optional<Address> gap =
      memory.areas().gaps().find(size, huge ? huge_page_size : page_size, layout::mmap_top);
  if (!gap) throw Errno{ENOMEM};
  return *gap;
}

std::int64_t sys_brk(Call& call) {
  Process& process = call.process;
  VirtualMemory& memory = process.memory;
  const Address wanted = call.arg[0];
  const Address old_top = align_up(process.heap_end, page_size);
  const Address new_top = align_up(wanted, page_size);
  const bool valid = wanted >= process.heap_start && wanted < layout::barrier;
  if (valid && new_top <= old_top) {
    if (new_top < old_top) memory.unmap(new_top, old_top, call.bill);
    process.heap_end = wanted;
  } else if (valid && memory.areas().is_free(old_top, new_top) &&
             can_commit(memory, new_top - old_top)) {
    call.bill.cycles += process.params.costs.map;
    memory.map({old_top, new_top, sv39::readable | sv39::writable}, call.bill);
    memory.populate_if_eager(old_top, new_top, call.bill);
    process.heap_end = wanted;
  }
  return static_cast<std::int64_t>(process.heap_end);
}

void back_with_file(const Call& call, Area& area, bool shared) {
  const OpenFile& file = *file_at(call, 4);
  if (!file.may_read() || (shared && (area.permissions & sv39::writable) != 0 && !file.may_write()))
    throw Errno{EACCES};
  if (file.inode->device == Device::zero) return;
  if (!file.inode->contents) throw Errno{ENODEV};
  Contents& contents = *file.inode->contents;
  area.offset = size_at(call, 5);
  area.backing = shared ? contents.map_shared(file.may_write()) : contents.map_privately();
}

// Visits the areas in a range that is all mapped.
template <class Visit>
void each_area(const Call& call, Span range, Visit visit) {
  for (Address at = range.begin; at < range.end;) {
    const Area& area = *call.process.memory.areas().find(at);
    visit(area);
    at = area.end;
  }
}

std::int64_t sys_mmap(Call& call) {
  VirtualMemory& memory = call.process.memory;
  const int flags = call.integer(3);
  const int sharing = flags & MAP_SHARED_VALIDATE;
  if (call.arg[1] == 0 || sharing == 0 || page_offset(call.arg[5]) != 0) return -EINVAL;
  const Bytes size = pages(0, call.arg[1], ENOMEM).end;
  Area area{.permissions = permissions_of(call.integer(2))};
  if ((flags & MAP_HUGETLB) != 0)
    return call.unsupported("mmap with MAP_HUGETLB (see os.huge_pages)", ENOMEM);
  if ((flags & MAP_ANONYMOUS) == 0) back_with_file(call, area, sharing != MAP_PRIVATE);

  const bool reserves =
      (area.permissions & sv39::writable) != 0 && (flags & MAP_NORESERVE) == 0 && !area.is_shared();
  check_area_count(call);
  if (reserves && !can_commit(memory, size)) return -ENOMEM;
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0) {
    area.begin = pages(call.arg[0], size, ENOMEM).begin;
    if (area.begin < layout::lowest) return -EPERM;
    if ((flags & MAP_FIXED_NOREPLACE) != 0 &&
        !memory.areas().is_free(area.begin, area.begin + size))
      return -EEXIST;
  } else {
    const Address hint = page_of(call.arg[0]);
    const bool usable = hint >= layout::lowest && hint <= sv39::user_end - size &&
                        memory.areas().is_free(hint, hint + size);
    area.begin = usable ? hint : place(memory, size);
  }
  area.end = area.begin + size;
  memory.map(area, call.bill);
  if ((flags & MAP_STACK) != 0) memory.advise_huge_pages(area.begin, area.end, false);
  if ((flags & MAP_POPULATE) != 0) {  // Like Linux, it may stop short.
    memory.populate(area.begin, area.begin + std::min(size, memory.params().memory), call.bill);
  } else if (reserves && (flags & MAP_STACK) == 0) {
    memory.populate_if_eager(area.begin, area.end, call.bill);
  }
  return static_cast<std::int64_t>(area.begin);
}

std::int64_t sys_munmap(Call& call) {
  const Span range = pages(call.arg[0], call.arg[1], EINVAL);
  if (range.begin == range.end) return -EINVAL;
  const Area* around = call.process.memory.areas().find(range.end);
  if (around != nullptr && around->begin < range.begin) check_area_count(call);
  call.process.memory.unmap(range.begin, range.end, call.bill);
  return 0;
}

std::int64_t sys_mprotect(Call& call) {
  const sv39::Entry permissions = permissions_of(call.integer(2));
  const Span range = mapped_pages(call);
  check_area_count(call);
  each_area(call, range, [&](const Area& area) {
    if ((permissions & sv39::writable) != 0 && area.backing && !area.backing->may_write())
      throw Errno{EACCES};
  });
  call.process.memory.protect(range.begin, range.end, permissions, call.bill);
  return 0;
}

std::int64_t sys_mremap(Call& call) {
  VirtualMemory& memory = call.process.memory;
  const int flags = call.integer(3);
  if ((flags & ~(MREMAP_MAYMOVE | MREMAP_FIXED)) != 0)
    return call.unsupported("mremap with these flags", EINVAL);
  Span old = pages(call.arg[0], call.arg[1], EFAULT);
  const Bytes size = pages(0, call.arg[2], ENOMEM).end;
  if (size == 0 || old.begin == old.end || flags == MREMAP_FIXED) return -EINVAL;
  const Area* found = memory.areas().find(old.begin);
  if (found == nullptr || std::min(old.end, old.begin + size) > found->end) return -EFAULT;
  Area growth = *found;

  const Bytes kept = std::min(size, old.end - old.begin);
  check_area_count(call);
  if (!can_commit(memory, size - kept)) return -ENOMEM;
  Address to = old.begin;
  if ((flags & MREMAP_FIXED) != 0) {
    const Span target = pages(call.arg[4], size, EINVAL);
    if (target.begin < layout::lowest || (target.begin < old.end && old.begin < target.end))
      return -EINVAL;
    memory.unmap(target.begin, target.end, call.bill);
    to = target.begin;
  } else if (size > kept && (old.begin + size > sv39::user_end ||
                             !memory.areas().is_free(old.end, old.begin + size))) {
    if ((flags & MREMAP_MAYMOVE) == 0) return -ENOMEM;
    to = place(memory, size);
  }
  if (old.begin + kept < old.end) memory.unmap(old.begin + kept, old.end, call.bill);
  if (to != old.begin) memory.move(old.begin, old.begin + kept, to, call.bill);
  if (size > kept) {
    growth.offset += old.end - growth.begin;
    growth.begin = to + kept;
    growth.end = to + size;
    memory.map(growth, call.bill);
    memory.populate_if_eager(growth.begin, growth.end, call.bill);
  }
  return static_cast<std::int64_t>(to);
}

std::int64_t sys_madvise(Call& call) {
  constexpr int populate_read = 22, populate_write = 23;
  VirtualMemory& memory = call.process.memory;
  const Span range = mapped_pages(call);
  switch (call.integer(2)) {
    case MADV_DONTNEED:
      memory.discard(range.begin, range.end, call.bill);
      return 0;
    case MADV_HUGEPAGE:
    case MADV_NOHUGEPAGE:
      check_area_count(call);
      memory.advise_huge_pages(range.begin, range.end, call.integer(2) == MADV_HUGEPAGE);
      return 0;
    case populate_read:
    case populate_write:
      make_resident(call, range);
      return 0;
    case MADV_WILLNEED:  // How a runtime tells an eager OS that symmetric memory is now in use.
      memory.populate_if_eager(range.begin, range.end, call.bill);
      return 0;
    // Hints that Linux too may ignore, on a machine with no swap, fork or core dumps.
    case MADV_NORMAL:
    case MADV_RANDOM:
    case MADV_SEQUENTIAL:
    case MADV_FREE:
    case MADV_DONTFORK:
    case MADV_DOFORK:
    case MADV_DONTDUMP:
    case MADV_DODUMP:
      return 0;
    default:
      return call.unsupported(concat("madvise with advice ", call.integer(2)), EINVAL);
  }
}

std::int64_t sys_msync(Call& call) {
  each_area(call, mapped_pages(call), [](const Area& area) {
    if (area.is_shared()) area.backing->write_back();
  });
  return 0;
}

std::int64_t sys_mincore(Call& call) {
  const Span range = mapped_pages(call);
  call.check_writable(call.arg[2], (range.end - range.begin) / page_size);
  std::vector<std::uint8_t> resident;
  for (Address page = range.begin; page < range.end; page += page_size)
    resident.push_back(call.process.space.walk(page).leaf != 0 ? 1 : 0);
  call.write(call.arg[2], std::as_bytes(std::span(resident)));
  return 0;
}

// There is no swap, so a page that is resident is as good as locked.
Span lockable_pages(Call& call) {
  call.arg[1] += std::min(page_offset(call.arg[0]), never - call.arg[1]);
  call.arg[0] = page_of(call.arg[0]);
  return mapped_pages(call);
}

std::int64_t sys_mlock(Call& call) {
  make_resident(call, lockable_pages(call));
  return 0;
}

std::int64_t sys_munlock(Call& call) {
  lockable_pages(call);
  return 0;
}

std::int64_t sys_riscv_flush_icache(Call& call) {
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
      {"msync", sys_msync},
      {"mincore", sys_mincore},
      {"mlock", sys_mlock},
      {"munlock", sys_munlock},
      {"madvise", sys_madvise},
      {"riscv_flush_icache", sys_riscv_flush_icache},
  });
  return calls;
}

}  // namespace farside
