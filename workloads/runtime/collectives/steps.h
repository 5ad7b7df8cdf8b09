// The steps that the algorithms are made of. A signal sent UP is awaited from DOWN.
#pragma once

#include "../remote.h"
#include "../wait.h"
#include "group.h"

enum Direction { DOWN, UP };

// For a rank that is less than one turn out of range.
static inline int around(const struct Group* group, int rank) {
  return rank < 0 ? rank + group->size : rank >= group->size ? rank - group->size : rank;
}

static inline int neighbour(const struct Group* group, enum Direction direction, int level) {
  return pe_of(group, around(group, group->rank + (direction == UP ? 1 << level : -(1 << level))));
}

static inline void take(int64_t* semaphore, int64_t amount) {
  WAIT_FOR_PE(semaphore, *(volatile int64_t*)semaphore >= amount);
  __atomic_fetch_sub(semaphore, amount, __ATOMIC_RELAXED);
}

static inline void give(int64_t* semaphore, int64_t amount, int pe) {
  update(semaphore, amount, pe, sizeof *semaphore, ADD);
}

static inline void notify(const struct Group* group, enum Direction direction, int level) {
  struct Semaphores* semaphores = group->semaphores;
  give(&(direction == UP ? semaphores->from_below : semaphores->from_above)[level], 1,
       neighbour(group, direction, level));
}

static inline void await(const struct Group* group, enum Direction direction, int level) {
  struct Semaphores* semaphores = group->semaphores;
  take(&(direction == UP ? semaphores->from_above : semaphores->from_below)[level], 1);
}

// Bytes `begin` to `end` of a buffer, and then a signal. farside_sent() frees the source.
static inline void deliver(const struct Group* group, enum Direction direction, int level, char* to,
                           const char* from, size_t begin, size_t end) {
  farside_put(to + begin, from + begin, end - begin, neighbour(group, direction, level),
              UNTIL_SENT);
  notify(group, direction, level);
}

// In a binomial tree, a rank's parent is at this level DOWN, and its children at lower levels UP.
// `place` is the rank counted from the root.
static inline int parent_level(const struct Group* group, int place) {
  int level = 0;
  while ((place >> level & 1) == 0 && 1 << level < group->size) ++level;
  return level;
}

// Passes every block around the ring. With a `source`, rank `place` 0 sends from it and takes none.
void farside_ring(const struct Group* group, char* data, const char* source,
                  const struct Blocks* blocks, int place);
