// The vDSO: a small shared library that the kernel maps into the process at layout::vdso, so that
// reading a clock needs no system call. Signal handlers return to it too.
//
// image.c is its source. It is the same on every node, so they share its page and its decoded code.
#pragma once

#include "components/os/program.h"
#include "isa/extensions.h"

namespace farside {

// What its clocks need beyond RV64I. Linux itself needs more.
inline constexpr isa::Extensions vdso_needs = isa::extensions("m");

// Its entry point is the code that a signal handler returns to.
const Program& vdso();
// Whether `pc` is in that code.
bool is_signal_return(Address pc);

}  // namespace farside
