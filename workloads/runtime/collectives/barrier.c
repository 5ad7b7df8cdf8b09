#include "steps.h"

// Counts that only rise need plain stores alone, but an active set must leave its words at zero.
static void by_dissemination_of_counts(const struct Group* group) {
  struct Workspace* workspace = group->workspace;
  const uint64_t count = ++workspace->barriers;
  for (int level = 0; 1 << level < group->size; ++level) {
    uint64_t* round = &workspace->rounds[level];
    store(round, count, neighbour(group, UP, level), sizeof count);
    WAIT_FOR_PE(round, *round >= count);
  }
}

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

void farside_bare_barrier(const struct Group* group) {
  // An exit handler goes on alone, for it may well call shmem_free() or shmem_finalize().
  if (group->size == 1 || is_exiting()) return;
  switch (farside_machine.settings.barrier) {
    case BARRIER_TREE:
      return by_tree(group);
    case BARRIER_LINEAR:
      return by_counting(group);
    default:
      return group->workspace != NULL ? by_dissemination_of_counts(group) : by_dissemination(group);
  }
}

void farside_barrier(const struct Group* group) {
  farside_quiet();  // No signal may overtake this node's earlier stores to a third node.
  farside_bare_barrier(group);
}
