ENTRY(bare_start)
SECTIONS {
  . = 0x40000000;
  .text : { *(.text.start) *(.text*) }
  .rodata : { *(.rodata* .srodata*) }
  . = ALIGN(4096);
  .data : { KEEP(*(.data)) *(.data* .sdata*) }
  .bss : { *(.bss* .sbss*) }
  _end = .;
}
