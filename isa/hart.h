// Spike behind one small interface. Spike executes every standard instruction, in user mode and
// untranslated; Farside supplies its memory and its time.
//
// hart.cc is compiled with the standard-library ABI of the Spike it links, which may differ from
// everyone else's, so no standard-library class may appear here.
#pragma once

#include <cstddef>
#include <cstdint>

#include "isa/trap.h"
#include "isa/vector.h"

namespace farside::isa {

// Executes one instruction on Hart::processor() and returns the next pc. A trap is an exception:
// catch it with `...` and call Hart::current_trap().
using Semantics = std::uint64_t (*)(void* processor, std::uint64_t bits, Address pc);

class Hart {
 public:
  // Serves the accesses that fall outside the pages given to map(). Each lies within one page.
  class Memory {
   public:
    virtual bool load(Address address, std::size_t size, std::byte* into) = 0;
    virtual bool store(Address address, std::size_t size, const std::byte* from) = 0;

   protected:
    ~Memory() = default;
  };

  explicit Hart(unsigned vector_bits);
  Hart(const Hart&) = delete;
  Hart& operator=(const Hart&) = delete;
  ~Hart();

  static Hart& of(void* processor);
  static Trap current_trap();
  static const char* spike_version();

  void* processor() const { return processor_; }
  Semantics semantics(std::uint32_t bits) const;
  // Executes an instruction that Spike serialises, such as a CSR access.
  void execute_serialised(Semantics semantics, std::uint32_t bits, Address at);
  // Writes at most `capacity` bytes with the terminator.
  void disassemble(std::uint32_t bits, char* text, std::size_t capacity) const;
  // Whether Spike knows the instruction only with this extension, such as "Zba". It is slow.
  static bool is_added_by(const char* extension, std::uint32_t bits);

  void attach(Memory& memory);
  // A cache of host addresses that may forget any page at any time.
  void map(Address page, std::byte* host, bool writable);
  void unmap(Address begin, Address end);
  void unmap_for_writing(Address page);
  // Decides the next store-conditional, since Farside tracks reservations itself.
  void set_reservation(bool held, Address address);

  void set_x(unsigned index, std::uint64_t value) {
    if (index != 0) x[index] = value;
  }
  std::uint64_t f(unsigned index) const;
  void set_f(unsigned index, std::uint64_t value);
  std::uint64_t fcsr() const;
  void set_fcsr(std::uint64_t value);

  struct VectorControl {
    std::uint64_t vstart, vl, vtype, vcsr;
  };
  VectorControl vector_control() const;
  void set_vector_control(const VectorControl& control);
  std::byte* vector_registers();  // All 32, of vector_bytes() each.
  std::size_t vector_bytes() const;
  VectorShape vector_shape() const;

  Address pc = 0;
  std::uint64_t* x = nullptr;  // Spike's own 32 base registers.
  std::uint64_t e[32] = {};    // NOLINT(*-avoid-c-arrays): xBGAS's extended registers.

 private:
  class Spike;
  Spike* spike_;
  void* processor_;
};

}  // namespace farside::isa
