// A distributed table that keeps growing. In each round every node allocates a new block of
// symmetric memory, and each of its pages is first touched by a blocking atomic from another node.
//
//   growth [ROUNDS [PAGES [WORK]]]
//
// A block has PAGES pages (default 16), and a node computes for WORK steps between atomics.
#include <farside.h>
#include <shmem.h>

#include "workload.h"

enum { WORDS_IN_PAGE = 512 };

static uint64_t compute(uint64_t value, uint64_t steps) {
  for (; steps > 0; --steps) {
    value ^= value << 13;
    value ^= value >> 7;
    __asm__ volatile("" : "+r"(value));
  }
  return value;
}

// How far round the ring of nodes a page's writer is from its owner.
static uint64_t distance(uint64_t round, uint64_t page, uint64_t nodes) {
  return nodes == 1 ? 0 : 1 + (7 * round + page) % (nodes - 1);
}

static uint64_t record(uint64_t writer, uint64_t round, uint64_t page) {
  return (writer + 1) << 48 | round << 24 | page;
}

int main(int argc, char** argv) {
  static uint64_t total_errors;
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  const uint64_t rounds = size_argument(argc, argv, 1, "ROUNDS", 8, 1, 1 << 20);
  const uint64_t pages = size_argument(argc, argv, 2, "PAGES", 16, 1, 1 << 20);
  const uint64_t work = size_argument(argc, argv, 3, "WORK", 500, 0, 1e9);
  uint64_t** const blocks = (uint64_t**)allocated(malloc(rounds * sizeof *blocks));
  uint64_t errors = 0, state = me + 1;
  shmem_barrier_all();

  farside_region_begin("grow");
  for (uint64_t round = 0; round < rounds; ++round) {
    blocks[round] = allocated(shmem_align(4096, pages * 4096));
    for (uint64_t page = 0; page < pages; ++page) {
      const int owner = (int)((me + distance(round, page, nodes)) % nodes);
      uint64_t* const word = &blocks[round][page * WORDS_IN_PAGE + page % WORDS_IN_PAGE];
      // The page has never been used, so it reads zero.
      errors += shmem_uint64_atomic_fetch_add(word, record(me, round, page), owner) != 0;
      state = compute(state, work);
    }
  }
  shmem_barrier_all();
  farside_region_end("grow");

  for (uint64_t round = 0; round < rounds; ++round) {
    for (uint64_t page = 0; page < pages; ++page) {
      const uint64_t writer = (me + nodes - distance(round, page, nodes)) % nodes;
      errors +=
          blocks[round][page * WORDS_IN_PAGE + page % WORDS_IN_PAGE] != record(writer, round, page);
    }
  }
  free((void*)blocks);
  shmem_uint64_atomic_add(&total_errors, errors, 0);
  shmem_finalize();
  if (me != 0) return 0;
  printf("%" PRIu64 " pages first touched on %" PRIu64 " nodes, %" PRIu64 " errors\n",
         nodes * rounds * pages, nodes, total_errors);
  return verdict(total_errors == 0);
}
