/* The vDSO is one read-only page, which starts with its own ELF header. */
ENTRY(__vdso_rt_sigreturn)

PHDRS {
  page PT_LOAD FLAGS(5) FILEHDR PHDRS;
  dynamic PT_DYNAMIC FLAGS(4);
  unwind PT_GNU_EH_FRAME;
}

SECTIONS {
  . = SIZEOF_HEADERS;
  .hash : { *(.hash) } :page
  .gnu.hash : { *(.gnu.hash) }
  .dynsym : { *(.dynsym) }
  .dynstr : { *(.dynstr) }
  .gnu.version : { *(.gnu.version) }
  .gnu.version_d : { *(.gnu.version_d) }
  .dynamic : { *(.dynamic) } :page :dynamic
  .eh_frame_hdr : { *(.eh_frame_hdr) } :page :unwind
  .eh_frame : { KEEP(*(.eh_frame)) } :page
  .rodata : { *(.rodata* .srodata*) }
  .text : ALIGN(64) { *(.text*) }
  /DISCARD/ : { *(.comment .riscv.attributes) }
}

ASSERT(. <= 4096, "the vDSO must fit in a page")

VERSION {
  LINUX_4.15 {
    global: __vdso_*;
    local: *;
  };
}
