// Remote accesses whose timing or ending the tests predict. The first argument picks the case.
#include <farside.h>
#include <string.h>
#include <xbgas.h>
#include <xbrtime.h>

static _Alignas(128) uint64_t word[16] = {42};

// Node 0 loads from `target` after every other node has ended, and prints the cycles from the
// load's issue to that of its first use.
static int idle_load(int target) {
  if (xbrtime_mype() != 0) return 0;
  uint64_t before = 0, after = 0, value = 0;
  for (volatile int i = 0; i < 4; ++i) {
    const uint64_t quiet = farside_cycles() + 50000;
    while (farside_cycles() < quiet) continue;
    __asm__ volatile(
        "eaddie e5, %3, 0\n\t"
        "rdcycle %0\n\terld %2, %4, e5\n\tmv %2, %2\n\trdcycle %1"
        : "=&r"(before), "=&r"(after), "=&r"(value)
        : "r"(target + 1), "r"(word));
  }
  printf("%lu\n", after - before - 2);  // Less the first rdcycle and the use.
  return value != 42;
}

static int put_mebibyte(void) {
  enum { SIZE = 1 << 20 };
  char* buffer = xbrtime_malloc(SIZE);
  for (int page = 0; page < SIZE; page += 4096) buffer[page] = 1;
  xbrtime_barrier();
  if (xbrtime_mype() != 0) return 0;
  farside_region_begin("put");
  xbgas_bulk_store(2, buffer, buffer, SIZE);
  xbgas_fence();
  farside_region_end("put");
  return 0;
}

static int cycle_namespaces(int count) {
  enum { FIRST = 100, ROUNDS = 10 };
  if (xbrtime_mype() != 0) return 0;
  for (int i = 0; i < count; ++i) farside_set_namespaces(FIRST + i, 1, 1);
  uint64_t sum = 0;
  for (int round = 0; round <= ROUNDS; ++round) {
    if (round == 1) farside_region_begin("cycle");
    for (int i = 0; i < count; ++i) sum += xbgas_load64(FIRST + i, word);
  }
  farside_region_end("cycle");
  return sum != 42UL * count * (ROUNDS + 1);
}

// A remote store must evict the target's cached copy, and be seen by plain loads.
static int poll_plainly(void) {
  volatile uint64_t* flag = &word[1];
  const int me = xbrtime_mype();
  if (*flag != 0) return 1;
  xbrtime_barrier();
  farside_region_begin("poll");
  for (uint64_t turn = 1; turn <= 20; ++turn) {
    if (turn % 2 == (uint64_t)me) xbgas_store64(2 - me, flag, turn);
    while (turn % 2 != (uint64_t)me && *flag != turn) continue;
  }
  farside_region_end("poll");
  return 0;
}

__attribute__((noinline)) void store_to(uint64_t space, uintptr_t address) {
  xbgas_store64(space, (void*)address, 1);
  xbgas_fence();
}

// The last node goes wrong while the others wait for it.
static int go_wrong(const char* how) {
  printf("node %d was here\n", xbrtime_mype());
  xbrtime_barrier();
  if (xbrtime_mype() == xbrtime_num_pes() - 1) {
    if (strcmp(how, "segfault") == 0) store_to(0, 0xbad0);
    if (strcmp(how, "remote-segfault") == 0) store_to(1, 0xbad0);
    if (strcmp(how, "namespace") == 0) store_to(999, 0xbad0);
    if (strcmp(how, "illegal") == 0) __asm__ volatile(".4byte 0xffffffff");
    if (strstr(how, "announce") != NULL) fprintf(stderr, "%16384s\n", "so long that it is flushed");
    if (strstr(how, "read") != NULL) getchar();
    if (strstr(how, "spin") != NULL) __asm__ volatile("1: j 1b");
    if (strcmp(how, "desert") == 0) return 0;
  }
  xbrtime_barrier();
  return strcmp(how, "exit") == 0 && xbrtime_mype() == 1 ? 3 : 0;
}

int main(int argc, char** argv) {
  xbrtime_init();
  const int number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (strcmp(argv[1], "load") == 0) return idle_load(number);
  if (strcmp(argv[1], "put") == 0) return put_mebibyte();
  if (strcmp(argv[1], "namespaces") == 0) return cycle_namespaces(number);
  if (strcmp(argv[1], "poll") == 0) return poll_plainly();
  return go_wrong(argv[1]);
}
