// The choice of transport, and xBGAS's transfers: single elements up to shmem.element_limit, and
// one bulk instruction past it.
#include "remote.h"

#include "heap.h"

ALWAYS_INLINE bool on_rdma(void) { return farside_machine.xbgas_pes == 0; }

ALWAYS_INLINE uint64_t search_space(const void* address, int pe) {
  return farside_find_space((uintptr_t)address) + pe;
}

ALWAYS_INLINE uint64_t space_of(const void* address, int pe) {
  const uint64_t space = quick_space(address, pe);
  return space != 0 ? space : search_space(address, pe);
}

// A run of elements sets its namespace once, as the raw instructions allow.
ALWAYS_INLINE void select_space(uint64_t space) {
  __asm__ volatile("eaddie e31, %0, 0" : : "r"(space));
}

#define RAW_LOAD(letter, value, from) \
  __asm__ volatile("erl" letter " %0, %1, e31" : "=r"(value) : "r"(from) : "memory")

// Loads go out in batches, so that each batch costs one round trip.
#define DEFINE_RUNS(width, letter)                                                   \
  ALWAYS_INLINE void store_run##width(char* to, const char* from, ptrdiff_t to_step, \
                                      ptrdiff_t from_step, size_t count) {           \
    for (; count > 0; --count, to += to_step, from += from_step) {                   \
      __asm__ volatile("ers" letter " %0, %1, e31"                                   \
                       :                                                             \
                       : "r"(read_value(from, width)), "r"(to)                       \
                       : "memory");                                                  \
    }                                                                                \
  }                                                                                  \
  ALWAYS_INLINE void load_run##width(char* to, const char* from, ptrdiff_t to_step,  \
                                     ptrdiff_t from_step, size_t count) {            \
    _Pragma("unroll") for (size_t batch = 8; batch > 0; batch /= 2) {                \
      for (; count >= batch; count -= batch) {                                       \
        uint64_t values[8];                                                          \
        _Pragma("unroll") for (size_t i = 0; i < 8; ++i) {                           \
          if (i < batch) RAW_LOAD(letter, values[i], from + i * from_step);          \
        }                                                                            \
        _Pragma("unroll") for (size_t i = 0; i < 8; ++i) {                           \
          if (i < batch) write_value(to + i * to_step, values[i], width);            \
        }                                                                            \
        to += batch * to_step;                                                       \
        from += batch * from_step;                                                   \
      }                                                                              \
    }                                                                                \
  }
DEFINE_RUNS(1, "b")
DEFINE_RUNS(2, "h")
DEFINE_RUNS(4, "w")
DEFINE_RUNS(8, "d")

// Whether elements of one width can cover these bytes, within the limit.
ALWAYS_INLINE bool suits_elements(size_t bytes) {
  return bytes <= farside_machine.settings.element_limit && (bytes % 4 == 0 || bytes <= 2);
}

#define BULK(mnemonic, done, local, space, remote, bytes)                \
  do {                                                                   \
    XBGAS_IN_X31(x31, remote);                                           \
    __asm__ volatile("eaddie e31, %1, 0\n\t" mnemonic " %0, %2, x31, %3" \
                     : "=r"(done)                                        \
                     : "r"(space), "r"(local), "r"(bytes), "r"(x31)      \
                     : "memory");                                        \
  } while (0)

ALWAYS_INLINE void put_through(uint64_t space, char* to, const char* from, size_t bytes,
                               enum Until until) {
  if (suits_elements(bytes)) {
    select_space(space);
    if (bytes % 8 == 0) return store_run8(to, from, 8, 8, bytes / 8);
    if (bytes % 4 == 0) return store_run4(to, from, 4, 4, bytes / 4);
    return bytes == 2 ? store_run2(to, from, 0, 0, 1) : store_run1(to, from, 0, 0, 1);
  }
  if (until == UNTIL_QUIET) return xbgas_bulk_store(space, to, from, bytes);
  uint64_t source_read;
  BULK("ebsb", source_read, from, space, to, bytes);
  arrived(source_read);
}

static __attribute__((noinline)) void load_words(char* to, const char* from, size_t count) {
  load_run8(to, from, 8, 8, count);
}

ALWAYS_INLINE void get_through(uint64_t space, char* to, const char* from, size_t bytes,
                               enum Until until) {
  if (until == UNTIL_QUIET) return xbgas_bulk_load(to, space, from, bytes);
  if (suits_elements(bytes)) {
    if (bytes == 8) return write_value(to, xbgas_load64(space, from), 8);
    if (bytes <= 4) {
      if (bytes != 0) write_value(to, extended_load(space, from, bytes), bytes);
      return;
    }
    if (bytes % 8 == 0) {
      select_space(space);
      return load_words(to, from, bytes / 8);
    }
  }
  uint64_t landed;
  BULK("eblb", landed, to, space, from, bytes);
  arrived(landed);
}

// Kept apart so that the quick cases save no registers.
#define DEFINE_TRANSFER(verb, remote)                                                       \
  static __attribute__((noinline)) void verb##_after_search(                                \
      void* to, const void* from, size_t bytes, int pe, enum Until until) {                 \
    verb##_through(search_space(remote, pe), to, from, bytes, until);                       \
  }                                                                                         \
  void farside_##verb(void* to, const void* from, size_t bytes, int pe, enum Until until) { \
    if (needs_rdma(pe)) return farside_rdma_##verb(to, from, bytes, pe, until);             \
    const uint64_t space = quick_space(remote, pe);                                         \
    if (space == 0) return verb##_after_search(to, from, bytes, pe, until);                 \
    verb##_through(space, to, from, bytes, until);                                          \
  }
DEFINE_TRANSFER(put, to)
DEFINE_TRANSFER(get, from)

#define RUN(verb, width, e, offset)                                                         \
  verb##_run##width((e)->to + (offset), (e)->from + (offset), (e)->to_step, (e)->from_step, \
                    (e)->count)
#define RUNS(verb, e)                                          \
  do {                                                         \
    if ((e)->width == 1) RUN(verb, 1, e, 0);                   \
    if ((e)->width == 2) RUN(verb, 2, e, 0);                   \
    if ((e)->width == 4) RUN(verb, 4, e, 0);                   \
    for (size_t half = 0; half + 8 <= (e)->width; half += 8) { \
      RUN(verb, 8, e, half);                                   \
    }                                                          \
  } while (0)

static bool is_contiguous(const struct Strided* elements) {
  return elements->count == 1 || (elements->to_step == (ptrdiff_t)elements->width &&
                                  elements->from_step == (ptrdiff_t)elements->width);
}

void farside_put_strided(const struct Strided* elements, int pe) {
  if (is_contiguous(elements)) {
    return farside_put(elements->to, elements->from, elements->count * elements->width, pe,
                       UNTIL_RETURN);
  }
  if (needs_rdma(pe)) return farside_rdma_put_strided(elements, pe);
  select_space(space_of(elements->to, pe));
  RUNS(store, elements);
}

void farside_get_strided(const struct Strided* elements, int pe, enum Until until) {
  if (is_contiguous(elements)) {
    return farside_get(elements->to, elements->from, elements->count * elements->width, pe, until);
  }
  if (needs_rdma(pe)) return farside_rdma_get_strided(elements, pe, until);
  select_space(space_of(elements->from, pe));
  RUNS(load, elements);
}

// An xBGAS put waits only for its own NIC to read the source, so it never defers that.
void farside_sent(void) {
  if (on_rdma()) farside_rdma_sent();
}

void farside_quiet(void) {
  if (on_rdma()) return farside_rdma_quiet();
  xbgas_fence();
}

void farside_store(void* to, uint64_t value, int pe, size_t width) {
  extended_store(search_space(to, pe), to, value, width);
}

uint64_t farside_load(const void* from, int pe, size_t width) {
  return arrived(extended_load(search_space(from, pe), from, width));
}

void farside_update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic) {
  extended_update(search_space(word, pe), word, operand, width, atomic);
}

uint64_t farside_fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                       uint64_t expected) {
  return arrived(extended_fetch(search_space(word, pe), word, operand, width, atomic, expected));
}

// The machine has no noise, so nodes that retry a swap against each other could stay in step for
// ever. A few cycles of random delay, on a round trip of hundreds, lets them drift apart.
static void fall_out_of_step(void) {
  // A store that shared a line with the program's word would break other nodes' reservations.
  static struct {
    _Alignas(128) uint64_t bits;
  } random;
  random.bits = random.bits * 6364136223846793005 + 2 * farside_machine.pe + 1;
  for (unsigned turns = random.bits >> 61; turns > 0; --turns) __asm__ volatile("");
}

// xBGAS returns an old value only in a register, so it has to wait for it.
void farside_fetch_later(void* old, void* word, uint64_t operand, int pe, size_t width,
                         enum Atomic atomic, uint64_t expected) {
  if (needs_rdma(pe))
    return farside_rdma_fetch_later(old, word, operand, pe, width, atomic, expected);
  fall_out_of_step();
  write_value(old, fetch(word, operand, pe, width, atomic, expected), width);
}

void farside_no_such_pe(int pe) {
  farside_misuse("there is no PE %d; the PEs are 0 to %d", pe, farside_machine.pes - 1);
}
