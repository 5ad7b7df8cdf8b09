// Maps 4 MiB, writes once to each page and unmaps it, many times over: touch ROUNDS
#include <stdlib.h>
#include <sys/mman.h>

int main(int argc, char** argv) {
  enum { PAGE = 4096, BYTES = 1024 * PAGE };
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; --left) {
    char* area = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED) return 1;
    for (int at = 0; at < BYTES; at += PAGE) ((volatile char*)area)[at] = 1;
    munmap(area, BYTES);
  }
  return 0;
}
