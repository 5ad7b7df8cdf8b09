// What single OpenSHMEM calls cost, by size. The `xbgas` study reads its regions.
//
//   transfers [LARGEST_BYTES [PARTS [SMALLEST_BYTES]]]
//
// Sizes double from SMALLEST_BYTES (default 1) to LARGEST_BYTES (default 1024). PARTS adds up:
//
//   1  regions "put N" and "get N": node 0 and the last node, with the network otherwise idle;
//   2  regions "broadcast N": from node 0 to every node;
//   4  regions "random N": every node puts to other nodes at random, all at once.
//
// A put is non-blocking, with the quiet that ends it. A region holds REPEATS calls, after others
// that warm the caches, the TLBs and the NLB. Region "nothing" holds the same loop around an empty
// call.
#include <farside.h>
#include <shmem.h>
#include <string.h>

#include "workload.h"

enum { REPEATS = 8 };
enum { PAIR = 1, BROADCAST = 2, RANDOM = 4 };

typedef void Call(void* to, const void* from, size_t bytes, int pe);

static int me, pes;
static unsigned char *own, *inbox, *fetched;

static void nothing(void* to, const void* from, size_t bytes, int pe) {
  __asm__ volatile("" : : "r"(to), "r"(from), "r"(bytes), "r"(pe));
}

static void put(void* to, const void* from, size_t bytes, int pe) {
  shmem_putmem_nbi(to, from, bytes, pe);
  shmem_quiet();
}

static void broadcast(void* to, const void* from, size_t bytes, int pe) {
  shmem_broadcastmem(SHMEM_TEAM_WORLD, to, from, bytes, pe);
}

static __attribute__((noinline)) void repeat(const char* region, Call* call, void* to,
                                             const void* from, size_t bytes, const int* targets) {
  farside_region_begin(region);
  for (int i = 0; i < REPEATS; ++i) call(to, from, bytes, targets[i]);
  farside_region_end(region);
}

static void measure(const char* name, Call* call, void* to, const void* from, size_t bytes,
                    const int* targets, bool together) {
  char region[32];
  snprintf(region, sizeof region, "%s %zu", name, bytes);
  repeat("warming", call, to, from, bytes, targets);
  if (together) shmem_barrier_all();
  repeat(call == nothing ? name : region, call, to, from, bytes, targets);
  if (together) shmem_barrier_all();
}

// Every node has the same data for one size, so that puts may overlap.
static bool measure_size(size_t bytes, unsigned parts) {
  int last[REPEATS], first[REPEATS] = {0}, others[REPEATS];
  bool correct = true;
  for (int i = 0; i < REPEATS; ++i) {
    last[i] = pes - 1;
    others[i] = i == 0 || pes == 1 ? (me + 1) % pes : (me + 1 + rand() % (pes - 1)) % pes;
  }
  for (unsigned part = PAIR; part <= RANDOM; part *= 2) {
    if ((parts & part) == 0) continue;
    for (size_t i = 0; i < bytes; ++i) own[i] = (unsigned char)(i % 251 + bytes % 253 + part);
    shmem_barrier_all();
    if (part == PAIR && me == 0) {
      measure("put", put, inbox, own, bytes, last, false);
      measure("get", shmem_getmem, fetched, inbox, bytes, last, false);
      correct &= memcmp(fetched, own, bytes) == 0;
    }
    if (part == BROADCAST) measure("broadcast", broadcast, inbox, own, bytes, first, true);
    if (part == RANDOM) measure("random", put, inbox, own, bytes, others, true);
    if (part != PAIR) correct &= memcmp(inbox, own, bytes) == 0;
  }
  return correct;
}

int main(int argc, char** argv) {
  static int wrong;
  shmem_init();
  me = shmem_my_pe();
  pes = shmem_n_pes();
  const size_t largest = size_argument(argc, argv, 1, "LARGEST_BYTES", 1024, 1, 1 << 28);
  const unsigned parts = size_argument(argc, argv, 2, "PARTS", 7, 1, 7);
  const size_t smallest = size_argument(argc, argv, 3, "SMALLEST_BYTES", 1, 1, largest);
  own = allocated(shmem_malloc(largest));
  inbox = allocated(shmem_malloc(largest));
  fetched = allocated(malloc(largest));
  srand(me + 1);

  if (me == 0) measure("nothing", nothing, inbox, own, 0, (int[REPEATS]){0}, false);
  for (size_t bytes = smallest; bytes <= largest; bytes *= 2) wrong += !measure_size(bytes, parts);
  shmem_int_sum_reduce(SHMEM_TEAM_WORLD, &wrong, &wrong, 1);
  shmem_finalize();
  return me == 0 ? verdict(wrong == 0) : 0;
}
