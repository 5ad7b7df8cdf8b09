// Spike's classes appear only here. It is compiled without access control, to fill and invalidate
// single entries of Spike's page cache: the public way flushes all of it, at several microseconds.
#include "isa/hart.h"

#include <riscv/disasm.h>
#include <riscv/mmu.h>
#include <riscv/processor.h>
#include <riscv/simif.h>

#include <cstdio>
#include <iostream>
#include <string>
#include <utility>

namespace farside::isa {
namespace {

constexpr reg_t no_page = ~reg_t{0};
constexpr reg_t wants_serialising = 3;  // What a CSR instruction returns in place of a pc.

// Gives Spike no memory of its own, so that all it has not cached arrives as device accesses.
class Board : public simif_t {
 public:
  explicit Board(unsigned vector_bits)
      : isa("rv64gcv_zicclsm_zawrs_zvl" + std::to_string(vector_bits) + "b") {
    config.isa = isa.c_str();
    config.pmpregions = 0;
    config.trigger_count = 0;
    debug_mmu = nullptr;
  }

  char* addr_to_mem(reg_t /*address*/) override { return nullptr; }
  bool reservable(reg_t /*address*/) override { return true; }
  bool mmio_load(reg_t address, size_t size, uint8_t* bytes) override {
    return memory->load(address, size, reinterpret_cast<std::byte*>(bytes));
  }
  bool mmio_store(reg_t address, size_t size, const uint8_t* bytes) override {
    return memory->store(address, size, reinterpret_cast<const std::byte*>(bytes));
  }
  void proc_reset(unsigned /*id*/) override {}
  const cfg_t& get_cfg() const override { return config; }
  const std::map<size_t, processor_t*>& get_harts() const override { return harts; }
  const char* get_symbol(uint64_t /*address*/) override { return nullptr; }

  std::string isa;
  cfg_t config;
  std::map<size_t, processor_t*> harts;
  Hart::Memory* memory = nullptr;
};

}  // namespace

class Hart::Spike : public Board, public processor_t {
 public:
  Spike(Hart& hart, unsigned vector_bits)
      : Board(vector_bits),
        processor_t(config.isa, "MU", &config, this, 0, false, stderr, std::cerr),
        owner(hart),
        pages(*get_mmu()) {
    put_csr(CSR_MSTATUS, MSTATUS_FS | MSTATUS_VS | MSTATUS_TW);  // wfi traps, as under Linux.
    set_privilege(PRV_U, false);
    delete std::exchange(disassembler,
                         nullptr);  // Most of a hart's memory, and only traces use it.
  }

  Hart& owner;
  mmu_t& pages;
};

Hart::Hart(unsigned vector_bits)
    : spike_(new Spike(*this, vector_bits)), processor_(static_cast<processor_t*>(spike_)) {
  x = spike_->state.XPR.data;
}

Hart::~Hart() { delete spike_; }

Hart& Hart::of(void* processor) {
  return static_cast<Spike*>(static_cast<processor_t*>(processor))->owner;
}

const char* Hart::spike_version() { return FARSIDE_SPIKE_VERSION; }

Trap Hart::current_trap() {
  try {
    throw;
  } catch (trap_t& trap) {
    const Address value = trap.get_tval();
    switch (trap.cause()) {
      case CAUSE_LOAD_ACCESS:
        return {Trap::Cause::access, value, Access::read};
      case CAUSE_STORE_ACCESS:
        return {Trap::Cause::access, value, Access::write};
      case CAUSE_BREAKPOINT:
        return {Trap::Cause::breakpoint, value};
      default:
        return {Trap::Cause::illegal, value};
    }
  }
}

Semantics Hart::semantics(std::uint32_t bits) const {
  // insn_t is one trivially copyable word, so it is passed as the integer would be.
  static_assert(sizeof(insn_t) == sizeof(std::uint64_t) && std::is_trivially_copyable_v<insn_t>);
  return reinterpret_cast<Semantics>(reinterpret_cast<void (*)()>(spike_->decode_insn(bits)));
}

void Hart::execute_serialised(Semantics semantics, std::uint32_t bits, Address at) {
  if (semantics(processor_, bits, at) != wants_serialising) return;
  spike_->state.serialized = true;
  semantics(processor_, bits, at);
}

void Hart::disassemble(std::uint32_t bits, char* text, std::size_t capacity) const {
  static const disassembler_t shared(&spike_->get_isa());
  std::snprintf(text, capacity, "%s", shared.disassemble(bits).c_str());
}

bool Hart::is_added_by(const char* extension, std::uint32_t bits) {
  const auto text_under = [bits](const std::string& name) {
    const isa_parser_t isa(name.c_str(), "MU");
    return disassembler_t(&isa, true).disassemble(bits);
  };
  return text_under(std::string("rv64gcv_") + extension) != text_under("rv64gcv");
}

void Hart::attach(Memory& memory) { spike_->memory = &memory; }

void Hart::map(Address page, std::byte* host, bool writable) {
  const reg_t number = page >> PGSHIFT;
  const std::size_t slot = number % mmu_t::TLB_ENTRIES;
  const tlb_entry_t entry{reinterpret_cast<uintptr_t>(host), page};
  spike_->pages.tlb_load[slot] = {entry, number};
  spike_->pages.tlb_store[slot] = {entry, writable ? number : no_page};
}

void Hart::unmap(Address begin, Address end) {
  const reg_t first = begin >> PGSHIFT;
  const reg_t count = std::min<reg_t>((end - begin) >> PGSHIFT, reg_t{mmu_t::TLB_ENTRIES});
  for (reg_t number = first; number < first + count; ++number) {
    spike_->pages.tlb_load[number % mmu_t::TLB_ENTRIES].tag = no_page;
    spike_->pages.tlb_store[number % mmu_t::TLB_ENTRIES].tag = no_page;
  }
}

void Hart::unmap_for_writing(Address page) {
  spike_->pages.tlb_store[(page >> PGSHIFT) % mmu_t::TLB_ENTRIES].tag = no_page;
}

void Hart::set_reservation(bool held, Address address) {
  spike_->pages.load_reservation_address = held ? address : no_page;
}

std::uint64_t Hart::f(unsigned index) const { return spike_->state.FPR[index].v[0]; }

void Hart::set_f(unsigned index, std::uint64_t value) {
  spike_->state.FPR.write(index, freg_t{{value, ~std::uint64_t{0}}});
}

std::uint64_t Hart::fcsr() const {
  return spike_->state.frm->read() << FSR_RD_SHIFT | spike_->state.fflags->read();
}

void Hart::set_fcsr(std::uint64_t value) { spike_->put_csr(CSR_FCSR, value); }

Hart::VectorControl Hart::vector_control() const {
  const vectorUnit_t& unit = spike_->VU;
  return {unit.vstart->read(), unit.vl->read(), unit.vtype->read(), spike_->get_csr(CSR_VCSR)};
}

void Hart::set_vector_control(const VectorControl& control) {
  spike_->VU.set_vl(1, 1, control.vl, control.vtype);
  spike_->put_csr(CSR_VSTART, control.vstart);
  spike_->put_csr(CSR_VCSR, control.vcsr);
}

std::byte* Hart::vector_registers() { return static_cast<std::byte*>(spike_->VU.reg_file); }
std::size_t Hart::vector_bytes() const { return spike_->VU.vlenb; }

VectorShape Hart::vector_shape() const {
  const vectorUnit_t& unit = spike_->VU;
  return {unit.vstart->val, unit.vl->val, unit.vtype->val};
}

}  // namespace farside::isa
