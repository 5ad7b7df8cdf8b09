// Node 0 prints the cycles of single round trips to node 1, which has been polling for long.
// The argument says how: `test`, `load`, `stack`, or `busy` for between pieces of other work.
#include <farside.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xbgas.h>

enum { NODE_1 = 2 };  // Its namespace.
enum { TRIPS = 6, QUIET = 150000, TABLE = 1 << 21 };

static long ping, pong;

static void pause_for(uint64_t cycles) {
  for (const uint64_t end = farside_cycles() + cycles; farside_cycles() < end;) {
  }
}

static void await(const char* how, const volatile long* word, long trip, volatile long* table) {
  if (strcmp(how, "test") == 0) {
    while (!shmem_long_test(&ping, SHMEM_CMP_EQ, trip)) {
    }
  } else if (strcmp(how, "busy") == 0) {
    for (unsigned long at = 0; *word != trip; at += 4099) ++table[at % TABLE];
  } else {
    while (*word != trip) {
    }
  }
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  shmem_init();
  // Both nodes lay out their stacks alike, and an xBGAS store can reach any address.
  volatile long on_stack = 0;
  const int uses_stack = strcmp(argv[1], "stack") == 0;
  volatile long* const table = calloc(TABLE, sizeof *table);
  for (long trip = 1; trip <= TRIPS; ++trip) {
    if (shmem_my_pe() == 1) {
      await(argv[1], uses_stack ? &on_stack : &ping, trip, table);
      shmem_long_p(&pong, trip, 0);
      continue;
    }
    pause_for(trip * QUIET + 37 * trip);
    const uint64_t sent = farside_cycles();
    if (uses_stack) {
      xbgas_store64(NODE_1, &on_stack, trip);
    } else {
      shmem_long_p(&ping, trip, 1);
    }
    shmem_long_wait_until(&pong, SHMEM_CMP_EQ, trip);
    printf("%lu\n", farside_cycles() - sent);
  }
  free((void*)table);
  shmem_finalize();
}
