// Collectives over PEs at a constant stride: a team, an active set or the whole cluster.
//
// The algorithms talk to neighbours 2^level ranks up or down, around the ring. Each such neighbour
// has its own semaphore, and signals between two nodes stay in order, so collectives may follow one
// another with no barrier, and each leaves the semaphores at zero. No node writes a buffer before
// its owner has entered the collective.
#pragma once

#include "../machine.h"

enum { LEVELS = 16, MAIL_BYTES = 1024 };

// An active set keeps these in its pSync array.
struct Semaphores {
  int64_t from_below[LEVELS], from_above[LEVELS];
  int64_t arrivals, release;
  int64_t partial_sums[LEVELS];
};

struct Workspace {
  struct Semaphores semaphores;
  uint64_t barriers, rounds[LEVELS];      // Barriers entered here, and by each neighbour below.
  _Alignas(64) char mail[2][MAIL_BYTES];  // For small reductions, used in turn.
};
_Static_assert(sizeof(struct Workspace) <= EXIT_STATUS_OFFSET,
               "The world's is in the barrier page");

struct Group {
  int start, stride, size;
  int rank;  // -1 if this node is not a member.
  struct Semaphores* semaphores;
  struct Workspace* workspace;  // Null for an active set that uses its pSync.
  bool odd_mail;
};

extern struct Group farside_world;

static inline int pe_of(const struct Group* group, int rank) {
  return group->start + rank * group->stride;
}

static inline int rank_of(const struct Group* group, int pe) {
  const int offset = pe - group->start, rank = offset / group->stride;
  return rank * group->stride == offset && rank >= 0 && rank < group->size ? rank : -1;
}

// `workspace` is symmetric, and starts as zeros.
static inline struct Group group_at(struct Workspace* workspace, int start, int stride, int size) {
  struct Group group = {start, stride, size, 0, (struct Semaphores*)workspace, workspace, false};
  group.rank = rank_of(&group, farside_machine.pe);
  return group;
}

// A buffer cut into one block for each rank, counted from the root.
struct Blocks {
  size_t each, total;
  const size_t* bounds;  // If the blocks differ in size: where each begins, and then the total.
};

static inline size_t bound(const struct Blocks* blocks, size_t index) {
  return blocks->bounds != NULL ? blocks->bounds[index]
                                : smaller(index * blocks->each, blocks->total);
}

// Applies an operator to each pair of elements. `result` may be `left` or `right`.
typedef void Combine(void* result, const void* left, const void* right, size_t bytes);

struct Reduction {
  Combine* combine;
  size_t count, width;
};
enum { EVERY_RANK = -1 };

// Every `to` and `data` is symmetric. A root is a rank.

// It does not complete earlier operations.
void farside_bare_barrier(const struct Group* group);
void farside_barrier(const struct Group* group);
// The root's `to` is left alone.
void farside_broadcast(const struct Group* group, char* to, const char* from, size_t bytes,
                       int root, enum BroadcastAlgorithm algorithm);
// Each rank's block goes from the root's `from` to the same place in its own `to`.
void farside_scatter(const struct Group* group, char* to, const char* from,
                     const struct Blocks* blocks, int root);
// Each rank starts with its own block in place. The root, or every rank, ends with them all.
void farside_gather(const struct Group* group, char* data, const struct Blocks* blocks, int root);
void farside_gather_all(const struct Group* group, char* data, const struct Blocks* blocks,
                        enum CollectAlgorithm algorithm);
// Concatenates what the ranks give, when each knows only its own size.
void farside_collect(const struct Group* group, char* to, const char* from, size_t bytes);
// Strides and `count` are in elements, and `count` is for each rank.
void farside_alltoall(const struct Group* group, char* to, const char* from, ptrdiff_t to_stride,
                      ptrdiff_t from_stride, size_t count, size_t width);
// In place. After a reduction to one root, `data` is in use until the next barrier.
void farside_reduce(struct Group* group, char* data, const struct Reduction* reduction, int root,
                    enum ReduceAlgorithm algorithm);
// Within this node, to symmetric memory.
void farside_copy(void* to, const void* from, size_t bytes);
