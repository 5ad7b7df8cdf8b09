// Runs a library's functions through Spike, and times them.
//
// The engine is a three-stage RV64IM pipeline after the Valinor thesis's riscv-mini: one cycle an
// instruction, one more for a jump or a taken branch, and caches that block. riscv-mini has no
// multiplier, so its latencies here are assumptions. In the fault handler the same costs apply,
// but loads and stores are left for the core's own cache.
//
// The library sees only its own memory: a stack, then its image, then room for its tables.
#pragma once

#include <initializer_list>
#include <vector>

#include "components/alloc/direct_cache.h"
#include "components/alloc/layout.h"
#include "components/alloc/policy.h"
#include "components/alloc/stats.h"
#include "components/base/allocation_engine.h"
#include "isa/decode.h"
#include "isa/hart.h"

namespace farside::alloc {

class LibraryHart {
 public:
  // Answers an ecall, whose arguments are in a0 to a2. It may throw Misconduct.
  class Services {
   public:
    virtual std::uint64_t serve(std::uint64_t service, std::uint64_t first,
                                std::uint64_t second) = 0;

   protected:
    ~Services() = default;
  };

  // Throws InputError if the image is not laid out as a library.
  LibraryHart(const Settings& settings, const Layout& layout, AllocationEngine::Image image,
              PhysicalMemory& memory, Services& services, EngineStats& stats);

  // Puts the image in memory, in place of the last library and its tables.
  void load();
  // Throws Misconduct if the function traps or has not returned after `limit` instructions.
  std::uint64_t call(Address function, std::initializer_list<std::uint64_t> arguments,
                     std::uint64_t limit, Work& work);
  std::uint64_t instructions_of_last_call() const { return executed_; }
  // Halves the clock until the call returns.
  void slow_down() { slow_ = true; }

  // Zeroed memory, which is never given back.
  Address reserve(Bytes size);
  std::uint64_t read_word(Address address) const;
  std::string read_text(Address address) const;
  // Blames the running instruction, or else the function that has just returned.
  Misconduct blame(std::string what) const;

  const AllocationEngine::Image image;

 private:
  struct Op {
    isa::Semantics execute;  // Null for ecall, and for what the engine lacks.
    std::uint32_t bits;
    isa::Decoded decoded;
  };

  void decode(const AllocationEngine::Image::Segment& segment);
  bool is_code(Address address) const;
  const Op& fetch(Work& work);
  void access(const Op& op, isa::Hart& hart, Work& work);
  Address step(isa::Hart& hart, Work& work);
  void check(Address address, Bytes size, bool write) const;

  Address base_;  // The physical address of the library's address 0.
  Address end_, reserved_end_ = 0;
  Address code_begin_ = 0, read_only_end_ = 0;
  std::vector<Op> code_;
  bool on_engine_;
  DirectCache l1i_, l1d_;
  PhysicalMemory& memory_;
  Services& services_;
  EngineStats& stats_;
  Address pc_ = 0;
  std::uint64_t executed_ = 0;
  bool slow_ = false;
};

}  // namespace farside::alloc
