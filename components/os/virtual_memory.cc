#include "components/os/virtual_memory.h"

#include <algorithm>

namespace farside {
namespace {

using Leaf = PageTable::Leaf;

// A segment's own bytes, for pages that the program has discarded.
class SegmentBacking final : public Backing {
 public:
  explicit SegmentBacking(const Program::Segment& segment) : contents_(segment.contents) {}
  void read(std::uint64_t offset, std::span<std::byte> page) override {
    if (offset < contents_.size())
      std::ranges::copy(contents_.subspan(offset, page.size()), page.begin());
  }

 private:
  std::span<const std::byte> contents_;
};

}  // namespace

VirtualMemory::VirtualMemory(const PagingParams& params, const KernelCosts& costs,
                             std::uint64_t seed, AddressSpace& space, OsStats& stats)
    : params_(params),
      costs_(costs),
      space_(space),
      stats_(stats),
      frames_(space.engine != nullptr ? space.engine->reserved_from() : params.memory,
              params.fragmentation, seed),
      table_(space, frames_) {}

void VirtualMemory::load(const Program::Segment& segment) {
  Bill before_time_starts;
  const Address file_end = segment.begin + segment.contents.size();
  if (file_end > segment.begin) {
    areas_.add({segment.begin, file_end, segment.permissions, false,
                std::make_shared<SegmentBacking>(segment)});
  }
  for (Address page = segment.begin; page < file_end; page += page_size) {
    if (engine_pages && (segment.permissions & sv39::writable) != 0) {
      engine_pages->put(page, segment.permissions, &segment.contents[page - segment.begin],
                        before_time_starts);
      continue;
    }
    const Address frame = zeroed_frame(before_time_starts);
    space_.memory().share(frame, &segment.contents[page - segment.begin]);
    if ((segment.permissions & sv39::writable) != 0) space_.memory().unshare(frame);
    table_.set(page, 0, PageTable::leaf_for(frame, segment.permissions), before_time_starts);
  }
  if (file_end == segment.end) return;
  map({.begin = file_end, .end = segment.end, .permissions = segment.permissions},
      before_time_starts);
  populate_if_eager(file_end, segment.end, before_time_starts);
}

void VirtualMemory::map(Area area, Bill& bill) {
  if (!areas_.is_free(area.begin, area.end)) unmap(area.begin, area.end, bill);
  area.huge_pages =
      !area.backing && (area.huge_pages || params_.huge_pages == PagingParams::HugePages::always);
  areas_.add(area);
  note_code_in(area.begin, area.end);
}

void VirtualMemory::unmap(Address begin, Address end, Bill& bill) {
  discard(begin, end, bill);
  areas_.remove(begin, end);
}

void VirtualMemory::discard(Address begin, Address end, Bill& bill) {
  if (engine_pages) engine_pages->release(begin, end, bill);
  note_code_in(begin, end);
  update(begin, end, bill, [&](const Leaf& leaf) {
    const Address block = sv39::frame_of(leaf.entry);
    if (block != zero_page) {
      const Bytes size = sv39::span_of(leaf.level);
      for (Bytes offset = 0; offset < size; offset += page_size)
        space_.memory().release(block + offset);
      frames_.release(block, leaf.level * BuddyAllocator::huge_order);
      stats_.bytes_freed += size;
      bill.cycles += costs_.unmap_page;
    }
    return sv39::Entry{0};
  });
}

void VirtualMemory::protect(Address begin, Address end, sv39::Entry permissions, Bill& bill) {
  if (engine_pages) engine_pages->adopt(begin, end, bill);
  note_code_in(begin, end);
  update(begin, end, bill, [&](const Leaf& leaf) {
    const Address frame = sv39::frame_of(leaf.entry);
    if (frame == zero_page) return PageTable::leaf_for(frame, permissions & ~sv39::writable);
    if ((permissions & sv39::writable) != 0 && !areas_.find(leaf.address)->is_shared())
      space_.memory().unshare(frame);
    return PageTable::leaf_for(frame, permissions);
  });
  areas_.modify(begin, end, [&](Area& area) { area.permissions = permissions; });
  note_code_in(begin, end);
}

void VirtualMemory::advise_huge_pages(Address begin, Address end, bool wanted) {
  if (params_.huge_pages == PagingParams::HugePages::off) return;
  areas_.modify(begin, end, [&](Area& area) { area.huge_pages = wanted && !area.backing; });
}

void VirtualMemory::move(Address begin, Address end, Address to, Bill& bill) {
  Area area = *areas_.find(begin);
  note_code_in(begin, end);
  std::vector<EnginePages::Copy> copies;
  if (engine_pages) copies = engine_pages->take(begin, end, bill);
  std::vector<Leaf> leaves;
  update(begin, end, bill, [&](const Leaf& leaf) {
    leaves.push_back(leaf);
    return sv39::Entry{0};
  });
  for (const Leaf& leaf : leaves) {
    const Address moved = leaf.address - begin + to;
    const int level = moved % huge_page_size == 0 ? leaf.level : 0;
    for (Bytes offset = 0; offset < sv39::span_of(leaf.level); offset += sv39::span_of(level)) {
      table_.set(moved + offset, level, leaf.entry + sv39::pointing_at(offset), bill);
    }
  }
  areas_.remove(begin, end);
  area.offset += begin - area.begin;
  area.begin = to;
  area.end = to + (end - begin);
  areas_.add(area);
  if (engine_pages) engine_pages->restore(copies, to - begin, bill);
}

bool VirtualMemory::populate(Address begin, Address end, Bill& bill, std::optional<Access> access) {
  for (Address page = begin; page < end; page += page_size) {
    const Area* area = areas_.find(page);
    if (area == nullptr ||
        !fault(page, access.value_or(area->is_writable() ? Access::write : Access::read), bill))
      return false;
  }
  return true;
}

void VirtualMemory::populate_if_eager(Address begin, Address end, Bill& bill) {
  const Area* area = areas_.find(begin);
  if (params_.paging == PagingParams::Paging::eager && area != nullptr && area->is_writable()) {
    populate(begin, std::min(end, begin + params_.memory), bill);
  }
}

void VirtualMemory::grow_stack_to(Address address) {
  constexpr Bytes guard = 256 * page_size;  // Linux's stack_guard_gap.
  const auto above = areas_.all().upper_bound(address);
  if (above == areas_.all().end() || !above->second.grows_down) return;
  Area growth = above->second;
  if (address < layout::lowest || growth.end - page_of(address) > stack_limit_) return;
  if (above != areas_.all().begin()) {
    const Area& below = std::prev(above)->second;
    if (address < below.end + (below.permissions == 0 || below.grows_down ? 0 : guard)) return;
  }
  growth.end = std::exchange(growth.begin, page_of(address));
  areas_.add(growth);
}

void VirtualMemory::limit_stacks(Bytes size, Bill& bill) {
  stack_limit_ = size;
  const Area* stack = areas_.find(layout::stack_top - 1);
  if (stack == nullptr || !stack->grows_down) return;
  const Address begin = stack->begin;
  Address end = begin;
  while (stack->end - end > size && space_.walk(end).leaf == 0) end += page_size;
  if (end != begin) unmap(begin, end, bill);
}

bool VirtualMemory::fault(Address address, Access access, Bill& bill) {
  grow_stack_to(address);
  const Area* area = areas_.find(address);
  if (area == nullptr || (area->permissions & sv39::permission_for(access)) == 0) return false;
  const sv39::Walk walk = space_.walk(address);
  if (walk.allows(access)) return true;  // Another unit's fault got here first.
  const Address page = page_of(address);
  const std::uint64_t offset = area->offset + (page - area->begin);
  if (area->backing && !area->backing->holds(offset)) return false;
  if (engine_pages && walk.leaf == 0 && engine_pages->fault(page, *area, bill)) return true;
  ++stats_.page_faults;
  if (walk.level > 0 && fault_huge_page(*area, address, bill)) return true;

  if (access != Access::write && !area->backing) {
    ++stats_.zero_page_faults;
    bill.cycles += costs_.read_fault;
    table_.set(page, 0, PageTable::leaf_for(zero_page, area->permissions & ~sv39::writable), bill);
    return true;
  }
  const Address frame = zeroed_frame(bill);
  if (area->is_shared()) {
    space_.memory().share(frame, area->backing->shared_page(offset));
  } else if (area->backing) {
    area->backing->read(offset, {space_.memory().at(frame), page_size});
  }
  ++stats_.pages_allocated;
  bill.cycles += costs_.write_fault;
  table_.set(page, 0, PageTable::leaf_for(frame, area->permissions), bill);
  if (walk.leaf != 0) shoot_down(page, page + page_size);  // It was the zero page.
  return true;
}

bool VirtualMemory::fault_huge_page(const Area& area, Address address, Bill& bill) {
  const Address page = align_down(address, huge_page_size);
  if (!area.huge_pages || page < area.begin || page + huge_page_size > area.end) return false;
  if (engine_pages && engine_pages->any_in(page, page + huge_page_size)) return false;
  const std::optional<Address> block = frames_.allocate(BuddyAllocator::huge_order);
  if (!block) return false;
  ++stats_.huge_pages_allocated;
  bill.cycles += costs_.write_fault;
  bill.traffic.push_back({*block, huge_page_size, true});
  table_.set(page, 1, PageTable::leaf_for(*block, area.permissions), bill);
  return true;
}

void VirtualMemory::update(Address begin, Address end, Bill& bill,
                           const std::function<sv39::Entry(const Leaf&)>& change) {
  table_.split_at(begin, bill);
  table_.split_at(end, bill);
  bool resident = false;
  table_.update(begin, end, bill, [&](const Leaf& leaf) {
    resident = true;
    return change(leaf);
  });
  if (resident) shoot_down(begin, end);
}

void VirtualMemory::shoot_down(Address begin, Address end) {
  ++stats_.shootdowns;
  space_.shoot_down(begin, end);
  hooks_.shot_down();
}

void VirtualMemory::note_code_in(Address begin, Address end) {
  bool code = false;
  areas_.modify(begin, end,
                [&](const Area& area) { code |= (area.permissions & sv39::executable) != 0; });
  if (code) hooks_.code_changed();
}

}  // namespace farside
