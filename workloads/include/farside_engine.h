// How a program steers the allocation engine. It need not: alloc.mode applies to any program.
// Each function returns -ENODEV under alloc.mode=os, where there is no engine.
#pragma once

#include <farside.h>
#include <stddef.h>

// The numbers are those of components/os/syscalls/names.cc.
enum {
  FARSIDE_CALL_ALLOC_INSTALL = 9300,
  FARSIDE_CALL_ALLOC_START = 9301,
  FARSIDE_CALL_ALLOC_END = 9302,
};

// Replaces the library with a bundled one, a compiled one or that of alloc.library, and leaves
// allocation off. The old library's pages move to frames of the OS. Returns 0, -ENOENT, or
// -EOPNOTSUPP from the fixed circuit.
static inline int farside_alloc_install(const char* library) {
  return (int)farside_call(FARSIDE_CALL_ALLOC_INSTALL, (long)library, 0, 0);
}

// First touches between these go to the library. Its pages stay valid after the end.
static inline int farside_alloc_start(void) {
  return (int)farside_call(FARSIDE_CALL_ALLOC_START, 0, 0, 0);
}
static inline int farside_alloc_end(void) {
  return (int)farside_call(FARSIDE_CALL_ALLOC_END, 0, 0, 0);
}

// The free instruction: drops the library's pages in a page-aligned range, so that they read
// afresh, and leaves the OS's alone. Returns 0 or -EINVAL.
static inline int farside_alloc_free(void* begin, size_t bytes) {
  long result;
  __asm__ volatile(".insn r CUSTOM_0, 0, 0, %0, %1, %2"
                   : "=r"(result)
                   : "r"(begin), "r"((uintptr_t)begin + bytes)
                   : "memory");
  return (int)result;
}

// The ioctl instruction: returns what the library's alloc_ioctl does. Command 0 gives -EINVAL.
static inline long farside_alloc_ioctl(uint64_t command, uint64_t value) {
  long result;
  __asm__ volatile(".insn r CUSTOM_0, 1, 0, %0, %1, %2"
                   : "=r"(result)
                   : "r"(command), "r"(value)
                   : "memory");
  return result;
}
