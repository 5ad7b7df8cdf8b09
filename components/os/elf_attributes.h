// The RISC-V attributes of an ELF file (RISC-V ELF psABI, "Attributes").
#pragma once

#include <string>

#include "components/os/elf_file.h"

namespace farside {

// Tag_RISCV_arch, the ISA that the file was built for. Empty if it is absent or damaged, since
// Linux runs such a program all the same.
std::string arch_attribute(const ElfFile& file);

}  // namespace farside
