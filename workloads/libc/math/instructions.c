// Functions that are an instruction or a few on RISC-V, and that Zig computes in software. The
// compiler usually expands them in place; these serve the C library itself, -fno-builtin and
// pointers to them.
#include "../libc.h"
//
#include <math.h>

#define UNARY(result, name, real) \
  PUBLIC result name(real x) { return __builtin_##name(x); }
#define BINARY(name, real) \
  PUBLIC real name(real x, real y) { return __builtin_##name(x, y); }

#define ALL(real, suffix)           \
  UNARY(real, sqrt##suffix, real)   \
  UNARY(real, floor##suffix, real)  \
  UNARY(real, ceil##suffix, real)   \
  UNARY(real, trunc##suffix, real)  \
  UNARY(real, round##suffix, real)  \
  UNARY(real, rint##suffix, real)   \
  UNARY(long, lrint##suffix, real)  \
  UNARY(long, lround##suffix, real) \
  BINARY(fmin##suffix, real)        \
  BINARY(fmax##suffix, real)

ALL(double, )
ALL(float, f)

PUBLIC double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
PUBLIC float fmaf(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
