// Farside's part of the guests' C library: the routines whose versions in Zig's C library cost far
// more than glibc's, and so would distort what a simulation measures. docs/programs.md lists them.
//
// They are written here because no maintained library fits. Zig's package no longer carries musl's
// string routines or allocator, and no C library or allocator is published by its makers as source
// that pip can install.
//
// The code keeps to RV64G and to aligned accesses, so that it runs on every kind of core, the RAB's
// accelerator included. Every file includes this header first.
#pragma once

#define _GNU_SOURCE

// Marks a replacement. It is weak, so that a program's own definition wins over it.
#define PUBLIC __attribute__((weak))

// Another name for a function of the same file.
#define PUBLIC_ALIAS(name, function) \
  extern __typeof__(function) alias_##name __asm__(#name) __attribute__((weak, alias(#function)))

#define INLINE static inline __attribute__((always_inline))
// Keeps a slow path, and the registers that it saves, out of its caller's fast path.
#define OUTLINE static __attribute__((noinline))
