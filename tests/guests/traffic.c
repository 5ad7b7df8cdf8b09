// Traffic for the tests of networks.
//
//   pairs  each node in turn prints the cycles of an idle load from every node
//   order  bulk and scalar stores race to every node, which checks that none overtook another
#include <farside.h>
#include <stdio.h>
#include <string.h>
#include <xbgas.h>
#include <xbrtime.h>

enum { MOST_NODES = 32, WORDS = 1024, ROUNDS = 3 };

static uint64_t me, nodes;

static int pairs(void) {
  static uint64_t turn, word;
  static uint64_t cycles[MOST_NODES];
  word = 1;
  xbrtime_barrier();
  xbgas_wait_for(&turn, me);
  for (uint64_t i = 0; i < 3 * nodes; ++i) {
    // Credits from earlier packets must have come home, and the first loads warm the caches.
    for (const uint64_t start = farside_cycles(); farside_cycles() < start + 1000;) continue;
    const uint64_t began = farside_cycles();
    xbgas_load64(i / 3 + 1, &word);
    xbgas_fence();
    cycles[i / 3] = farside_cycles() - began;
  }
  for (uint64_t node = 0; node < nodes; ++node) printf("%lu ", cycles[node]);
  if (me + 1 < nodes) {
    xbgas_store64(me + 2, &turn, me + 1);
  } else {
    for (uint64_t node = 0; node < nodes; ++node) xbgas_store64(node + 1, &turn, nodes);
  }
  xbgas_wait_for(&turn, nodes);
  return 0;
}

// A short store follows a long one to the same word, and a flag follows both, with no fence.
static int order(void) {
  static uint64_t blocks[MOST_NODES][WORDS], flags[MOST_NODES], source[WORDS], relayed;
  int wrong = 0;
  for (uint64_t round = 1; round <= ROUNDS; ++round) {
    source[0] = source[WORDS - 1] = round;
    xbrtime_barrier();
    for (uint64_t step = 0; step < nodes; ++step) {
      const uint64_t space = (me + step) % nodes + 1;
      xbgas_bulk_store(space, blocks[me], source, sizeof source);
      xbgas_store64(space, &blocks[me][WORDS - 1], ~round);
      xbgas_store64(space, &flags[me], round);
    }
    // After a fence, a third node can read what was stored.
    xbgas_fence();
    xbgas_store64((me + 1) % nodes + 1, &relayed, round);
    for (uint64_t node = 0; node < nodes; ++node) {
      xbgas_wait_for(&flags[node], round);
      wrong |= blocks[node][0] != round || blocks[node][WORDS - 1] != ~round;
    }
    xbgas_wait_for(&relayed, round);
    for (uint64_t node = 0; node < nodes; ++node) {
      wrong |= xbgas_load64(node + 1, &flags[(me + nodes - 1) % nodes]) != round;
    }
  }
  return wrong;
}

int main(int argc, char** argv) {
  xbrtime_init();
  me = xbrtime_mype();
  nodes = xbrtime_num_pes();
  if (argc != 2 || nodes > MOST_NODES) return 2;
  const int code = strcmp(argv[1], "pairs") == 0 ? pairs() : order();
  xbrtime_close();
  return code;
}
