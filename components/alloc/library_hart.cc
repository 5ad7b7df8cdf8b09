#include "components/alloc/library_hart.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "isa/registers.h"

namespace farside::alloc {
namespace {

using isa::Kind;

constexpr Address stack_bottom = 0x8000, image_base = 0x10000;
constexpr Address return_address = 0x1000;
constexpr Bytes instruction_size = 4;
constexpr Cycle multiply_cycles = 2, divide_cycles = 32;

// No register lives from one call to the next, so one Spike serves all the engines of a thread.
isa::Hart& scratch_hart() {
  static thread_local const auto hart = std::make_unique<isa::Hart>(128);
  return *hart;
}

bool is_rv64im(const isa::Decoded& decoded) {
  const bool floating = decoded.destination >= isa::first_float_register ||
                        decoded.sources >> isa::first_float_register != 0;
  return !floating && !is_special(decoded.kind) && decoded.length == instruction_size &&
         decoded.xbgas == nullptr;
}

}  // namespace

LibraryHart::LibraryHart(const Settings& settings, const Layout& layout,
                         AllocationEngine::Image linked, PhysicalMemory& memory, Services& services,
                         EngineStats& stats)
    : image(std::move(linked)),
      base_(layout.local),
      end_(layout.local_size),
      on_engine_(settings.mode == Mode::engine),
      l1i_(settings.cache / settings.geometry->line, settings.geometry->line),
      l1d_(settings.cache / settings.geometry->line, settings.geometry->line),
      memory_(memory),
      services_(services),
      stats_(stats) {
  if (image.segments.front().begin != image_base || image.segments.back().end > end_) {
    throw InputError("its code and variables must lie from ", hex(image_base), " to ", hex(end_),
                     "; build it with `farside library`, and get large tables from alloc_table");
  }
  for (const auto& segment : image.segments) {
    if ((segment.permissions & sv39::executable) != 0) decode(segment);
    if ((segment.permissions & sv39::writable) == 0) read_only_end_ = segment.end;
    reserved_end_ = segment.end;
  }
}

void LibraryHart::load() {
  for (Address page = 0; page < end_; page += page_size) memory_.release(base_ + page);
  for (const auto& segment : image.segments) {
    for (Bytes done = 0; done < segment.contents.size(); done += page_size) {
      std::memcpy(memory_.at(base_ + segment.begin + done), &segment.contents[done], page_size);
    }
  }
}

void LibraryHart::decode(const AllocationEngine::Image::Segment& segment) {
  code_begin_ = segment.begin;
  code_.clear();
  for (Bytes offset = 0; offset < segment.contents.size(); offset += instruction_size) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &segment.contents[offset], sizeof bits);
    const isa::Decoded decoded = isa::decode(bits, {});
    code_.push_back({is_rv64im(decoded) ? scratch_hart().semantics(bits) : nullptr, bits, decoded});
  }
}

std::uint64_t LibraryHart::call(Address function, std::initializer_list<std::uint64_t> arguments,
                                std::uint64_t limit, Work& work) {
  isa::Hart& hart = scratch_hart();
  std::fill_n(hart.x, 32, 0);
  std::ranges::copy(arguments, hart.x + isa::reg::a0);
  hart.x[isa::reg::ra] = return_address;
  hart.x[isa::reg::sp] = image_base;
  slow_ = false;
  executed_ = 0;
  for (pc_ = function; pc_ != return_address; ++executed_) {
    if (executed_ == limit) {
      throw blame(concat("has not returned after ", limit,
                         " instructions; if it only needs longer, raise alloc.limit"));
    }
    pc_ = step(hart, work);
  }
  pc_ = function;
  return hart.x[isa::reg::a0];
}

Address LibraryHart::step(isa::Hart& hart, Work& work) {
  const Op& op = fetch(work);
  const Kind kind = op.decoded.kind;
  Address next = pc_ + instruction_size;
  if (kind == Kind::system_call) {
    std::uint64_t* const a = hart.x + isa::reg::a0;
    a[0] = services_.serve(a[0], a[1], a[2]);
  } else {
    if (is_memory(kind)) access(op, hart, work);
    try {
      if (op.execute == nullptr) throw Misconduct{};
      next = op.execute(hart.processor(), op.bits, pc_);
    } catch (...) {
      throw blame("trapped on the instruction " + hex(op.bits) + "; the engine runs RV64IM");
    }
  }
  Cycle cycles = kind == Kind::multiply ? multiply_cycles
                 : kind == Kind::divide ? divide_cycles
                                        : 1;
  if (next != pc_ + instruction_size) ++cycles;
  if (on_engine_) {
    work.cycles += slow_ ? 2 * cycles : cycles;
    ++(slow_ ? stats_.slow_instructions : stats_.instructions);
  } else if (!is_memory(kind)) {
    work.cycles += cycles;  // The core adds a cycle for each access that it makes.
  }
  if (next != return_address && !is_code(next)) throw blame("jumped to " + hex(next));
  return next;
}

bool LibraryHart::is_code(Address address) const {
  return address % instruction_size == 0 &&
         (address - code_begin_) / instruction_size < code_.size();
}

const LibraryHart::Op& LibraryHart::fetch(Work& work) {
  if (!is_code(pc_)) throw blame("has no handler at " + hex(pc_));
  if (on_engine_ && !l1i_.access(base_ + pc_, false, work)) ++stats_.l1i_misses;
  return code_[(pc_ - code_begin_) / instruction_size];
}

void LibraryHart::access(const Op& op, isa::Hart& hart, Work& work) {
  const Address address = hart.x[op.decoded.base] + op.decoded.offset;
  const bool write = op.decoded.kind == Kind::store;
  check(address, op.decoded.size, write);
  hart.map(page_of(address), memory_.at(base_ + page_of(address)), true);
  if (on_engine_) {
    ++(l1d_.access(base_ + address, write, work) ? stats_.l1d_hits : stats_.l1d_misses);
  } else {
    work.access(base_ + address, op.decoded.size, write ? Work::Kind::write : Work::Kind::read);
  }
}

void LibraryHart::check(Address address, Bytes size, bool write) const {
  const char* const why = address < stack_bottom || address >= reserved_end_
                              ? "which is outside its stack, variables and tables"
                          : address % size != 0 ? "which is misaligned"
                          : write && address >= image_base && address < read_only_end_
                              ? "which is read-only"
                              : nullptr;
  if (why == nullptr) return;
  throw blame(concat("trapped on a ", write ? "store to " : "load from ", hex(address), ", ", why));
}

Address LibraryHart::reserve(Bytes size) {
  constexpr Bytes alignment = 64;
  if (size > end_ - reserved_end_) {
    throw blame(concat("asked for a table of ", size, " bytes, but has ", end_ - reserved_end_,
                       " left of 1MiB and 64 bytes for each frame"));
  }
  return std::exchange(reserved_end_, reserved_end_ + align_up(size, alignment));
}

std::uint64_t LibraryHart::read_word(Address address) const {
  check(address, sizeof(std::uint64_t), false);
  return memory_.read_word(base_ + address);
}

std::string LibraryHart::read_text(Address address) const {
  constexpr std::size_t longest = 200;
  std::string text;
  for (; text.size() < longest; ++address) {
    check(address, 1, false);
    const auto letter = static_cast<char>(*memory_.at(base_ + address));
    if (letter == '\0') break;
    text += letter;
  }
  return text;
}

Misconduct LibraryHart::blame(std::string what) const {
  return {std::move(what), pc_, image.function_name(pc_)};
}

}  // namespace farside::alloc
