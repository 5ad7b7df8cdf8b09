// xbrtime's collectives accept private buffers, so each stages its data in the symmetric heap.
#include <xbrtime.h>

#include "../collectives/operators.h"
#include "../collectives/steps.h"
#include "../heap.h"

#define SHARED static __attribute__((noinline))

static char* begin(size_t bytes, int root) {
  if (!is_pe(root)) farside_no_such_pe(root);
  char* stage = farside_allocate_scratch(bytes + 1);
  if (stage == NULL)
    farside_misuse("no room to stage a collective of %zu bytes; raise xbgas.heap", bytes);
  return stage;
}

// Programs rely on a collective being a barrier too.
static void end(char* stage) {
  farside_barrier(&farside_world);
  farside_release(stage);
}

// Programs pass a stride of 0 for contiguous data.
SHARED void copy(char* to, int to_stride, const char* from, int from_stride, size_t count,
                 size_t width) {
  const ptrdiff_t to_step = (to_stride ?: 1) * width, from_step = (from_stride ?: 1) * width;
  if (to_step == (ptrdiff_t)width && from_step == to_step) {
    memcpy(to, from, count * width);
    return;
  }
  farside_copy_strided(&(struct Strided){to, from, to_step, from_step, count, width});
}

SHARED void broadcast(void* to, const void* from, size_t count, int stride, int root, size_t width,
                      enum BroadcastAlgorithm algorithm) {
  char* stage = begin(count * width, root);
  if (farside_machine.pe == root) copy(stage, 1, from, stride, count, width);
  farside_broadcast(&farside_world, stage, stage, count * width, root,
                    algorithm ?: farside_machine.settings.broadcast);
  copy(to, stride, stage, 1, count, width);
  end(stage);
}

SHARED void reduce_at(void* to, const void* from, size_t count, int stride, int root, size_t width,
                      Combine* combine, enum ReduceAlgorithm algorithm) {
  char* stage = begin(count * width, 0);
  copy(stage, 1, from, stride, count, width);
  farside_reduce(&farside_world, stage, &(struct Reduction){combine, count, width}, root,
                 algorithm ?: farside_machine.settings.reduce);
  if (root == EVERY_RANK || root == farside_machine.pe) copy(to, stride, stage, 1, count, width);
  end(stage);
}

SHARED void reduce(void* to, const void* from, size_t count, int stride, int root, size_t width,
                   Combine* combine, enum ReduceAlgorithm algorithm) {
  if (!is_pe(root)) farside_no_such_pe(root);
  reduce_at(to, from, count, stride, root, width, combine, algorithm);
}

// The PEs' parts, staged one after another from the root's.
struct Parts {
  char* stage;
  size_t* bounds;
  struct Blocks blocks;
  int root;
};

static struct Parts lay_out(const int* counts, int root, size_t width) {
  const int pes = farside_machine.pes;
  if (!is_pe(root)) farside_no_such_pe(root);
  size_t* bounds = farside_private((pes + 1) * sizeof *bounds);
  bounds[0] = 0;
  for (int place = 0; place < pes; ++place) {
    const int count = counts[around(&farside_world, root + place)];
    if (count < 0) farside_misuse("a collective was given a count of %d", count);
    bounds[place + 1] = bounds[place] + count * width;
  }
  return (struct Parts){begin(bounds[pes], root), bounds, {0, bounds[pes], bounds}, root};
}

static char* part_of(const struct Parts* parts, int pe) {
  return parts->stage + parts->bounds[around(&farside_world, pe - parts->root)];
}

SHARED void scatter(void* to, const void* from, const int* counts, const int* displacements,
                    int root, size_t width) {
  const int me = farside_machine.pe;
  const struct Parts parts = lay_out(counts, root, width);
  for (int pe = 0; me == root && pe < farside_machine.pes; ++pe) {
    memcpy(part_of(&parts, pe), from + displacements[pe] * width, counts[pe] * width);
  }
  farside_scatter(&farside_world, parts.stage, parts.stage, &parts.blocks, root);
  memcpy(to, part_of(&parts, me), counts[me] * width);
  free(parts.bounds);
  end(parts.stage);
}

SHARED void gather(void* to, const void* from, const int* counts, const int* displacements,
                   int root, size_t width, bool to_all, enum CollectAlgorithm algorithm) {
  const int me = farside_machine.pe;
  const struct Parts parts = lay_out(counts, root, width);
  memcpy(part_of(&parts, me), from, counts[me] * width);
  if (to_all) {
    farside_gather_all(&farside_world, parts.stage, &parts.blocks,
                       algorithm ?: farside_machine.settings.collect);
  } else {
    farside_gather(&farside_world, parts.stage, &parts.blocks, root);
  }
  for (int pe = 0; (to_all || me == root) && pe < farside_machine.pes; ++pe) {
    memcpy(to + displacements[pe] * width, part_of(&parts, pe), counts[pe] * width);
  }
  free(parts.bounds);
  end(parts.stage);
}

SHARED void alltoall(void* to, const void* from, int from_stride, int to_stride, size_t count,
                     size_t width) {
  const size_t total = count * farside_machine.pes;
  char* stage = begin(total * width, 0);
  farside_alltoall(&farside_world, stage, from, 1, from_stride ?: 1, count, width);
  copy(to, to_stride, stage, 1, total, width);
  end(stage);
}

#define BROADCAST(name, T, algorithm)                                             \
  void xbrtime_##name(T* to, const T* from, size_t count, int stride, int root) { \
    broadcast(to, from, count, stride, root, sizeof(T), algorithm);               \
  }
#define PARTS(T) T *to, const T *from, const int *counts, const int *displacements, size_t
#define SCATTER(name, T)                                       \
  void xbrtime_##name(PARTS(T), int root) {                    \
    scatter(to, from, counts, displacements, root, sizeof(T)); \
  }
#define GATHER(name, T)                                                            \
  void xbrtime_##name(PARTS(T), int root) {                                        \
    gather(to, from, counts, displacements, root, sizeof(T), false, COLLECT_AUTO); \
  }
#define GATHER_ALL(name, T, algorithm)                                      \
  void xbrtime_##name(PARTS(T)) {                                           \
    gather(to, from, counts, displacements, 0, sizeof(T), true, algorithm); \
  }
#define ALLTOALL(name, T)                                                                   \
  void xbrtime_##name(T* to, const T* from, int from_stride, int to_stride, size_t count) { \
    alltoall(to, from, from_stride, to_stride, count, sizeof(T));                           \
  }
#define MOVES(name, T, unused)                                                        \
  BROADCAST(name##_broadcast, T, BROADCAST_AUTO)                                      \
  BROADCAST(name##_broadcast_tree, T, BROADCAST_TREE)                                 \
  BROADCAST(name##_broadcast_van_de_geijn, T, BROADCAST_SCATTER_RING)                 \
  SCATTER(name##_scatter, T)                                                          \
  SCATTER(name##_scatter_tree, T)                                                     \
  GATHER(name##_gather, T)                                                            \
  GATHER(name##_gather_tree, T)                                                       \
  GATHER_ALL(name##_gather_all, T, COLLECT_AUTO)                                      \
  GATHER_ALL(name##_gather_all_ring, T, COLLECT_RING)                                 \
  GATHER_ALL(name##_gather_all_bruck_concat, T, COLLECT_BRUCK)                        \
  ALLTOALL(name##_alltoall, T)                                                        \
  ALLTOALL(name##_alltoall_shift_exchange, T)                                         \
  void xbrtime_##name##_collect(T* to, const T* from, size_t count) {                 \
    farside_collect(&farside_world, (char*)to, (const char*)from, count * sizeof(T)); \
  }
SHMEM_RMA_TYPES_(MOVES, )

#define CASES_product CASES_prod
#define REDUCE(name, T, op, algorithm)                                            \
  void xbrtime_##name(T* to, const T* from, size_t count, int stride, int root) { \
    reduce(to, from, count, stride, root, sizeof(T), COMBINER(op, T), algorithm); \
  }
#define REDUCE_ALL(name, T, op, algorithm)                                                 \
  void xbrtime_##name(T* to, const T* from, size_t count, int stride) {                    \
    reduce_at(to, from, count, stride, EVERY_RANK, sizeof(T), COMBINER(op, T), algorithm); \
  }
#define REDUCTIONS(name, T, op)                                                  \
  REDUCE(name##_reduce##op, T, op, REDUCE_AUTO)                                  \
  REDUCE(name##_reduce##op##_tree, T, op, REDUCE_TREE)                           \
  REDUCE(name##_reduce##op##_rabenseifner, T, op, REDUCE_RABENSEIFNER)           \
  REDUCE_ALL(name##_reduce_all##op, T, op, REDUCE_AUTO)                          \
  REDUCE_ALL(name##_reduce_all##op##_recursive_doubling, T, op, REDUCE_DOUBLING) \
  REDUCE_ALL(name##_reduce_all##op##_rabenseifner, T, op, REDUCE_RABENSEIFNER)   \
  void xbrtime_##name##op##_reduce(T* to, const T* from, size_t count) {         \
    xbrtime_##name##_reduce_all##op(to, from, count, 1);                         \
  }
XBRTIME_EACH_REDUCTION_(REDUCTIONS)
