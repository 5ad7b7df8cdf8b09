#include "steps.h"

static void by_dissemination(const struct Group* group) {
  for (int level = 0; 1 << level < group->size; ++level) {
    notify(group, UP, level);
    await(group, DOWN, level);
  }
}

static void by_tree(const struct Group* group) {
  const int top = parent_level(group, group->rank);
  int level = 0;
  for (; level < top && group->rank + (1 << level) < group->size; ++level) await(group, UP, level);
  if (group->rank != 0) {
    notify(group, DOWN, top);
    await(group, DOWN, top);
  }
  while (level > 0) notify(group, UP, --level);
}

static void by_counting(const struct Group* group) {
  struct Semaphores* semaphores = group->semaphores;
  if (group->rank != 0) {
    give(&semaphores->arrivals, 1, group->start);
    return take(&semaphores->release, 1);
  }
  take(&semaphores->arrivals, group->size - 1);
  for (int rank = 1; rank < group->size; ++rank) give(&semaphores->release, 1, pe_of(group, rank));
}

void farside_sync(const struct Group* group) {
  switch (farside_machine.settings.barrier) {
    case BARRIER_TREE:
      return by_tree(group);
    case BARRIER_LINEAR:
      return by_counting(group);
    default:
      return by_dissemination(group);
  }
}

void farside_barrier(const struct Group* group) {
  farside_quiet();  // No signal may overtake this node's earlier stores to a third node.
  farside_sync(group);
}
