// Puts, gets, signals and their ordering.
#include "face.h"

static __attribute__((noinline)) void put_signal(void* to, const void* from, size_t bytes,
                                                 uint64_t* signal, uint64_t value, int operation,
                                                 int pe, enum Until until) {
  farside_put(to, from, bytes, pe, until);
  if (operation == SHMEM_SIGNAL_ADD) {
    update(signal, value, pe, sizeof *signal, ADD);
  } else if (operation == SHMEM_SIGNAL_SET) {
    store(signal, value, pe, sizeof *signal);
  } else {
    farside_misuse("%d is neither SHMEM_SIGNAL_SET nor SHMEM_SIGNAL_ADD", operation);
  }
  if (until == UNTIL_SENT) farside_sent();
}

#define TRANSFER(name, verb, T, width, until)                                    \
  REMOTE(void, name, (T * to, const T* from, size_t count), (to, from, count)) { \
    verb##_elements(to, from, count, width, pe, until);                          \
  }
#define SIGNALLED(name, T, width, until)                                                         \
  REMOTE(void, name,                                                                             \
         (T * to, const T* from, size_t count, uint64_t* signal, uint64_t value, int operation), \
         (to, from, count, signal, value, operation)) {                                          \
    put_signal(to, from, count * (width), signal, value, operation, pe, until);                  \
  }
#define CONTIGUOUS(put_name, get_name, T, width)       \
  TRANSFER(put_name, put, T, width, UNTIL_RETURN)      \
  TRANSFER(get_name, get, T, width, UNTIL_RETURN)      \
  TRANSFER(put_name##_nbi, put, T, width, UNTIL_QUIET) \
  TRANSFER(get_name##_nbi, get, T, width, UNTIL_QUIET) \
  SIGNALLED(put_name##_signal, T, width, UNTIL_SENT)   \
  SIGNALLED(put_name##_signal_nbi, T, width, UNTIL_QUIET)

#define STRIDED(name, verb, T, width)                                                       \
  REMOTE(void, name,                                                                        \
         (T * to, const T* from, ptrdiff_t to_stride, ptrdiff_t from_stride, size_t count), \
         (to, from, to_stride, from_stride, count)) {                                       \
    strided_##verb(to, from, to_stride, from_stride, count, pe, width);                     \
  }

// A long double is wider than any register.
#define SINGLE(name, T)                                                                   \
  REMOTE(void, name##_p, (T * to, T value), (to, value)) {                                \
    if (sizeof value > 8) return farside_put(to, &value, sizeof value, pe, UNTIL_RETURN); \
    store(to, BITS_OF(value), pe, sizeof value);                                          \
  }                                                                                       \
  REMOTE(T, name##_g, (const T* from), (from)) {                                          \
    if (sizeof(T) <= 8) return FROM_BITS(T, load(from, pe, sizeof(T)));                   \
    T value;                                                                              \
    farside_get(&value, from, sizeof value, pe, UNTIL_RETURN);                            \
    return value;                                                                         \
  }

#define TYPED(name, T, unused)                     \
  CONTIGUOUS(name##_put, name##_get, T, sizeof(T)) \
  STRIDED(name##_iput, put, T, sizeof(T))          \
  STRIDED(name##_iget, get, T, sizeof(T))          \
  SINGLE(name, T)
#define SIZED(bits, width)                      \
  CONTIGUOUS(put##bits, get##bits, void, width) \
  STRIDED(iput##bits, put, void, width)         \
  STRIDED(iget##bits, get, void, width)

static __attribute__((noinline)) void strided_put(void* to, const void* from, ptrdiff_t to_stride,
                                                  ptrdiff_t from_stride, size_t count, int pe,
                                                  size_t width) {
  farside_put_strided(
      &(struct Strided){to, from, to_stride * width, from_stride * width, count, width}, pe);
}

static __attribute__((noinline)) void strided_get(void* to, const void* from, ptrdiff_t to_stride,
                                                  ptrdiff_t from_stride, size_t count, int pe,
                                                  size_t width) {
  farside_get_strided(
      &(struct Strided){to, from, to_stride * width, from_stride * width, count, width}, pe,
      UNTIL_RETURN);
}

SHMEM_RMA_TYPES_(TYPED, )
SHMEM_SIZES_(SIZED)
CONTIGUOUS(putmem, getmem, void, 1)

ROUTINE(void, fence, void) { farside_fence(); }
ROUTINE(void, ctx_fence, shmem_ctx_t context) {
  if (context != SHMEM_CTX_INVALID) farside_fence();
}
ROUTINE(void, quiet, void) { farside_quiet(); }
ROUTINE(void, ctx_quiet, shmem_ctx_t context) {
  if (context != SHMEM_CTX_INVALID) farside_quiet();
}
