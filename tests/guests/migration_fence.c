// A fence on another core than the one that began the transfer it must wait for.
//
//   migration_fence trap|pin
#define _GNU_SOURCE
#include <sched.h>
#include <unistd.h>
#include <xbgas.h>
#include <xbrtime.h>

#include "os_cases.h"

enum { BYTES = 32 << 10 };
static volatile char local[BYTES];

static void pin(int core) {
  const uint64_t mask = UINT64_C(1) << core;
  CHECK(sched_setaffinity(0, sizeof mask, (const cpu_set_t*)&mask) == 0);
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
    __asm__ volatile(".insn 4, 0xcd80f057");  // vsetivli
    xbgas_bulk_load((char*)local, 2, remote, BYTES);
    pinned ? pin(0) : (void)getppid();
    xbgas_fence();
    CHECK(local[BYTES - 1] == 7);
  }
  xbrtime_barrier();
  return 0;
}
