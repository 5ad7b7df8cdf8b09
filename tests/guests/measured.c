// Remote operations whose cost is known, each in a region of its own on node 0 of two or more.
#include <farside.h>
#include <stdio.h>
#include <xbgas.h>
#include <xbrtime.h>

enum { PAGE = 4096, WORDS = PAGE / 8, BULK = 3 * PAGE };

#define REGION(name, statement) \
  do {                          \
    farside_region_begin(name); \
    statement;                  \
    xbgas_fence();              \
    farside_region_end(name);   \
  } while (0)

static void measure(uint64_t* far, uint64_t* near) {
  const uint64_t peer = 2;
  const uint64_t alias = 1000;
  farside_set_namespaces(alias, 1, 1);
  xbgas_store64(peer, far, 1);
  xbgas_fence();
  REGION("warm", xbgas_load64(peer, far));
  REGION("nlb miss", xbgas_load64(alias, far));
  REGION("fault", xbgas_store64(peer, far + 32L * WORDS, 1));
  REGION("atomic", xbgas_fetch_add64(peer, far, 1));
  REGION("bulk store", xbgas_bulk_store(peer, far + 40L * WORDS, near, BULK));
  REGION("bulk load", xbgas_bulk_load(near + 8L * WORDS, peer, far + 40L * WORDS, BULK));
  REGION("empty", xbgas_bulk_load(near, peer, far, 0));
  REGION("burst", for (long i = 0; i < 2000; ++i) xbgas_store64(peer, far + i * 15, i));
}

int main(int argc, char** argv) {
  xbrtime_init();
  uint64_t* far = xbrtime_malloc(64L * PAGE);
  uint64_t* near = xbrtime_malloc(64L * PAGE);
  if (xbrtime_mype() == 0) {
    measure(far, near);
    for (int word = 1; word < argc; ++word) REGION(argv[word], puts(argv[word]));
  }
  xbrtime_close();
  return 0;
}
