// Random remote updates, each a load, an xor and a store: update UPDATES
#include <xbgas.h>
#include <xbrtime.h>

int main(int argc, char** argv) {
  enum { WORDS = 4096 };
  xbrtime_init();
  uint64_t* table = xbrtime_malloc(WORDS * sizeof *table);
  for (int i = 0; i < WORDS; ++i) table[i] = i;
  const uint64_t nodes = xbrtime_num_pes();
  uint64_t random = xbrtime_mype();
  xbrtime_barrier();
  for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0; --left) {
    random = random * UINT64_C(6364136223846793005) + 1442695040888963407;
    const uint64_t space = ((random >> 40) * nodes >> 24) + 1;
    uint64_t* word = &table[(random >> 24) % WORDS];
    xbgas_store64(space, word, xbgas_load64(space, word) ^ random);
  }
  xbrtime_close();
  return 0;
}
