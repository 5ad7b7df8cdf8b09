// pointer-chasing [vertices] [vertex bytes] [cycles a vertex] [edges]
//
// The RAB paper's PC, on a random graph. For each vertex a worker fetches it and its list of
// successors by DMA, computes, and follows each pointer to move that vertex's payload. The paper
// writes to the successors; this reads from them, so that the answer does not depend on a race.
#include "accelerator_workload.h"

enum { MOST_BYTES = 2060 };

// Vertices lie `bytes` apart, so only their copies in the scratchpad are aligned.
struct vertex {
  const char** successors;
  uint32_t count;
  uint32_t payload[(MOST_BYTES - 12) / 4];
};
enum { HEADER = offsetof(struct vertex, payload) };

struct job {
  const char* graph;
  uint32_t* sums;
  uint32_t vertices, bytes, cycles;
};

static void kernel(void* argument) {
  const struct job job = *(struct job*)argument;
  struct vertex* vertex = own_buffer(sizeof *vertex);
  const uint32_t last = (job.bytes - HEADER) / 4 - 1;
  const char* successors[MOST_SUCCESSORS];
  const struct share share = own_share();
  for (uint32_t index = share.first; index < job.vertices; index += share.step) {
    farside_dma(vertex, job.graph + (size_t)index * job.bytes, job.bytes);
    farside_dma((void*)successors, (const void*)vertex->successors,
                vertex->count * sizeof *successors);
    compute(job.cycles);
    uint32_t sum = vertex->payload[0];
    for (uint32_t edge = 0; edge < vertex->count; ++edge) {
      farside_dma(vertex->payload, successors[edge] + HEADER, job.bytes - HEADER);
      sum = sum * 3 + vertex->payload[last];
    }
    job.sums[index] = sum;
  }
}

int main(int argc, char** argv) {
  const uint32_t vertices = size_argument(argc, argv, 1, "vertices", 10000, 1, 1 << 20);
  const uint32_t bytes = size_argument(argc, argv, 2, "vertex bytes", 44, 20, MOST_BYTES) / 4 * 4;
  const uint32_t cycles = size_argument(argc, argv, 3, "cycles", 10, 0, 1000000);
  const uint32_t edge_count = edges_argument(argc, argv, 4, vertices);
  const uint8_t* degrees = random_degrees(vertices, edge_count);
  char* graph = allocated(malloc((size_t)vertices * bytes));
  const char** edges = (const char**)allocated(malloc((edge_count + 1) * sizeof *edges));
  uint32_t* expected = allocated(malloc(vertices * sizeof *expected));
  for (uint32_t index = 0; index < vertices; ++index) {
    char* vertex = graph + (size_t)index * bytes;
    expected[index] = *(uint32_t*)(vertex + HEADER) = next_random();
    *(uint32_t*)(vertex + bytes - 4) = next_random();
  }
  for (uint32_t index = 0; index < vertices; ++index) {
    char* vertex = graph + (size_t)index * bytes;
    const uint32_t count = degrees[index];
    memcpy(vertex, (void*)&edges, sizeof edges);
    *(uint32_t*)(vertex + offsetof(struct vertex, count)) = count;
    for (uint32_t edge = 0; edge < count; ++edge) {
      const char* successor = *edges++ = graph + (size_t)(next_random() % vertices) * bytes;
      expected[index] = expected[index] * 3 + *(const uint32_t*)(successor + bytes - 4);
    }
  }
  struct job job = {graph, resident(vertices * sizeof(uint32_t)), vertices, bytes, cycles};
  offload(kernel, &job);
  return compare(job.sums, expected, vertices);
}
