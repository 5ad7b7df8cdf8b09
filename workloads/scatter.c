// Scatter: table[index[i]] = in[i], where the indices of all nodes form a random permutation.
//
//   scatter [ELEMENTS]
//
// The size is for each node. Every element is one put of a word.
#include "shmem_workload.h"

int main(int argc, char** argv) {
  const uint64_t elements = size_argument(argc, argv, 1, "ELEMENTS", 256, 1, 1e9);
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  const uint64_t first = me * elements, total = nodes * elements;
  uint64_t* table = shared_array(elements, sizeof *table);
  uint64_t* index = private_array(elements, sizeof *index);
  uint64_t* in = private_array(elements, sizeof *in);
  for (uint64_t i = 0; i < elements; ++i) {
    index[i] = shuffled(first + i, total, 0);
    in[i] = ~(first + i);
  }

  const uint64_t began = region_begin("scatter");
  for (uint64_t i = 0; i < elements; ++i) {
    shmem_uint64_p(&table[index[i] % elements], in[i], (int)(index[i] / elements));
  }
  const uint64_t nanoseconds = region_end("scatter", began);

  uint64_t errors = 0;
  for (uint64_t i = 0; i < elements; ++i) {
    errors += ~table[i] >= total || shuffled(~table[i], total, 0) != first + i;
  }
  return conclude(errors, total, "words scattered", nanoseconds);
}
