// From every rank: to one, to all, and a different part to each.
#include "steps.h"

void farside_copy(void* to, const void* from, size_t bytes) {
  if (to == from) return;
  farside_put(to, from, bytes, farside_machine.pe, UNTIL_QUIET);
  farside_fence();
}

void farside_gather(const struct Group* group, char* data, const struct Blocks* blocks, int root) {
  const int place = around(group, group->rank - root), top = parent_level(group, place);
  int children = 0;
  for (; children < top && place + (1 << children) < group->size; ++children) {
    notify(group, UP, children);
  }
  for (int level = 0; level < children; ++level) await(group, UP, level);
  if (place == 0) return;
  await(group, DOWN, top);
  deliver(group, DOWN, top, data, data, bound(blocks, place),
          bound(blocks, smaller(place + (1 << top), group->size)));
  farside_sent();
}

void farside_ring(const struct Group* group, char* data, const char* source,
                  const struct Blocks* blocks, int place) {
  if (group->size == 1) return;
  const bool receives = source == NULL || place != 0;
  const bool sends = source == NULL || place != group->size - 1;
  if (receives) notify(group, DOWN, 0);
  if (sends) await(group, UP, 0);
  for (int step = 0; step < group->size - 1; ++step) {
    const int block = around(group, place - step);
    if (sends) {
      deliver(group, UP, 0, data, receives ? data : source, bound(blocks, block),
              bound(blocks, block + 1));
    }
    if (receives) await(group, DOWN, 0);
  }
  farside_sent();
}

// Each round doubles the run of blocks that a rank holds, from its own upward and around the end.
static void by_bruck(const struct Group* group, char* data, const struct Blocks* blocks) {
  const int size = group->size, rank = group->rank;
  for (int level = 0; 1 << level < size; ++level) notify(group, UP, level);
  for (int level = 0; 1 << level < size; ++level) await(group, DOWN, level);
  for (int level = 0; 1 << level < size; ++level) {
    const int end = rank + (int)smaller(1 << level, size - (1 << level));
    if (end > size) {
      farside_put(data, data, bound(blocks, end - size), neighbour(group, DOWN, level), UNTIL_SENT);
    }
    deliver(group, DOWN, level, data, data, bound(blocks, rank), bound(blocks, smaller(end, size)));
    await(group, UP, level);
  }
  farside_sent();
}

// Every rank must have entered. Ranks start with different targets, so that none is swamped.
static void put_to_others(const struct Group* group, char* to, const char* from, size_t bytes) {
  for (int step = 1; step < group->size; ++step) {
    farside_put(to, from, bytes, pe_of(group, around(group, group->rank + step)), UNTIL_QUIET);
  }
  farside_barrier(group);
}

void farside_gather_all(const struct Group* group, char* data, const struct Blocks* blocks,
                        enum CollectAlgorithm algorithm) {
  if (algorithm == COLLECT_AUTO) {
    algorithm = blocks->total >= (size_t)1024 * group->size ? COLLECT_RING : COLLECT_BRUCK;
  }
  if (algorithm == COLLECT_RING) return farside_ring(group, data, NULL, blocks, group->rank);
  if (algorithm == COLLECT_BRUCK) return by_bruck(group, data, blocks);
  const size_t begin = bound(blocks, group->rank);
  farside_bare_barrier(group);
  put_to_others(group, data + begin, data + begin, bound(blocks, group->rank + 1) - begin);
}

// A prefix sum. Each partial sum travels plus one, so that zero still means "not yet". Sums that
// wrap around the ring are ignored, but make this a dissemination barrier too.
static size_t sum_below(const struct Group* group, size_t own) {
  size_t sum = own;
  for (int level = 0; 1 << level < group->size; ++level) {
    int64_t* word = &group->semaphores->partial_sums[level];
    give(word, sum + 1, neighbour(group, UP, level));
    take(word, 1);
    const size_t below = __atomic_exchange_n(word, 0, __ATOMIC_RELAXED);
    if (group->rank >= 1 << level) sum += below;
  }
  return sum - own;
}

void farside_collect(const struct Group* group, char* to, const char* from, size_t bytes) {
  to += sum_below(group, bytes);
  farside_copy(to, from, bytes);
  put_to_others(group, to, from, bytes);
}

void farside_alltoall(const struct Group* group, char* to, const char* from, ptrdiff_t to_stride,
                      ptrdiff_t from_stride, size_t count, size_t width) {
  const ptrdiff_t to_step = to_stride * width, from_step = from_stride * width;
  to += group->rank * count * to_step;
  farside_bare_barrier(group);
  for (int step = 1; step <= group->size; ++step) {
    const int rank = around(group, group->rank + step);
    const char* part = from + rank * count * from_step;
    if (to_stride == 1 && from_stride == 1) {
      farside_put(to, part, count * width, pe_of(group, rank), UNTIL_QUIET);
    } else {
      farside_put_strided(&(struct Strided){to, part, to_step, from_step, count, width},
                          pe_of(group, rank));
    }
  }
  farside_barrier(group);
}
