// Every node waits at a barrier while node 0 sleeps: straggler MILLISECONDS
#include <shmem.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char** argv) {
  shmem_init();
  if (argc > 1 && shmem_my_pe() == 0) usleep(1000 * strtol(argv[1], NULL, 10));
  shmem_barrier_all();
  shmem_finalize();
  return 0;
}
