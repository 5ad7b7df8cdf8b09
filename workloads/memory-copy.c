// memory-copy [KiB] [iterations] [prefetch: 0 or 1]
//
// The RAB paper's MC: one worker streams a buffer into the scratchpad, keeping its DMA channel
// full. With prefetching it maps the next block while the last is on its way. The last word of each
// page goes into the answer.
#include "accelerator_workload.h"

enum { BLOCK = 32 << 10, BLOCK_WORDS = BLOCK / 4, PAGE_WORDS = 1024 };

struct job {
  const uint32_t* buffer;
  uint32_t blocks, iterations, prefetch, sum;
};

static uint32_t add_block(uint32_t sum, const uint32_t* block) {
  for (uint32_t word = PAGE_WORDS - 1; word < BLOCK_WORDS; word += PAGE_WORDS)
    sum = sum * 3 + block[word];
  return sum;
}

static void kernel(void* argument) {
  if (farside_worker() != 0) return;
  const struct job job = *(struct job*)argument;
  uint32_t (*local)[BLOCK_WORDS] = farside_scratchpad();
  const uint32_t total = job.blocks * job.iterations;
  uint32_t sum = 0;
  for (uint32_t turn = 0; turn <= total; ++turn) {
    if (turn < total) {
      const uint32_t* block = job.buffer + (size_t)(turn % job.blocks) * BLOCK_WORDS;
      if (job.prefetch) farside_vmm_map(block, BLOCK, false);
      farside_dma_start(local[turn % 2], block, BLOCK);
    }
    farside_dma_wait(turn < total);
    if (turn > 0) sum = add_block(sum, local[(turn - 1) % 2]);
  }
  ((struct job*)argument)->sum = sum;
}

int main(int argc, char** argv) {
  const uint32_t blocks = (size_argument(argc, argv, 1, "KiB", 1024, 32, 1 << 20) + 31) / 32;
  const uint32_t iterations = size_argument(argc, argv, 2, "iterations", 4, 1, 1 << 16);
  const uint32_t prefetch = size_argument(argc, argv, 3, "prefetch", 0, 0, 1);
  uint32_t* buffer = resident((size_t)blocks * BLOCK);
  for (size_t word = PAGE_WORDS - 1; word < (size_t)blocks * BLOCK_WORDS; word += PAGE_WORDS)
    buffer[word] = next_random();
  uint32_t expected = 0;
  for (uint32_t turn = 0; turn < blocks * iterations; ++turn)
    expected = add_block(expected, buffer + (size_t)(turn % blocks) * BLOCK_WORDS);
  struct job job = {buffer, blocks, iterations, prefetch, 0};
  offload(kernel, &job);
  return compare(&job.sum, &expected, 1);
}
