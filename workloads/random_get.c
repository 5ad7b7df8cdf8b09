// Every node gets messages from random places on random nodes, itself included, one at a time.
//
//   random_get [MESSAGES [BYTES]]
#include "shmem_workload.h"

struct Place {
  int node;
  uint32_t slot;
};

int main(int argc, char** argv) {
  const uint64_t messages = size_argument(argc, argv, 1, "MESSAGES", 64, 1, 1e9);
  const uint64_t bytes = size_argument(argc, argv, 2, "BYTES", 128, 1, 1e9);
  shmem_init();
  const uint64_t me = shmem_my_pe(), nodes = shmem_n_pes();
  uint8_t* offered = shared_array(messages, bytes);
  uint8_t* fetched = private_array(messages, bytes);
  struct Place* places = private_array(messages, sizeof *places);
  for (uint64_t i = 0; i < messages; ++i) {
    const uint64_t choice = hash(nodes + me, i);
    places[i] = (struct Place){(int)(choice % nodes), choice / nodes % messages};
    fill_message(offered + i * bytes, bytes, hash(me, i));
  }

  const uint64_t began = region_begin("get");
  for (uint64_t i = 0; i < messages; ++i) {
    shmem_getmem(fetched + i * bytes, offered + places[i].slot * bytes, bytes, places[i].node);
  }
  const uint64_t nanoseconds = region_end("get", began);

  uint64_t errors = 0;
  for (uint64_t i = 0; i < messages; ++i) {
    errors += message_is_wrong(fetched + i * bytes, bytes, hash(places[i].node, places[i].slot));
  }
  return conclude(errors, nodes * messages * bytes, "bytes got", nanoseconds);
}
