#include "components/accelerator/slices.h"

#include <algorithm>

namespace farside::accelerator {
namespace {

constexpr Address window_of(int level) { return FARSIDE_TABLES + level * page_size; }

}  // namespace

const Slice* Slices::find(Address address, Bytes size, bool write) const {
  const auto found = std::ranges::find_if(slices_, [&](const Slice& slice) {
    return address >= slice.begin && address < slice.end && size <= slice.end - address &&
           (slice.writable || !write);
  });
  return found == slices_.end() ? nullptr : &*found;
}

const Slice* Slices::use(Address address, Bytes size, bool write) {
  const Slice* slice = find(address, size, write);
  if (slice != nullptr) slices_[index_of(*slice)].used = ++uses_;
  return slice;
}

unsigned Slices::coldest(unsigned first) const {
  return std::ranges::min_element(slices_.begin() + first, slices_.end(), {}, &Slice::used) -
         slices_.begin();
}

void Slices::write(unsigned index, const Slice& slice) {
  slices_[index] = slice;
  slices_[index].used = slice.begin == slice.end ? 0 : ++uses_;
  ++stats_.slices_written;
}

void Slices::map_root(Address table) {
  const Address window = window_of(sv39::top_level);
  write(FARSIDE_ROOT_SLICE, {window, window + page_size, table, false, true, sv39::top_level});
}

void Slices::invalidate(Address begin, Address end) {
  const auto overlaps = [&](Address from, Bytes size) {
    return size != 0 && from < end && begin < from + size;
  };
  for (Slice& slice : slices_) {
    if (slice.level == sv39::top_level) continue;
    if (slice.level ? overlaps(slice.covers, sv39::span_of(*slice.level + 1))
                    : overlaps(slice.begin, slice.end - slice.begin)) {
      slice = {};
      ++stats_.invalidations;
    }
  }
  if (overlaps(last_.covers, sv39::span_of(last_.level))) last_ = {};
}

void Slices::snoop(const Slice& table, Address address, sv39::Entry entry) {
  const std::uint64_t index = (address - table.begin) / sizeof entry;
  last_ = {*table.level, table.covers + index * sv39::span_of(*table.level), entry};
}

farside_filter_answer Slices::configure(Slice slice, std::uint64_t flags) {
  const std::uint64_t index = flags >> FARSIDE_SLICE_SHIFT;
  slice.writable = (flags & FARSIDE_SLICE_WRITABLE) != 0;
  slice.coherent = (flags & FARSIDE_SLICE_COHERENT) != 0;
  farside_filter_answer answer = FARSIDE_ACCEPTED;
  if (index == FARSIDE_ROOT_SLICE) {
    answer = FARSIDE_REFUSED_ROOT;
  } else if (index >= slices_.size()) {
    answer = FARSIDE_REFUSED_MISMATCH;
  } else if ((flags & FARSIDE_SLICE_ENABLED) == 0) {
    slice = {};
  } else if ((flags & FARSIDE_SLICE_TABLE) != 0) {
    answer = check_table(slice);
    slice.level = last_.level - 1;
    slice.covers = last_.covers;
  } else {
    answer = check_data(slice);
  }
  if (answer == FARSIDE_ACCEPTED) {
    write(index, slice);
  } else {
    ++stats_.refusals;
  }
  return answer;
}

farside_filter_answer Slices::check_table(const Slice& slice) const {
  if ((last_.entry & sv39::valid) == 0) return FARSIDE_REFUSED_MISMATCH;
  if (last_.level == 0 || (last_.entry & sv39::permissions) != 0) return FARSIDE_REFUSED_DEPTH;
  const bool matches = slice.begin == window_of(last_.level - 1) &&
                       slice.end == slice.begin + page_size && !slice.writable &&
                       slice.physical == sv39::frame_of(last_.entry);
  return matches ? FARSIDE_ACCEPTED : FARSIDE_REFUSED_MISMATCH;
}

// Any part of the leaf will do.
farside_filter_answer Slices::check_data(const Slice& slice) const {
  const sv39::Entry needed =
      sv39::valid | sv39::user | sv39::readable | (slice.writable ? sv39::writable : 0);
  const bool matches = (last_.entry & needed) == needed && slice.begin >= last_.covers &&
                       slice.begin < slice.end &&
                       slice.end <= last_.covers + sv39::span_of(last_.level) &&
                       slice.physical == sv39::frame_of(last_.entry) + (slice.begin - last_.covers);
  return matches ? FARSIDE_ACCEPTED : FARSIDE_REFUSED_MISMATCH;
}

}  // namespace farside::accelerator
