// Shortcuts through Spike's checks that the floating-point and vector units are switched on.
//
// Spike makes them for every such instruction and element, through a chain of calls that takes a
// third of a floating-point program's host time. These definitions take the place of Spike's when
// its library is loaded, and call Spike's own for any state but the one that Farside's harts keep.
#include <dlfcn.h>
#include <riscv/processor.h>

namespace {

constexpr reg_t both_units = MSTATUS_FS | MSTATUS_VS;

bool are_on_and_dirty(const state_t& state, reg_t units) {
  return (state.mstatus->val & both_units & units) == units && !state.v;
}

template <class Result, class... Arguments>
[[gnu::noinline]] Result call_spikes(const char* symbol, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, symbol))(arguments...);
}

}  // namespace

void sstatus_csr_t::dirty(const reg_t dirties) {
  if (are_on_and_dirty(*state, dirties)) return;
  call_spikes<void>("_ZN13sstatus_csr_t5dirtyEm", this, dirties);
}

bool sstatus_csr_t::enabled(const reg_t which) {
  return are_on_and_dirty(*state, which) ||
         call_spikes<bool>("_ZN13sstatus_csr_t7enabledEm", this, which);
}

void float_csr_t::verify_permissions(insn_t insn, bool write) const {
  if (are_on_and_dirty(*state, MSTATUS_FS)) return;
  call_spikes<void>("_ZNK11float_csr_t18verify_permissionsE6insn_tb", this, insn, write);
}

void csr_t::write(const reg_t val) noexcept {
  if (unlogged_write(val) && proc->get_log_commits_enabled()) log_write();
}
