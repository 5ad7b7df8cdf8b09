// pagerank [vertices] [iterations] [edges]
//
// PageRank in 16.16 fixed point on a random graph, on the accelerator. Each vertex adds a share of
// its rank to its successors through pointers.
#include "accelerator_workload.h"

enum { ONE = 1 << 16, DAMPING = ONE * 85 / 100 };

struct vertex {
  struct vertex** successors;
  uint32_t count, rank, received;
};

struct job {
  struct vertex* graph;
  uint32_t vertices, iterations;
};

static void spread(struct job job, struct share share) {
  for (uint32_t index = share.first; index < job.vertices; index += share.step) {
    const uint32_t count = job.graph[index].count;
    if (count == 0) continue;
    struct vertex** successors = job.graph[index].successors;
    const uint32_t part = job.graph[index].rank / count;
    for (uint32_t edge = 0; edge < count; ++edge)
      __atomic_fetch_add(&successors[edge]->received, part, __ATOMIC_RELAXED);
  }
}

static void collect(struct job job, struct share share) {
  for (uint32_t index = share.first; index < job.vertices; index += share.step) {
    struct vertex* vertex = &job.graph[index];
    vertex->rank = ONE - DAMPING + (uint32_t)((uint64_t)vertex->received * DAMPING / ONE);
    vertex->received = 0;
  }
}

static void kernel(void* argument) {
  const struct job job = *(struct job*)argument;
  for (uint32_t turn = 0; turn < job.iterations; ++turn) {
    spread(job, own_share());
    farside_barrier();
    collect(job, own_share());
    farside_barrier();
  }
}

// Returns the ranks, and starts them afresh.
static uint32_t* take_ranks(struct job job) {
  uint32_t* ranks = allocated(malloc(job.vertices * sizeof *ranks));
  for (uint32_t index = 0; index < job.vertices; ++index) {
    ranks[index] = job.graph[index].rank;
    job.graph[index].rank = ONE;
  }
  return ranks;
}

int main(int argc, char** argv) {
  const uint32_t vertices = size_argument(argc, argv, 1, "vertices", 10000, 1, 1 << 20);
  const uint32_t iterations = size_argument(argc, argv, 2, "iterations", 2, 1, 1000);
  const uint32_t edge_count = edges_argument(argc, argv, 3, vertices);
  const uint8_t* degrees = random_degrees(vertices, edge_count);
  struct job job = {resident(vertices * sizeof(struct vertex)), vertices, iterations};
  struct vertex** edges = (struct vertex**)allocated(malloc((edge_count + 1) * sizeof(void*)));
  for (uint32_t index = 0; index < vertices; ++index) {
    const uint32_t count = degrees[index];
    job.graph[index] = (struct vertex){edges, count, ONE, 0};
    for (uint32_t edge = 0; edge < count; ++edge) *edges++ = &job.graph[next_random() % vertices];
  }
  for (uint32_t turn = 0; turn < iterations; ++turn) {
    spread(job, WHOLE);
    collect(job, WHOLE);
  }
  const uint32_t* expected = take_ranks(job);
  offload(kernel, &job);
  return compare(take_ranks(job), expected, vertices);
}
