#include "components/base/physical_memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>
#include <utility>

#include "components/base/host_memory.h"

namespace farside {
namespace {

// Host pages for all the nodes of one thread, carved from huge pages so that a cluster's scattered
// guest memory does not thrash the host's TLB.
class HostPages {
 public:
  std::byte* take() {
    if (free_ != nullptr) {
      std::byte* page = free_;
      std::memcpy(static_cast<void*>(&free_), page, sizeof free_);
      std::memset(page, 0, page_size);
      return page;
    }
    if (fresh_ == end_) grow();
    return std::exchange(fresh_, fresh_ + page_size);
  }

  void give_back(std::byte* page) {
    std::memcpy(page, static_cast<const void*>(&free_), sizeof free_);
    free_ = page;
  }

 private:
  void grow() {
    constexpr Bytes slab = 32 * huge_page_size;
    void* start = mmap(nullptr, slab, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    madvise(start, slab, MADV_HUGEPAGE);
    HostMemory::has_grown();
    fresh_ = static_cast<std::byte*>(start);
    end_ = fresh_ + slab;
  }

  std::byte* free_ = nullptr;  // Each free page starts with a pointer to the next.
  std::byte* fresh_ = nullptr;
  std::byte* end_ = nullptr;
};

thread_local HostPages host_pages;

}  // namespace

PhysicalMemory::~PhysicalMemory() {
  for (std::size_t index = 0; index < chunks_.size(); ++index) {
    if (!chunks_[index]) continue;
    for (Bytes offset = 0; offset < huge_page_size; offset += page_size) {
      release(index * huge_page_size + offset);
    }
  }
}

PhysicalMemory::Chunk& PhysicalMemory::chunk_of(Address address) {
  std::unique_ptr<Chunk>& chunk = chunks_[address / huge_page_size];
  if (!chunk) chunk = std::make_unique<Chunk>();
  return *chunk;
}

std::byte* PhysicalMemory::materialise(Address address) {
  return chunk_of(address).frames[slot_of(address)] = host_pages.take();
}

void PhysicalMemory::share(Address frame, const std::byte* page) {
  release(frame);
  Chunk& chunk = chunk_of(frame);
  chunk.frames[slot_of(frame)] = const_cast<std::byte*>(page);  // NOLINT(*-const-cast)
  chunk.shared[slot_of(frame)] = true;
}

void PhysicalMemory::unshare(Address frame) {
  Chunk& chunk = chunk_of(frame);
  if (!std::exchange(chunk.shared[slot_of(frame)], false)) return;
  const std::byte* original = chunk.frames[slot_of(frame)];
  std::memcpy(materialise(frame), original, page_size);
}

void PhysicalMemory::release(Address frame) {
  Chunk& chunk = chunk_of(frame);
  std::byte* page = std::exchange(chunk.frames[slot_of(frame)], nullptr);
  const bool shared = std::exchange(chunk.shared[slot_of(frame)], false);
  if (page != nullptr && !shared) host_pages.give_back(page);
}

}  // namespace farside
