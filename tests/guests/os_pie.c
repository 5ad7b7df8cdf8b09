// A position-independent program with no C library. It exits with 0 if the auxiliary vector says
// where it was loaded.
#include <elf.h>

extern const Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));

__asm__(".globl _start\n_start: mv a0, sp\ncall check\nli a7, 94\necall");

__attribute__((used)) static int check(const unsigned long* stack) {
  const unsigned long base = (unsigned long)&__ehdr_start;
  int wrong = 2;
  stack += stack[0] + 2;
  while (*stack++ != 0) {
  }
  for (; stack[0] != AT_NULL; stack += 2) {
    wrong -= stack[0] == AT_PHDR && stack[1] == base + __ehdr_start.e_phoff;
    wrong -= stack[0] == AT_ENTRY && stack[1] == base + __ehdr_start.e_entry;
  }
  return base == 0 || __ehdr_start.e_type != ET_DYN ? 3 : wrong;
}
