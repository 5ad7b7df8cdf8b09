// The choice of transport, and xBGAS's transfers: single elements up to shmem.element_limit, and
// one bulk instruction past it.
#include "remote.h"

ALWAYS_INLINE bool on_rdma(void) { return farside_machine.xbgas_pes == 0; }

// A run of elements sets its namespace once, as the raw instructions allow.
ALWAYS_INLINE void select_space(uint64_t space) {
  __asm__ volatile("eaddie e31, %0, 0" : : "r"(space));
}

#define RAW_STORE(letter, value, to) \
  __asm__ volatile("ers" letter " %0, %1, e31" : : "r"(value), "r"(to) : "memory")

ALWAYS_INLINE void store_run(struct Strided run, size_t width) {
  for (; run.count > 0; --run.count, run.to += run.to_step, run.from += run.from_step) {
    const uint64_t value = read_value(run.from, width);
    if (width == 8) RAW_STORE("d", value, run.to);
    if (width == 4) RAW_STORE("w", value, run.to);
    if (width == 2) RAW_STORE("h", value, run.to);
    if (width == 1) RAW_STORE("b", value, run.to);
  }
}

ALWAYS_INLINE void store_array(char* to, const char* from, size_t count, size_t width) {
  store_run((struct Strided){to, from, width, width, count, width}, width);
}

enum { BATCH = 8 };

// All the loads go out before any is used, so that they share one round trip.
ALWAYS_INLINE void load_batch(char* to, const char* from, size_t count) {
  uint64_t values[BATCH];
#pragma unroll
  for (size_t i = 0; i < BATCH; ++i) {
    if (i < count)
      __asm__ volatile("erld %0, %1, e31" : "=r"(values[i]) : "r"(from + 8 * i) : "memory");
  }
#pragma unroll
  for (size_t i = 0; i < BATCH; ++i) {
    if (i < count) write_value(to + 8 * i, values[i], 8);
  }
}

static __attribute__((noinline)) void load_words(char* to, const char* from, size_t count) {
  for (; count >= BATCH; count -= BATCH, to += 8 * BATCH, from += 8 * BATCH)
    load_batch(to, from, BATCH);
#define LAST_BATCH(left) \
  if (count == (left)) return load_batch(to, from, left);
  LAST_BATCH(2) LAST_BATCH(4) LAST_BATCH(3) LAST_BATCH(1) LAST_BATCH(5) LAST_BATCH(6) LAST_BATCH(7)
}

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
    if (bytes == 8) return xbgas_store64(space, to, read_value(from, 8));
    select_space(space);
    if (bytes % 8 == 0) return store_array(to, from, bytes / 8, 8);
    if (bytes % 4 == 0) return store_array(to, from, bytes / 4, 4);
    return bytes == 2 ? store_array(to, from, 1, 2) : store_array(to, from, 1, 1);
  }
  if (until == UNTIL_QUIET) return xbgas_bulk_store(space, to, from, bytes);
  uint64_t source_read;
  BULK("ebsb", source_read, from, space, to, bytes);
  arrived(source_read);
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

void farside_put(void* to, const void* from, size_t bytes, int pe, enum Until until) {
  const struct Route route = load_route();
  if (is_local(route, pe) && (bytes <= LONGEST_BY_CORE || !begin_loopback())) {
    return local_copy(to, from, bytes);
  }
  if (needs_rdma(route, pe))
    return bytes != 0 ? farside_rdma_put(to, from, bytes, pe, until) : (void)0;
  put_through(space_of(route, to, pe), to, from, bytes, until);
}

void farside_get(void* to, const void* from, size_t bytes, int pe, enum Until until) {
  const struct Route route = load_route();
  if (is_local(route, pe)) {
    if (bytes <= LONGEST_BY_CORE) return local_copy(to, from, bytes);
    if (until != UNTIL_RETURN && !begin_loopback()) until = UNTIL_RETURN;
  }
  if (needs_rdma(route, pe))
    return bytes != 0 ? farside_rdma_get(to, from, bytes, pe, until) : (void)0;
  get_through(space_of(route, from, pe), to, from, bytes, until);
}

#define DEFINE_SINGLE(width)                                                           \
  void farside_put##width(void* to, const void* from, int pe, enum Until until) {      \
    if (!suits_elements(width)) return farside_put(to, from, width, pe, until);        \
    store(to, read_value(from, width), pe, width);                                     \
  }                                                                                    \
  void farside_get##width(void* to, const void* from, int pe) {                        \
    if (!suits_elements(width)) return farside_get(to, from, width, pe, UNTIL_RETURN); \
    write_value(to, load(from, pe, width), width);                                     \
  }
EACH_WIDTH(DEFINE_SINGLE)

static bool is_contiguous(const struct Strided* elements) {
  return elements->count == 1 || (elements->to_step == (ptrdiff_t)elements->width &&
                                  elements->from_step == (ptrdiff_t)elements->width);
}

void farside_put_strided(const struct Strided* elements, int pe) {
  if (is_contiguous(elements)) {
    return farside_put(elements->to, elements->from, elements->count * elements->width, pe,
                       UNTIL_RETURN);
  }
  const struct Route route = load_route();
  if (is_local(route, pe)) return farside_copy_strided(elements);
  if (needs_rdma(route, pe)) return farside_rdma_put_strided(elements, pe);
  select_space(space_of(route, elements->to, pe));
  EACH_RUN(store_run, *elements);
}

void farside_get_strided(const struct Strided* elements, int pe, enum Until until) {
  if (is_contiguous(elements)) {
    return farside_get(elements->to, elements->from, elements->count * elements->width, pe, until);
  }
  const struct Route route = load_route();
  if (is_local(route, pe)) return farside_copy_strided(elements);
  if (needs_rdma(route, pe)) return farside_rdma_get_strided(elements, pe, until);
  // A bulk load for each element keeps more in flight than there are registers to load into.
  struct Strided left = *elements;
  const uint64_t space = space_of(route, left.from, pe);
  for (; left.count > 0; --left.count, left.to += left.to_step, left.from += left.from_step) {
    xbgas_bulk_load(left.to, space, left.from, left.width);
  }
  if (until == UNTIL_RETURN) xbgas_fence();
}

// An xBGAS put waits only for its own NIC to read the source, so it never defers that.
void farside_sent(void) {
  if (on_rdma()) farside_rdma_sent();
}

void farside_quiet(void) {
  if (in_loopback()) end_loopback();
  if (on_rdma()) return farside_rdma_quiet();
  xbgas_fence();
}

// Both transports keep the operations on one PE in order, and the cores keep their stores in order.
// That leaves a later store to overtake what is still turning around in the NIC.
void farside_fence(void) {
  if (in_loopback()) farside_quiet();
}

// The machine has no noise, so nodes that retry a swap against each other could stay in step for
// ever. One call in 64 pauses for up to 255 turns, which is a few cycles on average.
static void fall_out_of_step(void) {
  static struct OWN_LINES {
    uint64_t bits;
  } random;
  random.bits = random.bits * 6364136223846793005 + 2 * farside_machine.pe + 1;
  if (random.bits >> 58 != 0) return;
  for (unsigned turns = random.bits >> 50; turns > 0; --turns) __asm__ volatile("");
}

// A core, and so xBGAS, returns an old value only in a register, so it has to wait for it.
void farside_fetch_later(void* old, void* word, uint64_t operand, int pe, size_t width,
                         enum Atomic atomic, uint64_t expected) {
  const struct Route route = load_route();
  if (needs_rdma(route, pe) && !is_local(route, pe))
    return farside_rdma_fetch_later(old, word, operand, pe, width, atomic, expected);
  fall_out_of_step();
  write_value(old, fetch(word, operand, pe, width, atomic, expected), width);
}

void farside_no_such_pe(int pe) {
  farside_misuse("there is no PE %d; the PEs are 0 to %d", pe, farside_machine.pes - 1);
}
