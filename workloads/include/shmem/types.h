// The specification's tables of types. Each calls X(name, type, extra). A BASIC table has no two
// names for one type, as _Generic requires.
#pragma once

// clang-format off
#define SHMEM_FLOAT_TYPES_(X, x) X(float, float, x) X(double, double, x)
#define SHMEM_REAL_TYPES_(X, x) SHMEM_FLOAT_TYPES_(X, x) X(longdouble, long double, x)
// C++ has these types only as an extension.
__extension__ typedef float _Complex farside_complexf;
__extension__ typedef double _Complex farside_complexd;
#define SHMEM_COMPLEX_TYPES_(X, x) X(complexf, farside_complexf, x) X(complexd, farside_complexd, x)
#define SHMEM_SIGNED_TYPES_(X, x) X(int, int, x) X(long, long, x) X(longlong, long long, x)
#define SHMEM_UNSIGNED_TYPES_(X, x) \
  X(uint, unsigned, x) X(ulong, unsigned long, x) X(ulonglong, unsigned long long, x)
#define SHMEM_SHORT_TYPES_(X, x) X(short, short, x) X(ushort, unsigned short, x)
#define SHMEM_NARROW_NAMES_(X, x) \
  X(int8, int8_t, x) X(int16, int16_t, x) X(uint8, uint8_t, x) X(uint16, uint16_t, x)

#define SHMEM_BASIC_BITWISE_TYPES_(X, x) \
  SHMEM_UNSIGNED_TYPES_(X, x) X(int32, int32_t, x) X(int64, int64_t, x)
#define SHMEM_BITWISE_TYPES_(X, x) \
  SHMEM_BASIC_BITWISE_TYPES_(X, x) X(uint32, uint32_t, x) X(uint64, uint64_t, x)

#define SHMEM_BASIC_ATOMIC_TYPES_(X, x) SHMEM_SIGNED_TYPES_(X, x) SHMEM_UNSIGNED_TYPES_(X, x)
#define SHMEM_ATOMIC_TYPES_(X, x) \
  SHMEM_SIGNED_TYPES_(X, x) SHMEM_BITWISE_TYPES_(X, x) X(size, size_t, x) X(ptrdiff, ptrdiff_t, x)

#define SHMEM_BASIC_EXTENDED_TYPES_(X, x) SHMEM_FLOAT_TYPES_(X, x) SHMEM_BASIC_ATOMIC_TYPES_(X, x)
#define SHMEM_EXTENDED_TYPES_(X, x) SHMEM_FLOAT_TYPES_(X, x) SHMEM_ATOMIC_TYPES_(X, x)

#define SHMEM_BASIC_WAIT_TYPES_(X, x) SHMEM_SHORT_TYPES_(X, x) SHMEM_BASIC_ATOMIC_TYPES_(X, x)
#define SHMEM_WAIT_TYPES_(X, x) SHMEM_SHORT_TYPES_(X, x) SHMEM_ATOMIC_TYPES_(X, x)

#define SHMEM_CHARACTER_TYPES_(X, x) \
  X(char, char, x) X(schar, signed char, x) X(uchar, unsigned char, x)
#define SHMEM_BASIC_INTEGER_TYPES_(X, x) SHMEM_CHARACTER_TYPES_(X, x) SHMEM_BASIC_WAIT_TYPES_(X, x)
#define SHMEM_INTEGER_TYPES_(X, x) \
  SHMEM_CHARACTER_TYPES_(X, x) SHMEM_NARROW_NAMES_(X, x) SHMEM_WAIT_TYPES_(X, x)

#define SHMEM_BASIC_RMA_TYPES_(X, x) SHMEM_REAL_TYPES_(X, x) SHMEM_BASIC_INTEGER_TYPES_(X, x)
#define SHMEM_RMA_TYPES_(X, x) SHMEM_REAL_TYPES_(X, x) SHMEM_INTEGER_TYPES_(X, x)

#define SHMEM_BASIC_ARITHMETIC_TYPES_(X, x) SHMEM_BASIC_RMA_TYPES_(X, x) SHMEM_COMPLEX_TYPES_(X, x)
#define SHMEM_ARITHMETIC_TYPES_(X, x) SHMEM_RMA_TYPES_(X, x) SHMEM_COMPLEX_TYPES_(X, x)

// X(bits, bytes) for the routines that are named by a size.
#define SHMEM_SIZES_(X) X(8, 1) X(16, 2) X(32, 4) X(64, 8) X(128, 16)
// clang-format on
