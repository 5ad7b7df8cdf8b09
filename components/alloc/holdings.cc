#include "components/alloc/holdings.h"

namespace farside::alloc {
namespace {

std::string describe(sv39::Entry entry) {
  if (entry == 0) return "no frame";
  return concat("frame ", hex(sv39::frame_of(entry) / page_size), " with permissions ",
                hex(entry & 0x3ff));
}

}  // namespace

sv39::Entry Holdings::leaf_of(Address page) const {
  const auto found = held_.find(page);
  if (found == held_.end() || found->second.in_page_table) return 0;
  return found->second.entry | sv39::valid | sv39::user | sv39::accessed | sv39::dirty;
}

std::vector<Holdings::Page> Holdings::pages_in(Address begin, Address end) const {
  std::vector<Page> pages;
  for (auto at = held_.lower_bound(begin); at != held_.end() && at->first < end; ++at) {
    pages.push_back({at->first, sv39::frame_of(at->second.entry), at->second.in_page_table});
  }
  return pages;
}

void Holdings::check_translation(Address page, sv39::Entry entry, const Policy& policy) const {
  const auto found = held_.find(page);
  const sv39::Entry expected = found == held_.end() ? 0 : found->second.entry;
  if (entry == expected) return;
  throw policy.blame(concat("translated page ", hex(page / page_size), " to ", describe(entry),
                            ", but the page has ", describe(expected)));
}

void Holdings::add(Address page, sv39::Entry entry, sv39::Entry permissions, const Policy& policy) {
  const Address frame = sv39::frame_of(entry);
  const auto refuse = [&](const std::string& why) {
    throw policy.blame(concat("gave page ", hex(page / page_size), " ", describe(entry), why));
  };
  if (!layout_.in_pool(frame)) {
    refuse(concat(", a foreign frame: its pool is frames ", hex(layout_.pool / page_size), " to ",
                  hex(layout_.pool / page_size + layout_.frames - 1)));
  }
  std::uint32_t& owner = owners_[layout_.index_of(frame)];
  if (owner != vacant) refuse(", a live frame: page " + hex(owner) + " has it");
  if (entry != (sv39::pointing_at(frame) | permissions)) {
    refuse(", but the area's are " + hex(permissions));
  }
  owner = static_cast<std::uint32_t>(page / page_size);
  held_.emplace(page, Held{entry, false});
}

void Holdings::remove(const Page& page) {
  held_.erase(page.address);
  owners_[layout_.index_of(page.frame)] = vacant;
}

}  // namespace farside::alloc
