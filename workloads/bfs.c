// Breadth-first search of a random directed graph, a level at a time.
//
//   bfs [VERTICES [DEGREE]]
//
// Each node owns VERTICES vertices, and each vertex has DEGREE edges to uniformly random others.
// A node claims a vertex with a compare-and-swap, and appends it to its owner's queue.
// The search tree is then checked by the rules of Graph500.
#include "shmem_workload.h"

static uint64_t me, nodes, vertices, degree;
static uint64_t* edges;
// These are symmetric. A visit is 0, or the vertex's level plus one above its parent's number.
static uint64_t *visits, *queue;
static uint64_t queue_end;

enum { LEVEL_SHIFT = 40 };

static uint64_t visit_of(uint64_t level, uint64_t parent) {
  return (level + 1) << LEVEL_SHIFT | parent;
}
static uint64_t depth_of(uint64_t visit) { return visit >> LEVEL_SHIFT; }
static int owner_of(uint64_t vertex) { return (int)(vertex / vertices); }
static uint64_t edge_from(uint64_t vertex, uint64_t i) {
  return hash(vertex, i) % (nodes * vertices);
}
static uint64_t fetch_visit(uint64_t vertex) {
  return shmem_uint64_atomic_fetch(&visits[vertex % vertices], owner_of(vertex));
}

static void claim(uint64_t vertex, uint64_t visit) {
  const int owner = owner_of(vertex);
  const uint64_t local = vertex % vertices;
  if (shmem_uint64_atomic_compare_swap(&visits[local], 0, visit, owner) != 0) return;
  shmem_uint64_p(&queue[shmem_uint64_atomic_fetch_inc(&queue_end, owner)], local, owner);
}

// Returns how many vertices it reached.
static uint64_t search(void) {
  if (me == 0) claim(0, visit_of(0, 0));
  uint64_t next = 0, reached = 0;
  for (uint64_t level = 1;; ++level) {
    shmem_barrier_all();
    const uint64_t end = queue_end;
    const uint64_t frontier = sum_over_nodes(end - next);  // So all have read their queue's end.
    if (frontier == 0) return reached;
    reached += frontier;
    for (; next < end; ++next) {
      const uint64_t visit = visit_of(level, me * vertices + queue[next]);
      for (uint64_t i = 0; i < degree; ++i) claim(edges[queue[next] * degree + i], visit);
    }
  }
}

// A vertex hangs by a real edge from one a level up, and none of its edges skips a level.
static uint64_t count_errors(void) {
  uint64_t errors = me == 0 && visits[0] != visit_of(0, 0), visited = 0;
  for (uint64_t local = 0; local < vertices; ++local) {
    const uint64_t vertex = me * vertices + local, depth = depth_of(visits[local]);
    if (depth == 0) continue;
    ++visited;
    const uint64_t parent = visits[local] - (depth << LEVEL_SHIFT);
    bool has_edge = false;
    for (uint64_t i = 0; i < degree; ++i) {
      has_edge = has_edge || edge_from(parent, i) == vertex;
      const uint64_t other = depth_of(fetch_visit(edges[local * degree + i]));
      errors += other == 0 || other > depth + 1;
    }
    if (vertex != 0)
      errors += !has_edge || depth == 1 || depth_of(fetch_visit(parent)) != depth - 1;
  }
  return errors + (visited != queue_end);
}

int main(int argc, char** argv) {
  vertices = size_argument(argc, argv, 1, "VERTICES", 16, 1, 5e7);
  degree = size_argument(argc, argv, 2, "DEGREE", 4, 1, 1e6);
  shmem_init();
  me = shmem_my_pe();
  nodes = shmem_n_pes();
  visits = shared_array(vertices, sizeof *visits);
  queue = shared_array(vertices, sizeof *queue);
  edges = private_array(vertices * degree, sizeof *edges);
  for (uint64_t i = 0; i < vertices * degree; ++i) {
    edges[i] = edge_from(me * vertices + i / degree, i % degree);
  }

  const uint64_t began = region_begin("search");
  const uint64_t reached = search();
  const uint64_t nanoseconds = region_end("search", began);
  return conclude(count_errors(), reached * degree, "edges traversed", nanoseconds);
}
