// A little of everything that a node's timing depends on, in parts that the first argument names.
#define _GNU_SOURCE
#include <farside_accelerator.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os_cases.h"

enum { PAGE = 4096, PAGES = 48 };

static volatile uint64_t sink;

static volatile char* fresh(size_t size) {
  return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

__attribute__((noinline)) static void nest(int depth) {
  if (depth != 0) nest(depth - 1);
  sink = depth;
}

static void core(char** unused) {
  for (int round = 0; round < 20; ++round) {
    nest(6);
    printf("%d %g\n", round * round / (int)(sink + 3), round / (sink + 7.0));
  }
}

// One page stays in use while the others go by, which tells the replacement policies apart.
static void visit(volatile char* pages) {
  for (int round = 0; round < 2; ++round) {
    for (int page = 0; page < PAGES; ++page) sink = pages[page * PAGE + page * 64] + pages[0];
    for (int line = 0; line < 4 * PAGES; ++line) pages[line * (PAGE / 4 + 64) % (PAGES * PAGE)] = 1;
    for (int line = 0; line < 64; line += 2)
      sink = pages[(round + 2) * PAGE + line * 64] + pages[(round + 2) * PAGE + line * 64 + 64];
  }
}

static void memory(char** unused) {
  volatile char* const pages = fresh(PAGES * PAGE);
  visit(pages);
  munmap((void*)pages, PAGES * PAGE);
}

static void huge(char** unused) { fresh(4 << 20)[2 << 20] = 1; }

static void* count(void* unused) {
  for (int step = 0; step < 4000; ++step) ++sink;
  return unused;
}

static void threads(char** unused) {
  pthread_t other;
  signal(SIGUSR1, nest);
  raise(SIGUSR1);
  pthread_create(&other, NULL, count, NULL);
  count(NULL);
  pthread_join(other, NULL);
}

// The stores fault, and remove lines that the scalar loads want again.
__attribute__((target("arch=+v"))) static void vectors(char** unused) {
  volatile char* const pages = fresh(PAGES * PAGE);
  for (int round = 0; round < 24; ++round) {
    __asm__ volatile(
        "vsetvli t0, zero, e64, m4, ta, ma; vse64.v v0, (%0); vle64.v v4, (%1); vle64.v v8, (%0)\n"
        "vfadd.vv v12, v4, v8; vfadd.vv v16, v12, v12; vadd.vv v20, v0, v0; vadd.vv v24, v0, v0\n"
        "vadd.vv v28, v0, v0; vlse64.v v0, (%1), %2; vmv.x.s t0, v16"
        :
        : "r"(pages + round % 6 * PAGE), "r"(pages + 8 * PAGE), "r"(PAGE / 2)
        : "t0", "memory");
    sink = pages[8 * PAGE];
    // The core goes on to divide while the unit has yet to answer.
    __asm__ volatile(
        "vmv.v.i v20, 1; vmv.v.i v24, 1; vmv.v.i v28, 1; div t0, sp, sp; div t0, t0, t0"
        :
        :
        : "t0");
  }
}

static void work(void* pages) {
  volatile uint64_t* const local = farside_scratchpad();
  for (int word = 0; word < 32; ++word) local[word + farside_worker()] = word;
  if (farside_worker() != 0) return;
  farside_dma((void*)local, pages, 2 * PAGE);
  for (int page = 0; page < 12; ++page)
    sink = ((volatile char*)pages)[page * PAGE] + *(volatile char*)pages;
}

static void offload(char** unused) {
  volatile char* const pages = fresh(13 * PAGE);
  for (int page = 0; page < 13; ++page) pages[page * PAGE] = 1;
  farside_offload(work, (void*)pages);
  farside_offload_start(work, (void*)pages);
  munmap((void*)(pages + 12 * PAGE), PAGE);
  for (int round = 0; round < 10; ++round) count(NULL);  // For longer than the offload.
  farside_offload_wait();
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  CASE(core);
  CASE(memory);
  CASE(huge);
  CASE(threads);
  CASE(vectors);
  CASE(offload);
  return 2;
}
