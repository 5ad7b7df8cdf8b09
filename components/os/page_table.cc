#include "components/os/page_table.h"

#include <algorithm>

namespace farside {
namespace {

bool is_table(sv39::Entry entry) {
  return (entry & sv39::valid) != 0 && (entry & sv39::permissions) == 0;
}

}  // namespace

PageTable::PageTable(AddressSpace& space, BuddyAllocator& frames)
    : memory_(space.memory()), frames_(frames) {
  Bill before_time_starts;
  root_ = zeroed_frames(0, before_time_starts);
  space.set_root(root_);
}

// A free frame has no host memory, so it reads as zero already; only the time is owed.
Address PageTable::zeroed_frames(unsigned order, Bill& bill) {
  const std::optional<Address> block = frames_.allocate(order);
  if (!block) throw OutOfMemory{};
  bill.traffic.push_back({*block, page_size << order, true});
  return *block;
}

void PageTable::write(Address slot, sv39::Entry entry, Bill& bill) {
  memory_.write_word(slot, entry);
  bill.traffic.push_back({slot, sizeof entry, true});
}

void PageTable::set(Address address, int level, sv39::Entry entry, Bill& bill) {
  Address table = root_;
  for (int upper = sv39::top_level; upper > level; --upper) {
    const Address slot = sv39::slot_of(table, address, upper);
    if (memory_.read_word(slot) == 0)
      write(slot, sv39::pointing_at(zeroed_frames(0, bill)) | sv39::valid, bill);
    table = sv39::frame_of(memory_.read_word(slot));
  }
  write(sv39::slot_of(table, address, level), entry, bill);
}

void PageTable::split_at(Address address, Bill& bill) {
  if (address % huge_page_size == 0 || address >= sv39::user_end) return;
  const sv39::Walk walk = sv39::walk(memory_, root_, address);
  if (walk.level != 1) return;
  const sv39::Entry huge = memory_.read_word(walk.slots[1]);
  if (huge == 0) return;
  const Address table = zeroed_frames(0, bill);  // Filling it costs what zeroing it would.
  for (Bytes offset = 0; offset < huge_page_size; offset += page_size) {
    memory_.write_word(sv39::slot_of(table, offset, 0), huge + sv39::pointing_at(offset));
  }
  write(walk.slots[1], sv39::pointing_at(table) | sv39::valid, bill);
}

void PageTable::update(Address begin, Address end, Bill& bill,
                       const std::function<sv39::Entry(const Leaf&)>& change) {
  update_table(root_, sv39::top_level, begin, end, bill, change);
}

// NOLINTNEXTLINE(misc-no-recursion): three levels deep.
void PageTable::update_table(Address table, int level, Address begin, Address end, Bill& bill,
                             const std::function<sv39::Entry(const Leaf&)>& change) {
  const Bytes span = sv39::span_of(level);
  for (Address address = align_down(begin, span); address < end; address += span) {
    const Address slot = sv39::slot_of(table, address, level);
    const sv39::Entry entry = memory_.read_word(slot);
    if (entry == 0) continue;
    if (!is_table(entry)) {
      const sv39::Entry changed = change({address, level, entry});
      if (changed != entry) write(slot, changed, bill);
      continue;
    }
    const Address below = sv39::frame_of(entry);
    update_table(below, level - 1, std::max(begin, address), std::min(end, address + span), bill,
                 change);
    const std::byte* bytes = memory_.at(below);
    if (std::all_of(bytes, bytes + page_size,
                    [](std::byte byte) { return byte == std::byte{0}; })) {
      write(slot, 0, bill);
      memory_.release(below);
      frames_.release(below, 0);
    }
  }
}

}  // namespace farside
