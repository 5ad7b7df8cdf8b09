// Collectives on teams, and the deprecated ones on active sets.
#include "../collectives/operators.h"
#include "face.h"

_Static_assert(sizeof(struct Semaphores) <= SHMEM_SYNC_SIZE * sizeof(long), "pSync holds them");

#define SHARED static __attribute__((noinline))

// Each of these takes the group of a team, and fails for SHMEM_TEAM_INVALID.
static struct Group* group_of(shmem_team_t team) { return team == NULL ? NULL : team->group; }

// An active set's root keeps its `to`.
static void broadcast_to_others(struct Group* group, void* to, const void* from, size_t bytes,
                                int root) {
  farside_broadcast(group, to, from, bytes, root, farside_machine.settings.broadcast);
}

SHARED int broadcast(struct Group* group, void* to, const void* from, size_t bytes, int root) {
  if (group == NULL) return -1;
  broadcast_to_others(group, to, from, bytes, root);
  if (group->rank == root) farside_copy(to, from, bytes);
  return 0;
}

SHARED int collect(struct Group* group, void* to, const void* from, size_t bytes) {
  if (group == NULL) return -1;
  farside_collect(group, to, from, bytes);
  return 0;
}

SHARED int fcollect(struct Group* group, void* to, const void* from, size_t bytes) {
  if (group == NULL) return -1;
  farside_copy(to + group->rank * bytes, from, bytes);
  farside_gather_all(group, to, &(struct Blocks){bytes, group->size * bytes, NULL},
                     farside_machine.settings.collect);
  return 0;
}

SHARED int alltoall(struct Group* group, void* to, const void* from, ptrdiff_t to_stride,
                    ptrdiff_t from_stride, size_t count, size_t width) {
  if (group == NULL) return -1;
  farside_alltoall(group, to, from, to_stride, from_stride, count, width);
  return 0;
}

SHARED int reduce(struct Group* group, void* to, const void* from, size_t count, size_t width,
                  Combine* combine) {
  if (group == NULL) return -1;
  farside_copy(to, from, count * width);
  farside_reduce(group, to, &(struct Reduction){combine, count, width}, EVERY_RANK,
                 farside_machine.settings.reduce);
  return 0;
}

// The world's workspace allows quicker algorithms than a pSync does. An active set of every PE may
// use it, unless threads could be in two such collectives at once.
static bool may_use_world(void) {
  static enum { UNKNOWN, YES, NO } answer;
  if (farside_machine.threaded) return false;
  if (answer == UNKNOWN)
    answer = (uint8_t)load(&farside_machine.any_threaded, 0, sizeof(bool)) ? NO : YES;
  return answer == YES;
}

SHARED struct Group* active_set(struct Group* group, int start, int log_stride, int size,
                                long* sync) {
  if (start == 0 && log_stride == 0 && size == farside_machine.pes && may_use_world())
    return &farside_world;
  const bool fits = is_pe(start) && size >= 1 && log_stride >= 0 && log_stride < 31 &&
                    start + ((size - 1L) << log_stride) < farside_machine.pes;
  if (fits) *group = group_at(NULL, start, 1 << log_stride, size);
  if (!fits || group->rank < 0) {
    farside_misuse("the active set of %d PEs from %d at stride 2^%d %s", size, start, log_stride,
                   fits ? "leaves out this PE" : "does not fit the cluster");
  }
  group->semaphores = (struct Semaphores*)sync;
  return group;
}
#define SET_PARAMETERS int start, int log_stride, int size, long *sync
#define SET active_set(&(struct Group){0}, start, log_stride, size, sync)

SHARED void reduce_set(void* to, const void* from, int count, size_t width, Combine* combine,
                       SET_PARAMETERS) {
  if (count < 0) farside_misuse("a reduction was given %d elements", count);
  reduce(SET, to, from, count, width, combine);
}

ROUTINE(void, barrier_all, void) { farside_barrier(&farside_world); }
ROUTINE(void, sync_all, void) { farside_bare_barrier(&farside_world); }
ROUTINE(void, barrier, SET_PARAMETERS) { farside_barrier(SET); }
ROUTINE(void, sync, SET_PARAMETERS) { farside_bare_barrier(SET); }
ROUTINE(int, team_sync, shmem_team_t team) {
  if (team == SHMEM_TEAM_INVALID) return -1;
  farside_bare_barrier(team->group);
  return 0;
}

#define MOVES(prefix, suffix, T, width)                                                           \
  ROUTINE(int, prefix##broadcast##suffix, shmem_team_t team, T* to, const T* from, size_t count,  \
          int root) {                                                                             \
    return broadcast(group_of(team), to, from, count * (width), root);                            \
  }                                                                                               \
  ROUTINE(int, prefix##collect##suffix, shmem_team_t team, T* to, const T* from, size_t count) {  \
    return collect(group_of(team), to, from, count * (width));                                    \
  }                                                                                               \
  ROUTINE(int, prefix##fcollect##suffix, shmem_team_t team, T* to, const T* from, size_t count) { \
    return fcollect(group_of(team), to, from, count * (width));                                   \
  }                                                                                               \
  ROUTINE(int, prefix##alltoall##suffix, shmem_team_t team, T* to, const T* from, size_t count) { \
    return alltoall(group_of(team), to, from, 1, 1, count, width);                                \
  }                                                                                               \
  ROUTINE(int, prefix##alltoalls##suffix, shmem_team_t team, T* to, const T* from,                \
          ptrdiff_t to_stride, ptrdiff_t from_stride, size_t count) {                             \
    return alltoall(group_of(team), to, from, to_stride, from_stride, count, width);              \
  }
#define TYPED_MOVES(name, T, unused) MOVES(name##_, , T, sizeof(T))
SHMEM_RMA_TYPES_(TYPED_MOVES, )
MOVES(, mem, void, 1)

#define SET_MOVES(bits)                                                                     \
  ROUTINE(void, broadcast##bits, void* to, const void* from, size_t count, int root,        \
          SET_PARAMETERS) {                                                                 \
    broadcast_to_others(SET, to, from, count * (bits / 8), root);                           \
  }                                                                                         \
  ROUTINE(void, collect##bits, void* to, const void* from, size_t count, SET_PARAMETERS) {  \
    collect(SET, to, from, count * (bits / 8));                                             \
  }                                                                                         \
  ROUTINE(void, fcollect##bits, void* to, const void* from, size_t count, SET_PARAMETERS) { \
    fcollect(SET, to, from, count * (bits / 8));                                            \
  }                                                                                         \
  ROUTINE(void, alltoall##bits, void* to, const void* from, size_t count, SET_PARAMETERS) { \
    alltoall(SET, to, from, 1, 1, count, bits / 8);                                         \
  }                                                                                         \
  ROUTINE(void, alltoalls##bits, void* to, const void* from, ptrdiff_t to_stride,           \
          ptrdiff_t from_stride, size_t count, SET_PARAMETERS) {                            \
    alltoall(SET, to, from, to_stride, from_stride, count, bits / 8);                       \
  }
SET_MOVES(32)
SET_MOVES(64)

#define REDUCTION(name, T, op)                                                                 \
  ROUTINE(int, name##op##_reduce, shmem_team_t team, T* to, const T* from, size_t count) {     \
    return reduce(group_of(team), to, from, count, sizeof(T), COMBINER(op, T));                \
  }                                                                                            \
  ROUTINE(void, name##op##_to_all, T* to, const T* from, int count, int start, int log_stride, \
          int size, T* work, long* sync) {                                                     \
    (void)work;                                                                                \
    reduce_set(to, from, count, sizeof(T), COMBINER(op, T), start, log_stride, size, sync);    \
  }
SHMEM_INTEGER_TYPES_(REDUCTION, _and)
SHMEM_INTEGER_TYPES_(REDUCTION, _or)
SHMEM_INTEGER_TYPES_(REDUCTION, _xor)
SHMEM_RMA_TYPES_(REDUCTION, _min)
SHMEM_RMA_TYPES_(REDUCTION, _max)
SHMEM_ARITHMETIC_TYPES_(REDUCTION, _sum)
SHMEM_ARITHMETIC_TYPES_(REDUCTION, _prod)
