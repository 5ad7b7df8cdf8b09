// Executes the instructions whose encoding or meaning depends on the dialect, on two nodes.
#include <assert.h>
#include <shmem.h>
#include <xbgas.h>

static uint64_t words[4] __attribute__((aligned(16)));

// The address is in x31, and its namespace in e31.
#define RUN(space, address, text, operand)                                        \
  ({                                                                              \
    XBGAS_IN_X31(x31, address);                                                   \
    uint64_t result = 0;                                                          \
    __asm__ volatile("eaddie e31, %2, 0\n\t" text "\n\tfence"                     \
                     : "+&r"(result)                                              \
                     : "r"((uint64_t)(operand)), "r"((uint64_t)(space)), "r"(x31) \
                     : "memory", "t0");                                           \
    result;                                                                       \
  })

static void in_both(uint64_t space) {
  RUN(space, words, "ersd %1, x31, e31", 11);
  assert(RUN(space, words, "eld %0, 0(x31)", 0) == 11);
  RUN(space, words, "eaddie e5, %1, 1\n\terse e5, x31, e31", 21);
  assert(RUN(space, words, "erle e6, x31, e31\n\teaddi %0, e6, 1", 0) == 23);
  assert(RUN(space, words, "eamoadd.d %0, %1, (x31)", 8) == 22);
  assert(RUN(space, words, "erld %0, x31, e31", 0) == 30);
  assert(RUN(space, words, "eaddie e5, %1, 0\n\tese e5, 24(x31)\n\tld %0, 24(x31)", 41) == 41);
}

#ifdef __xbgas_legacy
static void in_one(uint64_t space) {
  RUN(space, words, "mv t0, %1\n\teaddie e5, %1, 1\n\tesq t0, 0(x31)", 50);
  assert(xbgas_load64(space, &words[0]) == 50 && xbgas_load64(space, &words[1]) == 51);
  // The result overwrites both halves of the address.
  assert(RUN(space, words,
             "mv t0, x31\n\teaddix e5, e31, 0\n\telq t0, 0(t0)\n\t"
             "eaddi %0, e5, 0\n\tslli %0, %0, 8\n\tor %0, %0, t0",
             0) == (51 << 8 | 50));
  assert(RUN(space, words, "eamoxor.d %0, x31, %1", 2) == 50);
  assert(RUN(space, words, "eamomin.d %0, x31, %1", -1) == 48);  // Unsigned, so it stays.
  assert(RUN(space, words, "eamomax.w %0, x31, %1", -2) == 48);
  assert(RUN(space, words, "eamoand.w %0, x31, %1", -4) == (uint64_t)-2);
  assert(xbgas_load64(space, words) == 0xfffffffc);
  if (space == 0) return;
  words[0] = 77;  // What a successful swap writes.
  assert(RUN(space, words, "eamocas.d %0, x31, %1", -4) == 0xfffffffc);
  assert(RUN(space, words, "eamocas.w %0, x31, %1", -4) == (uint64_t)-4);
  assert(xbgas_load64(space, words) == 77);
}
#else
static void in_one(uint64_t space) {
  xbgas_store64(space, words, -2);
  assert(RUN(space, words, "elwu %0, 0(x31)", 0) == 0xfffffffe);
}
#endif

int main(void) {
  static long sum, one = 1;
  shmem_init();
  for (uint64_t space = 0; shmem_my_pe() == 0 && space <= 2; space += 2) {
    in_both(space);
    in_one(space);
  }
  shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &one, 1);
  shmem_finalize();
  return sum != 2;
}
