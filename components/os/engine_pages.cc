#include "components/os/engine_pages.h"

#include <algorithm>
#include <cstring>

#include "components/base/text.h"
#include "components/os/process.h"

namespace farside {
namespace {

using Page = AllocationEngine::Page;

AllocationEngine::Region region_of(const Area& area) {
  return {area.begin, area.end, area.permissions, !area.backing};
}

}  // namespace

EnginePages::EnginePages(Process& process)
    : process_(process), memory_(process.memory), engine_(*process.space.engine) {
  Timeline& timeline = process.node.timeline;
  // Time has started by the library's first background work, which booting queues for cycle 0.
  timeline.at<&EnginePages::start>(0, Unit::os, this, 0);
  timeline.at<&EnginePages::start>(0, Unit::os, this, engine_.boot(*this));
}

void EnginePages::start(std::uint64_t boot_cycles) {
  started_ = true;
  process_.scheduler.core(0).steal(boot_cycles);
}

// In software, the way in and out of the handler is that of a fault which allocates nothing.
std::optional<Address> EnginePages::place(Address page, const Region& region, Bill& bill) {
  const std::optional<Address> frame = engine_.place(page, region, bill);
  if (frame && !engine_.is_hardware()) {
    bill.cycles += memory_.costs_.read_fault;
    adopt(page, page + page_size, bill);
  }
  return frame;
}

bool EnginePages::fault(Address page, const Area& area, Bill& bill) {
  if (!place(page, region_of(area), bill)) return false;
  if (!engine_.is_hardware()) ++memory_.stats_.page_faults;
  return true;
}

void EnginePages::put(Address page, sv39::Entry permissions, const std::byte* contents,
                      Bill& bill) {
  std::optional<Address> frame;
  if (permissions != 0) frame = place(page, {page, page + page_size, permissions, true}, bill);
  if (frame) {
    bill.traffic.push_back({*frame, page_size, true});
  } else {
    frame = memory_.zeroed_frame(bill);  // Filling it costs what zeroing it would.
    bill.cycles += memory_.costs_.write_fault;
    memory_.table_.set(page, 0, PageTable::leaf_for(*frame, permissions), bill);
  }
  std::memcpy(process_.space.memory().at(*frame), contents, page_size);
}

void EnginePages::release(Address begin, Address end, Bill& bill) {
  const std::vector<Page> pages = engine_.pages_in(begin, end);
  if (pages.empty()) return;
  begin = pages.front().address;
  end = pages.back().address + page_size;
  memory_.note_code_in(begin, end);
  if (std::ranges::any_of(pages, &Page::in_page_table)) {
    memory_.table_.update(begin, end, bill, [&](const PageTable::Leaf& leaf) {
      return sv39::frame_of(leaf.entry) >= engine_.reserved_from() ? 0 : leaf.entry;
    });
  }
  engine_.free(begin, end, bill);
  memory_.stats_.bytes_freed += pages.size() * page_size;
  memory_.shoot_down(begin, end);
}

void EnginePages::adopt(Address begin, Address end, Bill& bill) {
  for (const Page& page : engine_.pages_in(begin, end)) {
    if (page.in_page_table) continue;
    memory_.table_.set(page.address, 0, engine_.leaf_of(page.address), bill);
    engine_.hand_over(page.address);
  }
}

std::vector<EnginePages::Copy> EnginePages::take(Address begin, Address end, Bill& bill) {
  std::vector<Copy> copies;
  for (const Page& page : engine_.pages_in(begin, end)) {
    Copy& copy = copies.emplace_back(Copy{.page = page.address});
    std::memcpy(copy.bytes.data(), process_.space.memory().at(page.frame), page_size);
    bill.traffic.push_back({page.frame, page_size, false});
  }
  release(begin, end, bill);
  return copies;
}

void EnginePages::restore(const std::vector<Copy>& copies, Address distance, Bill& bill) {
  for (const Copy& copy : copies) {
    const Address page = copy.page + distance;
    put(page, memory_.areas().find(page)->permissions, copy.bytes.data(), bill);
  }
}

std::optional<EnginePages::Region> EnginePages::region_at(Address address) const {
  const Area* area = memory_.areas().find(address);
  return area == nullptr ? std::nullopt : std::optional(region_of(*area));
}

std::size_t EnginePages::region_count() const { return memory_.areas().count(); }

bool EnginePages::in_page_table(Address page) const {
  return process_.space.walk_table(page).leaf != 0;
}

AllocationEngine::Image EnginePages::load(const std::string& path) const {
  const std::shared_ptr<const Program> program = Program::load(path);
  AllocationEngine::Image image{
      program->entry, {}, [program](Address address) { return program->function_name(address); }};
  for (const Program::Segment& segment : program->segments) {
    image.segments.push_back({segment.begin, segment.end, segment.permissions, segment.contents});
  }
  return image;
}

void EnginePages::warn(const std::string& text) { process_.warn(text); }

void EnginePages::fail(const Finding& finding) {
  if (!started_) {
    throw InputError(finding.cause,
                     finding.function.empty() ? "" : " (in " + finding.function + ")");
  }
  process_.fail(finding);
}

}  // namespace farside
