#include "components/os/vdso/vdso.h"

#include "components/os/elf_file.h"
#include "components/os/layout.h"

// cmake/vdso.cmake builds the image, and gives its path.
asm(".pushsection .rodata\n"
    "farside_vdso_begin: .incbin \"" FARSIDE_VDSO_IMAGE
    "\"\n"
    "farside_vdso_end:\n"
    ".popsection");
// NOLINTNEXTLINE(*-avoid-c-arrays)
extern "C" [[gnu::visibility("hidden")]] const std::byte farside_vdso_begin[], farside_vdso_end[];

namespace farside {

const Program& vdso() {
  static const Program image(ElfFile("vDSO", {farside_vdso_begin, farside_vdso_end}), layout::vdso,
                             layout::vdso + page_size);
  return image;
}

bool is_signal_return(Address pc) {
  return vdso().function_at(pc) == vdso().function_at(vdso().entry);
}

}  // namespace farside
