// Leaves holes of a page in one mapping, and then makes mappings that fit in none of them.
#include <stdlib.h>
#include <sys/mman.h>

enum { PAGE = 4096, FLAGS = MAP_PRIVATE | MAP_ANONYMOUS };

int main(int argc, char** argv) {
  const long count = strtol(argv[1], NULL, 10);
  for (int round = 0; round < 5; ++round) {
    char* const first = mmap(NULL, 2 * count * PAGE, PROT_NONE, FLAGS, -1, 0);
    char* last = first;
    for (long index = 0; index < count; ++index) munmap(first + 2 * index * PAGE, PAGE);
    for (long index = 0; index < count; ++index)
      last = mmap(NULL, 2 * PAGE, index % 2 ? PROT_READ : PROT_NONE, FLAGS, -1, 0);
    if (last == MAP_FAILED || munmap(last, first + 2 * count * PAGE - last) != 0) return 1;
  }
  return 0;
}
