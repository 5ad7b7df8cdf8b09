// A fence on another core than the one that began the transfer it must wait for.
//
//   migration_fence trap|pin|yield
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <xbgas.h>
#include <xbrtime.h>

#include "os_cases.h"

enum { BYTES = 32 << 10 };
static volatile char local[BYTES];

static void pin(int core) {
  const uint64_t mask = UINT64_C(1) << core;
  CHECK(sched_setaffinity(0, sizeof mask, (const cpu_set_t*)&mask) == 0);
}

static volatile int replaced;

static void* leave_when_replaced(void* unused) {
  while (!replaced) {
  }
  return NULL;
}

static void* replace(void* unused) {
  while (1) replaced = 1;
}

// One thread will take this core when it is yielded, and another will then free the second.
static void crowd(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, leave_when_replaced, NULL);
  pthread_create(&thread, NULL, replace, NULL);
}

int main(int argc, char** argv) {
  xbrtime_init();
  char* remote = xbrtime_malloc(BYTES);
  memset(remote, 7, BYTES);
  for (size_t at = 0; at < BYTES; at += 1024) local[at] = 0;
  xbrtime_barrier();
  if (xbrtime_mype() == 0) {
    const int pinned = strcmp(argv[1], "pin") == 0;
    if (pinned) pin(1);
    if (strcmp(argv[1], "yield") == 0) crowd();
    __asm__ volatile(".insn 4, 0xcd80f057");  // vsetivli
    xbgas_bulk_load((char*)local, 2, remote, BYTES);
    pinned ? pin(0) : (void)sched_yield();
    xbgas_fence();
    CHECK(local[BYTES - 1] == 7);
  }
  xbrtime_barrier();
  return 0;
}
