// Saturates the network: every node puts a message to every node, without waiting for any.
//
//   all_to_all [BYTES [ROUNDS]]
//
// Node p starts with node p + 1. Rounds follow each other without a pause, into the same buffers.
#include "shmem_workload.h"

int main(int argc, char** argv) {
  const uint64_t bytes = size_argument(argc, argv, 1, "BYTES", 512, 1, 1e9);
  const uint64_t rounds = size_argument(argc, argv, 2, "ROUNDS", 2, 1, 1e6);
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  uint8_t* inbox = shared_array(nodes, bytes);
  uint8_t* outbox = private_array(nodes, bytes);
  for (uint64_t node = 0; node < nodes; ++node) {
    fill_message(outbox + node * bytes, bytes, hash(me, node));
  }

  const uint64_t began = region_begin("all_to_all");
  for (uint64_t sent = 0, node = me; sent < rounds * nodes; ++sent) {
    node = node + 1 == nodes ? 0 : node + 1;
    shmem_putmem_nbi(inbox + me * bytes, outbox + node * bytes, bytes, (int)node);
  }
  const uint64_t nanoseconds = region_end("all_to_all", began);

  uint64_t errors = 0;
  for (uint64_t node = 0; node < nodes; ++node) {
    errors += message_is_wrong(inbox + node * bytes, bytes, hash(node, me));
  }
  return conclude(errors, rounds * nodes * nodes * bytes, "bytes put", nanoseconds);
}
