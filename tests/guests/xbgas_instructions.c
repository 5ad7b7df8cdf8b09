// Every xBGAS instruction beside its standard counterpart, which Spike executes on a local copy.
// Each node works on its own memory through namespace 0, on it again through its NIC, and on the
// next node's. It prints the instructions that disagree.
#include <string.h>
#include <xbgas.h>
#include <xbrtime.h>

enum { BYTES = 3 * 4096 };
static _Alignas(4096) unsigned char remote[BYTES], local[BYTES], buffer[BYTES];
static const uint64_t values[] = {0, -1, 0x7fffffff, 0x80000000, 0x8182838485868788};
static volatile size_t value_count = sizeof values / sizeof *values;  // Keeps loops rolled.
static uint64_t space;
static int failures;

static void expect(int holds, const char* what) {
  if (!holds && failures++ < 20) printf("%s is wrong in namespace %lu\n", what, space);
}

// Runs both with %0 as the result, %1 as the operand, and t6 and e31 as the address.
#define COMPARE(extended, standard, offset)                                               \
  for (size_t i = 0; i < value_count; ++i) {                                              \
    for (size_t j = 0; j < value_count; ++j) {                                            \
      uint64_t ours = 0, theirs = 0, left;                                                \
      memcpy(local + (offset), &values[i], 8);                                            \
      xbgas_store64(space, remote + (offset), values[i]);                                 \
      __asm__ volatile("mv t6, %2\n\teaddie e31, %3, 0\n\t" extended                      \
                       : "+&r"(ours)                                                      \
                       : "r"(values[j]), "r"(remote + (offset)), "r"(space)               \
                       : "t6", "memory");                                                 \
      __asm__ volatile("mv t6, %2\n\t" standard                                           \
                       : "+&r"(theirs)                                                    \
                       : "r"(values[j]), "r"(local + (offset))                            \
                       : "t5", "t6", "memory");                                           \
      memcpy(&left, local + (offset), 8);                                                 \
      expect(ours == theirs && xbgas_load64(space, remote + (offset)) == left, extended); \
    }                                                                                     \
  }

#define LOAD(w)                                                               \
  COMPARE("addi t6, t6, 8\n\tel" w " %0, -8(t6)", "l" w " %0, 0(t6)", offset) \
  COMPARE("erl" w " %0, t6, e31", "l" w " %0, 0(t6)", offset)
#define STORE(w)                                                                  \
  COMPARE("addi t6, t6, -100\n\tes" w " %1, 100(t6)", "s" w " %1, 0(t6)", offset) \
  COMPARE("ers" w " %1, t6, e31", "s" w " %1, 0(t6)", offset)
#define AMO(name)                                                          \
  COMPARE("eamo" name ".w %0, %1, (t6)", "amo" name ".w %0, %1, (t6)", 64) \
  COMPARE("eamo" name ".d.aqrl %0, %1, 0(t6)", "amo" name ".d.aqrl %0, %1, (t6)", 64)

// clang-format off
static void scalars(size_t offset) {
  LOAD("b") LOAD("h") LOAD("w") LOAD("d") LOAD("bu") LOAD("hu")
  STORE("b") STORE("h") STORE("w") STORE("d")
  COMPARE("elwu %0, 0(t6)", "lwu %0, 0(t6)", offset)
  COMPARE("erle e3, t6, e31\n\tmovebe %0, e3", "ld %0, 0(t6)", offset)
  COMPARE("moveeb e0, %1\n\terse e0, t6, e31", "sd %1, 0(t6)", offset)
}

static void atomics(void) {
  AMO("add") AMO("swap") AMO("xor") AMO("or") AMO("and")
  AMO("min") AMO("max") AMO("minu") AMO("maxu")
  COMPARE("elr.w %0, (t6)", "lr.w %0, (t6)", 64)
  COMPARE("elr.d %0, (t6)\n\tesc.d %0, %1, (t6)", "lr.d %0, (t6)\n\tsc.d %0, %1, (t6)", 64)
  COMPARE("elr.w %0, (t6)\n\tesc.w %0, %1, (t6)", "lr.w %0, (t6)\n\tsc.w %0, %1, (t6)", 64)
  COMPARE("esc.d %0, %1, (t6)", "sc.d %0, %1, (t6)", 64)
}

// Spike has no Zacas here, so a reservation stands in. %0 starts as the value that is expected.
#define SWAP_IF(w, expected) \
  COMPARE(expected "\n\teamocas." w " %0, %1, (t6)", \
          expected "\n\tlr." w " t5, (t6)\n\tbne t5, %0, 1f\n\tsc." w " %0, %1, (t6)\n1: mv %0, t5", 64)

static void compare_and_swap(void) {
  SWAP_IF("w", "li %0, -1") SWAP_IF("w", "li %0, -0x80000000")
  SWAP_IF("d", "li %0, -1") SWAP_IF("d", "li %0, 0x80000000")
}

static void address_management(void) {
  COMPARE("eaddie e7, %1, -2048\n\teaddi %0, e7, 5", "addi %0, %1, -2043", 0)
  COMPARE("moveeb e7, %1\n\teaddix e8, e7, 2047\n\tmoveee e9, e8\n\tmovebe %0, e9",
          "addi %0, %1, 2047", 0)
  uint64_t memory[2] = {7, 0};
  __asm__ volatile("ele e4, 0(%0)\n\tese e4, 8(%0)" : : "r"(memory) : "memory");
  expect(memory[1] == 7, "ele or ese");
}
// clang-format on

// The move waits for the done flag.
#define BULK(mnemonic, here, count, done)                                                       \
  __asm__ volatile("mv t6, %2\n\teaddie e31, %4, 0\n\t" mnemonic " %0, %1, t6, %3\n\tmv %0, %0" \
                   : "=r"(done)                                                                 \
                   : "r"(here), "r"(remote + 24), "r"(count), "r"(space)                        \
                   : "t6", "memory")

// Longer than two packets, and starting at different places within a page on each side.
#define ROUND_TRIP(w, width)                                                            \
  for (size_t i = 0; i < BYTES; ++i) local[i] = (unsigned char)(i * (width) + i / 251); \
  memset(buffer, 0, BYTES);                                                             \
  BULK("ebs" w, local + 8, LENGTH / (width), stored);                                   \
  BULK("ebl" w, buffer + 1000, LENGTH / (width), loaded);                               \
  expect(stored == 1 && loaded == 1 && memcmp(buffer + 1000, local + 8, LENGTH) == 0 && \
             buffer[999] == 0 && buffer[1000 + LENGTH] == 0,                            \
         "ebs" w " or ebl" w)

static void bulk(void) {
  enum { LENGTH = 2 * 4096 + 808 };
  uint64_t stored, loaded;
  ROUND_TRIP("b", 1);
  ROUND_TRIP("h", 2);
  ROUND_TRIP("w", 4);
  ROUND_TRIP("d", 8);
  BULK("ebld", buffer, 0, loaded);
  expect(loaded == 1, "an empty bulk load");
}

// Every node adds to node 0's counters: by atomics, by swaps, and by reservations that others
// break.
static void contention(void) {
  static uint64_t by_atomics, by_swaps, by_reservations;
  enum { EACH = 50 };
  for (int i = 0; i < EACH; ++i) {
    if (xbrtime_mype() == 0) {
      __atomic_fetch_add(&by_atomics, 1, __ATOMIC_RELAXED);
    } else {
      xbgas_add64(1, &by_atomics, 1);
    }
    uint64_t seen = 0, old;
    while ((old = xbgas_compare_swap64(1, &by_swaps, seen, seen + 1)) != seen) seen = old;
    do {
      old = xbgas_load_reserved64(1, &by_reservations, 0);
    } while (xbgas_store_conditional64(1, &by_reservations, old + 1) != 0);
  }
  xbrtime_barrier();
  const uint64_t all = (uint64_t)EACH * xbrtime_num_pes();
  expect(xbgas_load64(1, &by_atomics) == all, "contended eamoadd");
  expect(xbgas_load64(1, &by_swaps) == all, "contended eamocas");
  expect(xbgas_load64(1, &by_reservations) == all, "contended elr and esc");
}

int main(void) {
  xbrtime_init();
  const uint64_t me = xbrtime_mype();
  const uint64_t spaces[] = {0, me + 1, (me + 1) % xbrtime_num_pes() + 1};
  for (int i = 0; i < 3; ++i) {
    space = spaces[i];
    scalars(64);
    scalars(4096 - 3);  // Misaligned, and across a page.
    atomics();
    compare_and_swap();
    address_management();
    bulk();
    xbrtime_barrier();
  }
  contention();
  return failures != 0;
}
