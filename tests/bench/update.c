// UPDATES random remote updates, each a load, an xor and a store. It uses no runtime and no system
// call, so that rev-xbgas runs the same file.
#include <xbgas.h>

#ifndef UPDATES
#define UPDATES 1
#endif

int main(void) {
  enum { WORDS = 4096, WORDS_IN_A_PAGE = 512 };
  static volatile uint64_t table[WORDS];
  for (int i = 0; i < WORDS; i += WORDS_IN_A_PAGE) table[i] = i;
  uint64_t random;
  uint64_t nodes;
  __asm__ volatile("eaddi %0, e10, 0\n eaddi %1, e11, 0" : "=r"(random), "=r"(nodes));
  const uint64_t self = random;
  for (long left = UPDATES; left > 0; --left) {
    random = random * UINT64_C(6364136223846793005) + 1442695040888963407;
    uint64_t node = (random >> 40) * (nodes - 1) >> 24;
    node += node >= self;
    uint64_t* word = (uint64_t*)&table[(random >> 24) % WORDS];
    xbgas_store64(node + 1, word, xbgas_load64(node + 1, word) ^ random);
  }
  xbgas_fence();
  return 0;
}
