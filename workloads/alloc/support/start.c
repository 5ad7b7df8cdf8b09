// Linked into every allocation library: its entry point, and what compilers expect of a C library.
#include <farside_alloc.h>

bool alloc_background(void) __attribute__((weak));

// The engine calls this once, to find the handlers.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
const void* _start(void) {
  static const void* const handlers[] = {alloc_translate, alloc_fault, alloc_free, alloc_ioctl,
                                         alloc_background};
  return (const void*)handlers;
}

__attribute__((weak)) void* memset(void* to, int value, size_t size) {
  for (size_t i = 0; i < size; ++i) ((char*)to)[i] = (char)value;
  return to;
}

__attribute__((weak)) void* memmove(void* to, const void* from, size_t size) {
  const bool forwards = (uintptr_t)to < (uintptr_t)from;
  for (size_t done = 0; done < size; ++done) {
    const size_t i = forwards ? done : size - 1 - done;
    ((char*)to)[i] = ((const char*)from)[i];
  }
  return to;
}

__attribute__((weak)) void* memcpy(void* to, const void* from, size_t size) {
  return memmove(to, from, size);
}
