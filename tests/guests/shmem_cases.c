// OpenSHMEM, one case for each argument. Every PE checks its own results.
#include <complex.h>
#include <farside.h>
#include <limits.h>
#include <pshmem.h>
#include <pthread.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xbrtime.h>

#define CHECK(condition)                                                 \
  do {                                                                   \
    if (!(condition)) {                                                  \
      fprintf(stderr, "PE %d, line %d: %s\n", me, __LINE__, #condition); \
      shmem_global_exit(3);                                              \
    }                                                                    \
  } while (0)

static int me, pes, right, left;

// Makes the PEs reach the next call at different times.
static void dawdle(int round) {
  const uint64_t until = farside_cycles() + (me * 7 + round * 5) % 4 * 700;
  while (farside_cycles() < until) continue;
}

static unsigned char pattern(int pe, size_t index) {
  return pe * 37 + index * 11 + (index >> 8) + 1;
}

// The sizes lie on each side of every limit: elements, inline data, the bounce buffer and a packet.
static void transfers(void) {
  static const size_t sizes[] = {0,  1,  2,  3,  4,  7,   8,   12,  16,  24,
                                 31, 32, 33, 56, 88, 256, 257, 513, 4097};
  enum { ROOM = 4200 };
  unsigned char* inbox = shmem_malloc(ROOM);
  unsigned char own[ROOM];
  for (size_t s = 0; s < sizeof sizes / sizeof *sizes; ++s) {
    const size_t bytes = sizes[s], at = 1 + s % 8;
    memset(inbox, 0, at + bytes + 8);
    for (size_t i = 0; i < bytes; ++i) own[i] = pattern(me, i);
    shmem_barrier_all();
    shmem_putmem(inbox + at, own, bytes, right);
    memset(own, 0, bytes + 1);  // A blocking put has finished with its source.
    (s % 2 ? shmem_getmem : shmem_getmem_nbi)(own, inbox + at, bytes, right);
    if (s % 2 == 0) shmem_quiet();
    for (size_t i = 0; i < bytes; ++i) CHECK(own[i] == pattern(me, i));
    CHECK(own[bytes] == 0);
    shmem_barrier_all();
    for (size_t i = 0; i < bytes; ++i) CHECK(inbox[at + i] == pattern(left, i));
    CHECK(inbox[at - 1] == 0 && inbox[at + bytes] == 0);
  }
  shmem_free(inbox);
}

#define STRIDED(T)                                                       \
  do {                                                                   \
    enum { N = 23 };                                                     \
    static T inbox[3 * N], single;                                       \
    T own[2 * N], back[N];                                               \
    for (int i = 0; i < 2 * N; ++i) own[i] = (T)(me - i);                \
    shmem_iput(inbox, own, 3, 2, N, right);                              \
    shmem_p(&single, (T) - 5.5, right);                                  \
    shmem_barrier_all();                                                 \
    shmem_iget(back, inbox, 1, 3, N, right);                             \
    for (int i = 0; i < N; ++i) {                                        \
      CHECK(inbox[3 * i] == (T)(left - 2 * i) && inbox[3 * i + 1] == 0); \
      CHECK(back[i] == (T)(me - 2 * i));                                 \
    }                                                                    \
    CHECK(single == (T) - 5.5 && shmem_g(&single, left) == (T) - 5.5);   \
  } while (0)

static void strides(void) {
  STRIDED(signed char);
  STRIDED(short);
  STRIDED(float);
  STRIDED(long);
  STRIDED(double);
  STRIDED(long double);
}

static void atomics(void) {
  static int counter, swapped, narrow[2] = {-1, 7};
  static unsigned long bits;
  static double real = 1.5;
  int tickets[20];
  for (int i = 0; i < 20; ++i) {
    shmem_atomic_fetch_inc_nbi(&tickets[i], &counter, 0);
    int seen = shmem_atomic_fetch(&swapped, pes - 1), found;
    while ((found = shmem_atomic_compare_swap(&swapped, seen, seen - 1, pes - 1)) != seen)
      seen = found;
  }
  shmem_atomic_xor(&bits, 1UL << (63 - me), 0);
  CHECK(shmem_atomic_swap(&real, -2.25, right) == 1.5);
  CHECK(shmem_atomic_fetch_add(&narrow[0], 1, right) == -1);
  shmem_barrier_all();
  for (int i = 1; i < 20; ++i) CHECK(tickets[i] > tickets[i - 1]);
  CHECK(shmem_g(&counter, 0) == 20 * pes && shmem_g(&swapped, pes - 1) == -20 * pes);
  CHECK(shmem_g(&bits, 0) == ~(ULONG_MAX >> pes));
  CHECK(real == -2.25 && narrow[0] == 0 && narrow[1] == 7);
}

// It ends only when a PE swaps twice running, which two PEs in perfect step never do.
static void swaps_in_step(void) {
  static long words = -1;
  for (long old[2] = {-1, -1}; old[0] != me && old[1] != me; shmem_quiet()) {
    for (int pe = 0; pe < 2; ++pe) shmem_atomic_swap_nbi(&old[pe], &words, (long)me, pe);
  }
}

static void signals(void) {
  static long data[300];
  static uint64_t signal;
  static short below;
  static int flags[64];
  long own[300];
  for (int i = 0; i < 300; ++i) own[i] = me * 1000 + i;
  dawdle(0);
  shmem_put_signal(data, own, 300, &signal, 5, SHMEM_SIGNAL_ADD, right);
  CHECK(shmem_signal_wait_until(&signal, SHMEM_CMP_GT, 0) == 5 && data[299] == left * 1000 + 299);
  shmem_p(&below, (short)-3, right);
  shmem_wait_until(&below, SHMEM_CMP_LT, 0);
  CHECK(shmem_test(&signal, SHMEM_CMP_LT, UINT64_MAX));

  int seen[64] = {0};
  for (int pe = 0; pe < pes; ++pe) shmem_atomic_set(&flags[me], 1, pe);
  for (int i = 0; i < pes; ++i) ++seen[shmem_wait_until_any(flags, pes, seen, SHMEM_CMP_EQ, 1)];
  for (int pe = 0; pe < pes; ++pe) CHECK(seen[pe] == 1);
  CHECK(shmem_wait_until_any(flags, pes, seen, SHMEM_CMP_EQ, 1) == SIZE_MAX);
  CHECK(shmem_test_all(flags, pes, NULL, SHMEM_CMP_EQ, 1));
}

// Each comparison, of a word that is below, at and above the value.
static void comparisons(void) {
  static int word;
  static unsigned long wide;
  for (word = -2; word <= 0; ++word) {
    wide = (1UL << 63) + word + 1;
#define AGREES(name, operator)                                \
  CHECK(shmem_test(&word, name, -1) == (word operator - 1) && \
        shmem_test(&wide, name, 1UL << 63) == (wide operator 1UL << 63))
    AGREES(SHMEM_CMP_EQ, ==);
    AGREES(SHMEM_CMP_NE, !=);
    AGREES(SHMEM_CMP_GT, >);
    AGREES(SHMEM_CMP_GE, >=);
    AGREES(SHMEM_CMP_LT, <);
    AGREES(SHMEM_CMP_LE, <=);
  }
}

// A PE's operations on itself stay in order, and a fence orders its own stores after them, whether
// the core does them or the NIC.
static void oneself(void) {
  enum { MOST = 1024 };
  static long block[MOST], ones[MOST];
  volatile long* const first = block;
  for (int i = 0; i < MOST; ++i) ones[i] = 1;
  for (int count = 1; count <= MOST; count *= 4) {
    shmem_put_nbi(block, ones, count, me);
    CHECK(shmem_atomic_fetch_add(&block[count - 1], 2, me) == 1);
    shmem_atomic_add(block, 4, me);
    (count % 16 == 0 ? xbrtime_fence : shmem_fence)();
    *first = -1;
    shmem_quiet();
    CHECK(*first == -1 && (count == 1 || block[count - 1] == 3));
    shmem_put(block, ones, count, me);
    shmem_p(block, 5L, me);
    CHECK(shmem_atomic_compare_swap(block, 5L, 6L, me) == 5 && shmem_g(block, me) == 6);
    shmem_quiet();
    CHECK(shmem_atomic_compare_swap(block, 5L, 7L, me) == 6 && *first == 6);
  }
}

static void locks(void) {
  static long lock, total;
  for (int i = 0; i < 6; ++i) {
    dawdle(i);
    if (i % 2 == 0 || shmem_test_lock(&lock) != 0) shmem_set_lock(&lock);
    shmem_p(&total, shmem_g(&total, 0) + 1, 0);
    shmem_clear_lock(&lock);
  }
  shmem_barrier_all();
  CHECK(shmem_g(&total, 0) == 6 * pes && lock == 0);
}

// No barrier separates these calls, and they all reuse one destination.
static void collectives_of(shmem_team_t team) {
  static const size_t counts[] = {1, 5, 0, 9, 31, 1100};
  enum { MOST = 1100, PES = 13 };
  static long from[MOST * PES], to[MOST * PES];
  const int rank = shmem_team_my_pe(team), size = shmem_team_n_pes(team);
  for (int round = 0; round < 6; ++round) {
    const size_t n = counts[round];
    const int root = (round * 3 + 1) % size;
    for (size_t i = 0; i < n * size; ++i) from[i] = rank * 100000 + i;
    dawdle(round);
    shmem_broadcast(team, to, from, n, root);
    for (size_t i = 0; i < n; ++i) CHECK(to[i] == root * 100000 + (long)i);
    shmem_sum_reduce(team, to, from, n);
    for (size_t i = 0; i < n; ++i) CHECK(to[i] == size * ((size - 1) * 50000 + (long)i));
    dawdle(round + 1);
    shmem_fcollect(team, to, from, n);
    for (size_t i = 0; i < n * size; ++i) CHECK(to[i] == (long)(i / n * 100000 + i % n));
    shmem_alltoall(team, to, from, n);
    for (size_t i = 0; i < n * size; ++i) CHECK(to[i] == (long)(i / n * 100000 + rank * n + i % n));
    shmem_collect(team, to, from, rank % 2 * n);
    for (size_t i = 0; i < size / 2 * n; ++i)
      CHECK(to[i] == (long)((2 * (i / n) + 1) * 100000 + i % n));
    shmem_max_reduce(team, from, from, n);
    for (size_t i = 0; i < n; ++i) CHECK(from[i] == (size - 1) * 100000 + (long)i);
  }
}

static void collectives(void) {
  static double complex product;
  static int arrivals;
  collectives_of(SHMEM_TEAM_WORLD);
  product = I;
  shmem_prod_reduce(SHMEM_TEAM_WORLD, &product, &product, 1);
  CHECK(product == (pes % 2 ? I : 1) * (pes % 4 < 2 ? 1 : -1));
  for (int round = 1; round <= 4; ++round) {
    dawdle(round);
    shmem_atomic_inc(&arrivals, pes / 2);
    shmem_barrier_all();
    CHECK(shmem_g(&arrivals, pes / 2) >= round * pes);
  }
}

static void active_sets(void) {
  static long sync[SHMEM_SYNC_SIZE], from[2], to[2], work[2];
  from[0] = me + 1;
  to[0] = -1;
  shmem_broadcast64(to, from, 1, pes - 1, 0, 0, pes, sync);
  CHECK(to[0] == (me == pes - 1 ? -1 : pes));
  shmem_long_sum_to_all(to, from, 1, 0, 0, pes, work, sync);
  CHECK(to[0] == pes * (pes + 1) / 2);
  const int size = (pes + 1) / 2;
  if (me % 2 == 0) {
    to[0] = -1;
    shmem_broadcast64(to, from, 1, size - 1, 0, 1, size, sync);
    CHECK(to[0] == (me == 2 * (size - 1) ? -1 : 2 * size - 1));
    shmem_long_sum_to_all(to, from, 1, 0, 1, size, work, sync);
    CHECK(to[0] == size * size);
    shmem_sync(0, 1, size, sync);
  }
  shmem_barrier_all();
  for (int i = 0; i < SHMEM_SYNC_SIZE; ++i) CHECK(sync[i] == SHMEM_SYNC_VALUE);
}

static void teams(void) {
  static int inbox;
  shmem_team_t row, column, backwards, many[200];
  CHECK(shmem_team_split_2d(SHMEM_TEAM_WORLD, 3, NULL, 0, &row, NULL, 0, &column) == 0);
  CHECK(shmem_team_my_pe(row) == me % 3 && shmem_team_my_pe(column) == me / 3);
  collectives_of(column);
  shmem_sync(row);
  CHECK(shmem_team_split_strided(SHMEM_TEAM_WORLD, pes - 1, -1, pes, NULL, 0, &backwards) == 0);
  shmem_ctx_t context;
  CHECK(shmem_team_create_ctx(backwards, 0, &context) == 0);
  shmem_p(context, &inbox, me, me);
  shmem_barrier_all();
  CHECK(inbox == pes - 1 - me);
  shmem_team_destroy(row);
  shmem_team_destroy(column);
  shmem_team_destroy(backwards);

  CHECK(shmem_team_split_strided(SHMEM_TEAM_WORLD, 1, 1, pes, NULL, 0, &row) != 0);
  int made = 0;
  while (shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, pes, NULL, 0, &many[made]) == 0) ++made;
  CHECK(made == 128 && many[made] == SHMEM_TEAM_INVALID);
  dawdle(1);
  shmem_atomic_set(&inbox, -1, right);
  shmem_quiet();
  shmem_sync(many[1]);  // In the workspace that `column` used, whose barriers it must not count.
  CHECK(inbox == -1);
  while (made > 0) shmem_team_destroy(many[--made]);
}

static void heap(void) {
  CHECK(shmem_malloc(0) == NULL && shmem_malloc(SIZE_MAX) == NULL);
  CHECK(shmem_calloc(SIZE_MAX / 2, 4) == NULL && shmem_align(48, 8) == NULL);
  long *first = shmem_malloc(64), *second = shmem_align(4096, 8);
  CHECK((uintptr_t)second % 4096 == 0 && shmem_addr_accessible(second, right));
  CHECK(!shmem_addr_accessible((void*)&first, right) && !shmem_addr_accessible(second, pes));
  shmem_p(&first[7], (long)me, right);
  CHECK(shmem_realloc(first, 4096) == first && shmem_realloc(first, SIZE_MAX) == NULL);
  long* moved = shmem_realloc(first, 5000);
  CHECK(moved > second && moved[7] == left && shmem_g(&moved[7], right) == me);
  long* zeroed = shmem_calloc(8, sizeof(long));
  CHECK(zeroed == first && zeroed[7] == 0);
  shmem_free(zeroed);
  shmem_free(moved);
  shmem_free(second);
}

static long increments;
static void* increment(void* unused) {
  for (int i = 0; i < 50; ++i) {
    const long old = shmem_atomic_fetch_inc(&increments, right);
    CHECK(shmem_g(&increments, right) > old);
  }
  return unused;
}

static void threads(void) {
  pthread_t others[2];
  for (int i = 0; i < 2; ++i) pthread_create(&others[i], NULL, increment, NULL);
  increment(NULL);
  for (int i = 0; i < 2; ++i) pthread_join(others[i], NULL);
  shmem_barrier_all();
  CHECK(increments == 150);
}

// This file replaces one routine, as a profiling tool would.
static int quiets;
void shmem_quiet(void) {
  ++quiets;
  pshmem_quiet();
}

static void profiling(void) {
  const int before = quiets;
  shmem_quiet();
  shmem_barrier_all();
  CHECK(quiets == before + 1);
}

// The cases below are measured, or end the program.

static void visit(const char* region, long** objects, int count) {
  farside_region_begin(region);
  for (int i = 0; i < count; ++i) shmem_g(objects[i], right);
  farside_region_end(region);
}

static void namespaces(void) {
  long* objects[12];
  for (int i = 0; i < 12; ++i) objects[i] = shmem_malloc(8);
  visit("first", objects, 12);
  visit("again", objects, 12);
  shmem_free(objects[11]);
  objects[11] = shmem_malloc(8);
  visit("renewed", objects, 12);
}

// Objects that end at every level of the runtime's tree, on each side of the heap's first MiB.
static void object_edges(void) {
  static const size_t sizes[] = {8, 5000, 64, 3 << 20, 100, 1 << 20, 4096, 40 << 20, 70000, 8};
  enum { COUNT = sizeof sizes / sizeof *sizes };
  char* objects[COUNT];
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < COUNT; ++i) objects[i] = shmem_malloc(sizes[round ? COUNT - 1 - i : i]);
    for (int i = 0; i < COUNT; ++i) {
      const size_t size = sizes[round ? COUNT - 1 - i : i];
      farside_region_begin("first bytes");
      shmem_g(objects[i], right);
      farside_region_end("first bytes");
      farside_region_begin("other bytes");
      for (int eighth = 1; eighth <= 8; ++eighth)
        shmem_g(objects[i] + size * eighth / 8 - 1, right);
      farside_region_end("other bytes");
    }
    for (int i = 0; i < COUNT; ++i) shmem_free(objects[i]);
  }
  long* grown = shmem_realloc(shmem_malloc(8), 2 << 20);
  visit("grown", (long*[]){grown, grown + (1 << 17) + 5}, 2);
  shmem_free(grown);
}

enum { TURNS = 512 };

// Puts, gets and atomics that go round `count` objects, once the caches are warm.
static void take_turns(const char* name, long** objects, int count) {
  char region[3][32];
  for (int warm = 0; warm < 2 && me == 0; ++warm) {
    for (int kind = 0; kind < 3; ++kind) {
      sprintf(region[kind], "%s %s", warm ? name : "cold",
              (const char*[]){"put", "get", "add"}[kind]);
      farside_region_begin(region[kind]);
      for (int i = 0; kind == 0 && i < TURNS; ++i) shmem_p(objects[i & (count - 1)], 1L, right);
      for (int i = 0; kind == 1 && i < TURNS; ++i) shmem_g(objects[i & (count - 1)], right);
      for (int i = 0; kind == 2 && i < TURNS; ++i)
        shmem_atomic_inc(objects[i & (count - 1)], right);
      shmem_quiet();
      farside_region_end(region[kind]);
    }
  }
}

static void many_objects(void) {
  static long variable;
  long *objects[256], *mixed[2] = {&variable};
  for (int i = 0; i < 128; ++i) objects[i] = shmem_malloc(8);
  mixed[1] = shmem_malloc(3 << 20);
  for (int i = 128; i < 256; ++i) objects[i] = shmem_malloc(8);
  take_turns("one", objects, 1);
  take_turns("two", objects, 2);
  take_turns("many", objects, 128);
  take_turns("high", objects + 128, 128);
  take_turns("mixed", mixed, 2);
}

// PE 1 swaps and locks, while PE 0 keeps storing to the same lines and the others keep adding.
static void disturbed(void) {
  enum { LOCKS = 8 };
  static struct {
    _Alignas(64) long wide;
    int narrow, stop;
    long lock, noise;
  } lines[LOCKS];
  if (me == 1) {
    for (int warm = 0; warm < 2; ++warm) {
      farside_region_begin(warm ? "swaps" : "warming");
      for (int i = 0; i < LOCKS; ++i) {
        long old;
        CHECK(shmem_atomic_compare_swap(&lines[i].wide, 0L, 1L, 0) == 0);
        CHECK(shmem_atomic_compare_swap(&lines[i].narrow, 0, -1, 0) == 0);
        CHECK(xbrtime_int_atomic_compare_swap(&lines[i].narrow, -1, 0, 0) == -1);
        shmem_atomic_compare_swap_nbi(&old, &lines[i].wide, 1L, 0L, 0);
        shmem_quiet();
        CHECK(old == 1);
        CHECK(shmem_atomic_compare_swap(&lines[i].narrow, -warm, -warm - 1, me) == -warm);
        CHECK(shmem_test_lock(&lines[i].lock) == 0);
        shmem_clear_lock(&lines[i].lock);
        shmem_set_lock(&lines[i].lock);
        shmem_clear_lock(&lines[i].lock);
      }
      farside_region_end(warm ? "swaps" : "warming");
    }
    for (int pe = 0; pe < pes; ++pe) shmem_atomic_set(&lines[0].stop, 1, pe);
  }
  while (me != 1 && !shmem_test(&lines[0].stop, SHMEM_CMP_NE, 0)) {
    for (int i = 0; i < LOCKS; ++i) shmem_atomic_inc(&lines[i].noise, me == 0 ? 0 : i % 2);
  }
}

static void costs(void) {
  static long word, block[64];
  for (int warm = 0; warm < 2 && me == 0; ++warm) {
    farside_region_begin(warm ? "puts" : "warming");
    for (int i = 0; i < 300; ++i) shmem_p(&word, 1L, right);
    shmem_quiet();
    farside_region_end(warm ? "puts" : "warming");
    farside_region_begin(warm ? "get" : "warming");
    shmem_g(&word, right);
    farside_region_end(warm ? "get" : "warming");
    farside_region_begin(warm ? "sizes" : "warming");
    shmem_putmem(block, block, 16, right);
    shmem_putmem(block, block, 24, right);
    shmem_quiet();
    farside_region_end(warm ? "sizes" : "warming");
    farside_region_begin(warm ? "seven words" : "warming");
    shmem_get(block, block, 7, right);
    farside_region_end(warm ? "seven words" : "warming");
    farside_region_begin(warm ? "strided get" : "warming");
    shmem_iget(block, block, 1, 2, 32, right);
    farside_region_end(warm ? "strided get" : "warming");
    farside_region_begin(warm ? "own" : "warming");
    shmem_p(&word, shmem_g(&word, me), me);
    shmem_atomic_compare_swap(&word, shmem_atomic_fetch_inc(&word, me) + 1, 0L, me);
    shmem_put(block, block + 32, 32, me);
    shmem_iget(block, block + 32, 1, 2, 16, me);
    farside_region_end(warm ? "own" : "warming");
  }
}

static long some_word;
static void bad_pe(void) { shmem_p(&some_word, 1L, pes); }
static void bad_free(void) { shmem_free(&some_word); }
static void bad_root(void) { shmem_broadcast(SHMEM_TEAM_WORLD, &some_word, &some_word, 1, pes); }
static void bad_unlock(void) { shmem_clear_lock(&some_word); }
static void unregistered(void) { shmem_g((long*)malloc(1 << 20), right); }

int main(int argc, char** argv) {
#define CASE(name) \
  {                \
    #name, name    \
  }
  static const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {CASE(transfers),     CASE(strides),    CASE(atomics),      CASE(signals),
               CASE(swaps_in_step), CASE(locks),      CASE(collectives),  CASE(active_sets),
               CASE(teams),         CASE(heap),       CASE(threads),      CASE(profiling),
               CASE(comparisons),   CASE(oneself),    CASE(object_edges), CASE(many_objects),
               CASE(disturbed),     CASE(namespaces), CASE(costs),        CASE(bad_pe),
               CASE(bad_free),      CASE(bad_root),   CASE(bad_unlock),   CASE(unregistered)};
  int provided;
  shmem_init_thread(
      argc > 1 && strcmp(argv[1], "threads") == 0 ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE,
      &provided);
  me = shmem_my_pe();
  pes = shmem_n_pes();
  right = (me + 1) % pes;
  left = (me + pes - 1) % pes;
  for (int arg = 1; arg < argc; ++arg) {
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
      if (strcmp(argv[arg], cases[i].name) != 0) continue;
      cases[i].run();
      shmem_barrier_all();
      if (me == 0) printf("%s\n", argv[arg]);
    }
  }
  shmem_finalize();
}
