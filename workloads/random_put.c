// Every node puts messages to random nodes, itself included.
//
//   random_put [MESSAGES [BYTES]]
//
// The destinations of the nodes' Nth messages form a permutation, so no two messages collide.
#include "shmem_workload.h"

int main(int argc, char** argv) {
  const uint64_t messages = size_argument(argc, argv, 1, "MESSAGES", 64, 1, 1e9);
  const uint64_t bytes = size_argument(argc, argv, 2, "BYTES", 128, 1, 1e9);
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  uint8_t* inbox = shared_array(messages, bytes);
  uint8_t* outbox = private_array(messages, bytes);
  int* targets = private_array(messages, sizeof *targets);
  for (uint64_t i = 0; i < messages; ++i) {
    targets[i] = (int)shuffled(me, nodes, i);
    fill_message(outbox + i * bytes, bytes, hash(targets[i], i));
  }

  const uint64_t began = region_begin("put");
  for (uint64_t i = 0; i < messages; ++i) {
    shmem_putmem(inbox + i * bytes, outbox + i * bytes, bytes, targets[i]);
  }
  const uint64_t nanoseconds = region_end("put", began);

  uint64_t errors = 0;
  for (uint64_t i = 0; i < messages; ++i) {
    errors += message_is_wrong(inbox + i * bytes, bytes, hash(me, i));
  }
  return conclude(errors, nodes * messages * bytes, "bytes put", nanoseconds);
}
