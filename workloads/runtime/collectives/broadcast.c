// From one rank to the others.
#include "steps.h"

// With `whole`, each child gets all of the buffer, and otherwise only its subtree's blocks.
static inline void down_tree(const struct Group* group, char* to, const char* from,
                             const struct Blocks* blocks, int root, bool whole) {
  const int place = around(group, group->rank - root);
  int level = parent_level(group, place);
  if (place != 0) {
    notify(group, DOWN, level);
    await(group, DOWN, level);
    from = to;
  }
  while (--level >= 0) {
    const int child = place + (1 << level);
    if (child >= group->size) continue;
    const size_t end = smaller(child + (1 << level), group->size);
    await(group, UP, level);
    deliver(group, UP, level, to, from, whole ? 0 : bound(blocks, child),
            whole ? blocks->total : bound(blocks, end));
  }
  farside_sent();
}

void farside_scatter(const struct Group* group, char* to, const char* from,
                     const struct Blocks* blocks, int root) {
  down_tree(group, to, from, blocks, root, false);
}

// Van de Geijn's algorithm, in which no link carries the whole buffer more than twice.
static void by_scatter_and_ring(const struct Group* group, char* to, const char* from, size_t bytes,
                                int root) {
  const size_t words = (bytes + 7) / 8;
  const struct Blocks blocks = {(words + group->size - 1) / group->size * 8, bytes, NULL};
  farside_scatter(group, to, from, &blocks, root);
  farside_ring(group, to, from, &blocks, around(group, group->rank - root));
}

static void by_root_alone(const struct Group* group, char* to, const char* from, size_t bytes,
                          int root) {
  farside_bare_barrier(group);
  for (int step = 1; group->rank == root && step < group->size; ++step) {
    farside_put(to, from, bytes, pe_of(group, around(group, root + step)), UNTIL_QUIET);
  }
  farside_barrier(group);
}

void farside_broadcast(const struct Group* group, char* to, const char* from, size_t bytes,
                       int root, enum BroadcastAlgorithm algorithm) {
  if (root < 0 || root >= group->size) {
    farside_misuse("the root of a broadcast is %d, but there are %d PEs in it", root, group->size);
  }
  if (bytes == 0) return;
  if (algorithm == BROADCAST_AUTO) {
    // The ring takes a step for each rank, which pays only if a block keeps a link busy that long.
    const bool large = group->size >= 8 && bytes >= (size_t)1024 * group->size;
    algorithm = large ? BROADCAST_SCATTER_RING : BROADCAST_TREE;
  }
  if (algorithm == BROADCAST_SCATTER_RING) return by_scatter_and_ring(group, to, from, bytes, root);
  if (algorithm == BROADCAST_LINEAR) return by_root_alone(group, to, from, bytes, root);
  down_tree(group, to, from, &(struct Blocks){.total = bytes}, root, true);
}
