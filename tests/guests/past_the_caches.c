// Work on data that no cache holds. The first argument names the part, and the second is its MiB.
#include <farside.h>
#include <pthread.h>
#include <shmem.h>
#include <sys/mman.h>

#include "os_cases.h"

enum { LINE = 64, PAGE = 4096, AT_ONCE = 8, MOST_THREADS = 16 };

static size_t bytes;
static char* data;
static long threads;
static pthread_barrier_t together;

static void touch(size_t from, size_t to) {
  for (size_t at = from; at < to; at += PAGE) ((volatile char*)data)[at] = 1;
}

static void map(void) {
  data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

// Regions `put` and `get` each move all the data between nodes 0 and 1.
static void transfers(char** unused) {
  shmem_init();
  data = shmem_malloc(bytes);
  touch(0, bytes);
  shmem_barrier_all();
  if (shmem_my_pe() == 0) {
    farside_region_begin("put");
    shmem_putmem(data, data, bytes, 1);
    shmem_quiet();
    farside_region_end("put");
    farside_region_begin("get");
    shmem_getmem(data, data, bytes, 1);
    farside_region_end("get");
  }
  shmem_finalize();
}

// Regions `early` and `late` each touch an eighth of the pages for the first time.
static void first_touches(char** unused) {
  map();
  farside_region_begin("early");
  touch(0, bytes / 8);
  farside_region_end("early");
  touch(bytes / 8, bytes - bytes / 8);
  farside_region_begin("late");
  touch(bytes - bytes / 8, bytes);
  farside_region_end("late");
}

// A permutation of the lines, whose number is a power of two.
static size_t scatter(size_t line) {
  const size_t mask = bytes / LINE - 1;
  line = line * 0x9e3779b1 & mask;
  return (line ^ line >> 7) * 0x85ebca6b & mask;
}

static inline void read_lines(size_t first, size_t end, int scattered) {
  for (size_t line = first; line < end; line += AT_ONCE) {
    long sum = 0, values[AT_ONCE];
#pragma unroll
    for (int k = 0; k < AT_ONCE; ++k)
      values[k] = *(volatile long*)&data[(scattered ? scatter(line + k) : line + k) * LINE];
#pragma unroll
    for (int k = 0; k < AT_ONCE; ++k) sum += values[k];
    __asm__ volatile("" : : "r"(sum));
  }
}

static void* read_share(void* argument) {
  const size_t share = bytes / LINE / threads, first = share * (size_t)argument;
  const char* const regions[] = {"clean", "in_order", "scattered"};
  for (int pass = 0; pass < 3; ++pass) {
    pthread_barrier_wait(&together);
    farside_region_begin(regions[pass]);
    read_lines(first, first + share, pass == 2);
    farside_region_end(regions[pass]);
  }
  return NULL;
}

// Regions `in_order` and `scattered` each read every line once, after a pass that cleans the L2.
static void reads(char** arguments) {
  threads = strtol(arguments[1], NULL, 10);
  map();
  touch(0, bytes);
  pthread_barrier_init(&together, NULL, threads);
  pthread_t others[MOST_THREADS];
  for (long id = 1; id < threads; ++id) pthread_create(&others[id], NULL, read_share, (void*)id);
  read_share(NULL);
  for (long id = 1; id < threads; ++id) pthread_join(others[id], NULL);
}

// Only node 0 marks a region, in which it waits while the others read what they set up before.
static void others_work(char** unused) {
  shmem_init();
  map();
  touch(0, bytes);
  shmem_barrier_all();
  if (shmem_my_pe() == 0) {
    farside_region_begin("wait");
  } else {
    read_lines(0, bytes / LINE / 16, 1);
  }
  shmem_barrier_all();
  if (shmem_my_pe() == 0) farside_region_end("wait");
  shmem_finalize();
}

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  bytes = strtoul(argv[2], NULL, 10) << 20;
  CASE(transfers);
  CASE(first_touches);
  CASE(reads);
  CASE(others_work);
  return 2;
}
