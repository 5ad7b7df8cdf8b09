// Every other node puts messages to node 0 as fast as it can.
//
//   incast [MESSAGES [BYTES]]
#include "shmem_workload.h"

int main(int argc, char** argv) {
  const uint64_t messages = size_argument(argc, argv, 1, "MESSAGES", 4, 1, 1e6);
  const uint64_t bytes = size_argument(argc, argv, 2, "BYTES", 4096, 1, 1e8);
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  const uint64_t share = messages * bytes;
  uint8_t* shares = allocated(shmem_malloc(nodes * share));
  uint8_t* mine = shares + me * share;
  if (me == 0) memset(shares, 0, nodes * share);
  fill_message(mine, share, hash(me, 0));

  const uint64_t began = region_begin("incast");
  for (uint64_t offset = 0; me != 0 && offset < share; offset += bytes) {
    shmem_putmem_nbi(mine + offset, mine + offset, bytes, 0);
  }
  const uint64_t nanoseconds = region_end("incast", began);

  uint64_t errors = 0;
  for (uint64_t node = 0; me == 0 && node < nodes; ++node) {
    errors += message_is_wrong(shares + node * share, share, hash(node, 0));
  }
  return conclude(errors, (nodes - 1) * share, "bytes put to node 0", nanoseconds);
}
