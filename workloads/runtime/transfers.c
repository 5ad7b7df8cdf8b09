// Puts and gets. Contiguous elements go as one bulk transfer, and others one at a time.
#include <string.h>
#include <xbgas.h>
#include <xbrtime.h>

#include "machine.h"

static inline void put_block(char* to, const char* from, size_t bytes, uint64_t space) {
  uint64_t value = 0;
  if (bytes <= sizeof value) memcpy(&value, from, bytes);
  switch (bytes) {
    case 1:
      xbgas_store8(space, to, value);
      break;
    case 2:
      xbgas_store16(space, to, value);
      break;
    case 4:
      xbgas_store32(space, to, value);
      break;
    case 8:
      xbgas_store64(space, to, value);
      break;
    default:
      xbgas_bulk_store(space, to, from, bytes);
  }
}

static inline void get_block(char* to, const char* from, size_t bytes, uint64_t space) {
  uint64_t value;
  switch (bytes) {
    case 1:
      value = xbgas_load8(space, from);
      break;
    case 2:
      value = xbgas_load16(space, from);
      break;
    case 4:
      value = xbgas_load32(space, from);
      break;
    case 8:
      value = xbgas_load64(space, from);
      break;
    default:
      xbgas_bulk_load(to, space, from, bytes);
      return;
  }
  memcpy(to, &value, bytes);
}

#define DEFINE_TRANSFER(name, T, verb)                                                        \
  void xbrtime_##name##_##verb##_nb(T* to, const T* from, size_t count, int stride, int pe) { \
    if (stride == 1 && count > 1) {                                                           \
      verb##_block((char*)to, (const char*)from, count * sizeof(T), namespace_of(pe));        \
      return;                                                                                 \
    }                                                                                         \
    for (; count > 0; --count, to += stride, from += stride) {                                \
      verb##_block((char*)to, (const char*)from, sizeof(T), namespace_of(pe));                \
    }                                                                                         \
  }                                                                                           \
  void xbrtime_##name##_##verb(T* to, const T* from, size_t count, int stride, int pe) {      \
    xbrtime_##name##_##verb##_nb(to, from, count, stride, pe);                                \
    xbgas_fence();                                                                            \
  }
#define DEFINE_TRANSFERS(name, T) DEFINE_TRANSFER(name, T, put) DEFINE_TRANSFER(name, T, get)
XBRTIME_TYPES(DEFINE_TRANSFERS)
