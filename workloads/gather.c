// Gather: out[i] = table[index[i]], with random indices into a table spread over all nodes.
//
//   gather [ELEMENTS [TABLE_WORDS]]
//
// Both sizes are for each node. Every element is one non-blocking get of a word.
#include "shmem_workload.h"

int main(int argc, char** argv) {
  const uint64_t elements = size_argument(argc, argv, 1, "ELEMENTS", 256, 1, 1e9);
  const uint64_t words = size_argument(argc, argv, 2, "TABLE_WORDS", 1024, 1, 1e9);
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  uint64_t* table = shared_array(words, sizeof *table);
  uint64_t* index = private_array(elements, sizeof *index);
  uint64_t* out = private_array(elements, sizeof *out);
  for (uint64_t i = 0; i < words; ++i) table[i] = hash(me * words + i, 0);
  for (uint64_t i = 0; i < elements; ++i) index[i] = hash(me * elements + i, 1) % (nodes * words);

  const uint64_t began = region_begin("gather");
  for (uint64_t i = 0; i < elements; ++i) {
    shmem_uint64_get_nbi(&out[i], &table[index[i] % words], 1, (int)(index[i] / words));
  }
  const uint64_t nanoseconds = region_end("gather", began);

  uint64_t errors = 0;
  for (uint64_t i = 0; i < elements; ++i) errors += out[i] != hash(index[i], 0);
  return conclude(errors, nodes * elements, "words gathered", nanoseconds);
}
