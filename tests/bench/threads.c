// The kernel of sortmix in each of several threads: threads THREADS ROUNDS
#include <pthread.h>

#define main sortmix_main
#include "../../workloads/sortmix.c"  // NOLINT(bugprone-suspicious-include)
#undef main

static void* work(void* rounds) {
  enum { KEYS = 16384 };
  uint32_t* memory = allocated(calloc(KEYS, 6 * sizeof *memory));
  if (!sort_and_hash(memory, KEYS, *(uint64_t*)rounds)) abort();
  free(memory);
  return NULL;
}

int main(int argc, char** argv) {
  enum { MOST = 64 };
  const size_t count = size_argument(argc, argv, 1, "THREADS", 4, 1, MOST);
  uint64_t rounds = size_argument(argc, argv, 2, "ROUNDS", 1, 1, 1e9);
  pthread_t threads[MOST];
  for (size_t i = 0; i < count; ++i) pthread_create(&threads[i], NULL, work, &rounds);
  for (size_t i = 0; i < count; ++i) pthread_join(threads[i], NULL);
  farside_region_begin("end");  // All the above can be fast-forwarded.
  return 0;
}
