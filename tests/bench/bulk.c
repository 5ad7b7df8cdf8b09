// Each node puts 64 KiB to another, many times over: bulk ROUNDS
#include <shmem.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  enum { BYTES = 65536 };
  static char source[BYTES];
  static char target[BYTES];
  shmem_init();
  const int nodes = shmem_n_pes();
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; --left) {
    shmem_putmem(target, source, BYTES, (int)((shmem_my_pe() + 1 + left % (nodes - 1)) % nodes));
  }
  shmem_finalize();
  return 0;
}
