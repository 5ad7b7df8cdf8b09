// A node's physical memory. A frame takes host memory only from its first use to its release.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <vector>

#include "components/base/units.h"

namespace farside {

class PhysicalMemory {
 public:
  explicit PhysicalMemory(Bytes size) : chunks_(divide_up(size, huge_page_size)) {}
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;
  ~PhysicalMemory();

  // The host bytes behind an address, valid to the end of its frame. A new frame reads as zero.
  std::byte* at(Address address) {
    const Chunk* chunk = chunks_[address / huge_page_size].get();
    std::byte* frame = chunk == nullptr ? nullptr : chunk->frames[slot_of(address)];
    return (frame == nullptr ? materialise(address) : frame) + page_offset(address);
  }

  std::uint64_t read_word(Address address) {
    std::uint64_t word = 0;
    std::memcpy(&word, at(address), sizeof word);
    return word;
  }
  void write_word(Address address, std::uint64_t word) {
    std::memcpy(at(address), &word, sizeof word);
  }

  // Backs a frame with a page that other nodes read too. It must not be written before unshare().
  void share(Address frame, const std::byte* page);
  // Gives a frame its own copy of a shared page. Its host address changes.
  void unshare(Address frame);
  // Makes the frame read as zero again and returns its host memory.
  void release(Address frame);

 private:
  static constexpr std::size_t frames_in_chunk = huge_page_size / page_size;

  struct Chunk {
    std::array<std::byte*, frames_in_chunk> frames{};
    std::array<bool, frames_in_chunk> shared{};
  };

  static std::size_t slot_of(Address address) { return address / page_size % frames_in_chunk; }
  Chunk& chunk_of(Address address);
  std::byte* materialise(Address address);

  std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace farside
