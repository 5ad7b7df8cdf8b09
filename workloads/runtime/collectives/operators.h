// The operators of reductions. COMBINER(_sum, T) is the function for any name of type T.
#pragma once

#include <shmem/types.h>

#include "group.h"

// clang-format off
#define EACH_COMBINER(X)                                                                         \
  SHMEM_BASIC_INTEGER_TYPES_(X, _and) SHMEM_BASIC_INTEGER_TYPES_(X, _or)                         \
  SHMEM_BASIC_INTEGER_TYPES_(X, _xor) SHMEM_BASIC_RMA_TYPES_(X, _min)                            \
  SHMEM_BASIC_RMA_TYPES_(X, _max) SHMEM_BASIC_ARITHMETIC_TYPES_(X, _sum)                         \
  SHMEM_BASIC_ARITHMETIC_TYPES_(X, _prod)
#define DECLARE_COMBINER(name, T, op) Combine farside_##name##op;
EACH_COMBINER(DECLARE_COMBINER)

// A table of types cannot be expanded while it is being expanded, so these name the types again.
#define INTEGER_CASES(op) \
  char: farside_char##op, signed char: farside_schar##op, unsigned char: farside_uchar##op, \
  short: farside_short##op, unsigned short: farside_ushort##op, int: farside_int##op, \
  unsigned: farside_uint##op, long: farside_long##op, unsigned long: farside_ulong##op, \
  long long: farside_longlong##op, unsigned long long: farside_ulonglong##op
#define REAL_CASES(op) INTEGER_CASES(op), \
  float: farside_float##op, double: farside_double##op, long double: farside_longdouble##op
#define COMPLEX_CASES(op) REAL_CASES(op), \
  float _Complex: farside_complexf##op, double _Complex: farside_complexd##op
#define CASES_and INTEGER_CASES(_and)
#define CASES_or INTEGER_CASES(_or)
#define CASES_xor INTEGER_CASES(_xor)
#define CASES_min REAL_CASES(_min)
#define CASES_max REAL_CASES(_max)
#define CASES_sum COMPLEX_CASES(_sum)
#define CASES_prod COMPLEX_CASES(_prod)
#define COMBINER(op, T) _Generic((T)0, CASES##op)
// clang-format on
