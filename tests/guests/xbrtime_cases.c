// xbrtime, as the public programs use it. Every PE checks its own results. It is also valid C++.
#include <assert.h>
#include <xbrtime.h>

enum { MOST = 700, PES = 8 };
static int me, pes, right, left;

static void transfers(void) {
  long double* wide = (long double*)xbrtime_malloc(6 * sizeof *wide);
  long double own[6] = {me + 0.1L, -1, me + 0.2L, -1, me + 0.3L, -1}, back[6] = {0};
  xbrtime_barrier();
  xbrtime_longdouble_put(wide, own, 3, 2, right);
  xbrtime_longdouble_get_nb(back, wide, 3, 2, right);
  xbrtime_barrier();
  assert(wide[4] == left + 0.3L && wide[3] == 0 && back[2] == me + 0.2L && back[1] == 0);
  xbrtime_longdouble_get(back, wide + 4, 1, 0, right);
  xbrtime_longdouble_get(back, wide, 0, 1, right);
  assert(back[0] == me + 0.3L);
  xbrtime_barrier();
  xbrtime_free(wide);
}

static void atomics(void) {
  static int low, word;
  static unsigned high;
  xbrtime_int_atomic_min(&low, -me, 0);
  xbrtime_uint_atomic_max(&high, 0x80000000u * (me == pes - 1) + me, 0);
  assert(xbrtime_int_atomic_compare_swap(&word, 1, 5, right) == 0);
  assert(xbrtime_int_atomic_compare_swap(&word, 0, me + 10, right) == 0);
  xbrtime_barrier();
  assert(word == left + 10 && (me != 0 || (low == 1 - pes && high == 0x80000000u + pes - 1)));
  xbrtime_barrier();
  if (me == 0) assert(xbrtime_int_atomic_compare_swap(&word, 10, right) == 10);
  xbrtime_barrier();
  assert(me != 1 % pes || word == pes + 9);
}

static void rooted(size_t n, int root) {
  int from[2 * MOST], to[2 * MOST];
  for (size_t i = 0; i < 2 * n; ++i) from[i] = me * 10000 + i;
  void (*const broadcasts[])(int*, const int*, size_t, int, int) = {
      xbrtime_int_broadcast_tree, xbrtime_int_broadcast_van_de_geijn};
  void (*const reductions[])(int*, const int*, size_t, int, int) = {
      xbrtime_int_reduce_sum_tree, xbrtime_int_reduce_sum_rabenseifner};
  void (*const to_all[])(int*, const int*, size_t, int) = {
      xbrtime_int_reduce_all_max_recursive_doubling, xbrtime_int_reduce_all_max_rabenseifner};
  for (int way = 0; way < 2; ++way) {
    for (size_t i = 0; i < 2 * n; ++i) to[i] = -1;
    reductions[way](to, from, n, 2, root);
    for (int i = 0; i < (int)n * 2; ++i) {
      assert(to[i] == (me == root && i % 2 == 0 ? pes * ((pes - 1) * 5000 + i) : -1));
    }
    broadcasts[way](to, from, n, 2, root);
    for (int i = 0; i < (int)n * 2; ++i) assert(to[i] == (i % 2 == 0 ? root * 10000 + i : -1));
    to_all[way](to, from, n, 1);
    for (int i = 0; i < (int)n; ++i) assert(to[i] == (pes - 1) * 10000 + i);
  }
}

// PE p has p % 3 elements, and the parts lie in reverse order with gaps.
static void parts(int root) {
  int counts[PES], places[PES], total = 0;
  short all[4 * PES], own[2], again[4 * PES];
  for (int pe = 0; pe < pes; ++pe) total += counts[pe] = pe % 3, places[pe] = 4 * (pes - 1 - pe);
  for (int i = 0; i < 4 * PES; ++i) all[i] = me == root ? i : -1;
  xbrtime_short_scatter(own, all, counts, places, total, root);
  for (int i = 0; i < counts[me]; ++i) assert(own[i] == places[me] + i);
  for (int way = 0; way < 3; ++way) {
    for (int i = 0; i < 4 * PES; ++i) again[i] = -2;
    if (way == 0) xbrtime_short_gather(again, own, counts, places, total, root);
    if (way == 1) xbrtime_short_gather_all_ring(again, own, counts, places, total);
    if (way == 2) xbrtime_short_gather_all_bruck_concat(again, own, counts, places, total);
    for (int i = 0; i < 4 * pes; ++i) {
      assert(again[i] == ((way != 0 || me == root) && i % 4 < counts[pes - 1 - i / 4] ? i : -2));
    }
  }
}

static void alltoall(void) {
  long from[4 * PES], to[6 * PES];
  for (int i = 0; i < 4 * pes; ++i) from[i] = me * 100 + i;
  xbrtime_long_alltoall(to, from, 2, 3, 2);
  for (int i = 0; i < 2 * pes; ++i) assert(to[3 * i] == i / 2 * 100 + 2 * (2 * me + i % 2));
}

int main(void) {
  assert(xbrtime_mype() == -1 && xbrtime_num_pes() == -1 && xbrtime_init() == 0);
  me = xbrtime_mype();
  pes = xbrtime_num_pes();
  right = (me + 1) % pes;
  left = (me + pes - 1) % pes;
  assert(xbrtime_malloc(0) == NULL && xbrtime_malloc(100000000000000000) == NULL);
  struct __kernel_timespec began, ended;
  rev_clock_gettime(0, &began);

  // Programs for the Spike simulator mark what they measure like this.
  *(volatile unsigned long long*)0xC000000000000000 = 1;
  transfers();
  *(volatile unsigned long long*)0xC000000000000000 = 0;
  atomics();
  rooted(3, pes - 1);
  rooted(MOST, pes / 2);
  parts(pes / 2);
  alltoall();

  rev_clock_gettime(0, &ended);
  assert(ended.tv_sec > began.tv_sec || ended.tv_nsec > began.tv_nsec);
  xbrtime_close();
  assert(xbrtime_mype() == -1);
  puts("passed");
}
