// Remote accesses that meet paging and local atomics. Node 0 acts on node 1, whose namespace is 2.
#include <farside.h>
#include <pthread.h>
#include <shmem.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#include <xbgas.h>
#include <xbrtime.h>

#include "os_cases.h"

enum { PAGE = 4096, TARGET = 2 };

static char* const pages = (char*)(1L << 32);
static int first;

static void map_fresh_pages(void) {
  xbrtime_barrier();
  CHECK(mmap(pages, 4 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
             0) == pages);
  xbrtime_barrier();
}

// Each round replaces pages that the target's NIC has just translated.
static void fresh(char** unused) {
  const long value = 0x0807060504030201;
  for (int before = 1; before < 8; ++before) {
    map_fresh_pages();
    if (first) {
      CHECK(xbgas_load64(TARGET, pages + PAGE - before) == 0);
      xbgas_store64(TARGET, pages + PAGE - before, value);
      CHECK(xbgas_load64(TARGET, pages + PAGE - before) == value);
      CHECK(xbgas_fetch_add64(TARGET, pages + 3 * PAGE, 5) == 0);
    }
    xbrtime_barrier();
    if (!first) CHECK(memcmp(pages + PAGE - before, &value, 8) == 0 && pages[3 * PAGE] == 5);
  }
}

static void contend(char** unused) {
  map_fresh_pages();
  atomic_long* word = (atomic_long*)pages;
  for (int round = 0; round < (first ? 500 : 5000); ++round) {
    if (first) {
      xbgas_add64(TARGET, word, 1);
    } else {
      atomic_fetch_add(word, 1);
      for (long seen = *word; !atomic_compare_exchange_weak(word, &seen, seen + 1);) {
      }
    }
  }
  xbrtime_barrier();
  if (!first) CHECK(*word == 10500);
}

// Both nodes poll with plain loads.
static void ping_pong(char** unused) {
  map_fresh_pages();
  for (long round = 1; round <= 300; ++round) {
    if (first) xbgas_store64(TARGET, pages, round);
    while (*(volatile long*)pages != round) {
    }
    if (!first) xbgas_store64(1, pages, round);
  }
}

__attribute__((noinline)) static void stray(char** unused) {
  static long local[2];
  if (first) xbrtime_long_put((long*)pages, local, 2, 1, 1);  // Strays.
  xbrtime_barrier();
}

__attribute__((noinline)) static void stray_and_go_on(char** unused) {
  if (first) shmem_long_p((long*)pages, 1, 1);  // Strays without waiting.
  xbrtime_barrier();
}

static long nanoseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_nsec;
}

// Prints the time of a load whose value is used before the clock is read, and of one used after.
static void time_loads(char** unused) {
  long times[2];
  map_fresh_pages();
  for (volatile int round = 0; first && round < 4; ++round) {
    const int late = round % 2;
    const long began = nanoseconds();
    long value = xbgas_load64(TARGET, pages);
    if (!late) __asm__ volatile("addi %0, %0, 1" : "+r"(value));
    times[late] = nanoseconds() - began;
    __asm__ volatile("addi %0, %0, 1" : "+r"(value));
  }
  if (first) printf("%ld %ld\n", times[0], times[1]);
}

static atomic_int stage;

static void* spin(void* unused) {
  while (stage == 0) {
  }
  return NULL;
}

// Each store replaces the zero page, while the second core of both nodes is busy. Node 0's first
// core makes them: to its own pages, or to those of node 1, whose first core is asleep.
static void shoot_down(char** words) {
  enum { STORES = 200 };
  volatile char* const own = mmap(pages, STORES * PAGE, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  for (long page = 0; page < STORES; ++page) own[page * PAGE];
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  usleep(100);
  xbrtime_barrier();
  farside_region_begin("stores");
  usleep(first ? 100 : 3000);
  for (long page = 0; first && page < STORES; ++page) {
    if (strcmp(words[0], "remote") == 0) {
      xbgas_store64(TARGET, pages + page * PAGE, 1);
    } else {
      own[page * PAGE] = 1;
    }
    xbgas_fence();
  }
  farside_region_end("stores");
  stage = 1;
}

int main(int argc, char** argv) {
  xbrtime_init();
  first = xbrtime_mype() == 0;
  CASE(fresh);
  CASE(contend);
  CASE(ping_pong);
  CASE(time_loads);
  CASE(shoot_down);
  CASE(stray);
  CASE(stray_and_go_on);
  return 2;
}
