// forest [levels] [vertex bytes] [cycles a vertex] [samples]
//
// The RAB paper's random forest traversal. A binary tree lies in one array. At each vertex a worker
// fetches it by DMA, computes, and goes left or right; the answer is each sample's leaf.
#include "accelerator_workload.h"

struct job {
  const uint32_t *tree, *samples;
  uint32_t* leaves;
  uint32_t inner, words, cycles, count;
};

// A vertex begins with its limit and ends with the factor that makes a feature of a sample.
static inline uint32_t child(uint32_t at, const uint32_t* vertex, uint32_t words, uint32_t sample) {
  return 2 * at + 1 + (sample * vertex[words - 1] > vertex[0]);
}

static void kernel(void* argument) {
  const struct job job = *(struct job*)argument;
  uint32_t* vertex = own_buffer(job.words * sizeof *vertex);
  const struct share share = own_share();
  for (uint32_t index = share.first; index < job.count; index += share.step) {
    const uint32_t sample = job.samples[index];
    uint32_t at = 0;
    while (at < job.inner) {
      farside_dma(vertex, job.tree + (size_t)at * job.words, job.words * sizeof *vertex);
      compute(job.cycles);
      at = child(at, vertex, job.words, sample);
    }
    job.leaves[index] = at;
  }
}

int main(int argc, char** argv) {
  const uint32_t levels = size_argument(argc, argv, 1, "levels", 16, 2, 20);
  const uint32_t words = size_argument(argc, argv, 2, "vertex bytes", 28, 8, 2060) / 4;
  const uint32_t cycles = size_argument(argc, argv, 3, "cycles", 10, 0, 1000000);
  const uint32_t count = size_argument(argc, argv, 4, "samples", 2000, 1, 1 << 24);
  const uint32_t inner = (1U << (levels - 1)) - 1;
  uint32_t* tree = allocated(malloc((size_t)inner * words * sizeof *tree));
  for (size_t at = 0; at < inner; ++at) {
    tree[at * words] = (3U << 29) + next_random() / 4;
    tree[at * words + words - 1] = next_random() | 1;
  }
  uint32_t* samples = allocated(malloc(count * sizeof *samples));
  uint32_t* expected = allocated(malloc(count * sizeof *expected));
  for (uint32_t index = 0; index < count; ++index) {
    uint32_t at = 0;
    samples[index] = next_random();
    while (at < inner) at = child(at, tree + (size_t)at * words, words, samples[index]);
    expected[index] = at;
  }
  struct job job = {tree, samples, resident(count * sizeof(uint32_t)), inner, words, cycles, count};
  offload(kernel, &job);
  return compare(job.leaves, expected, count);
}
