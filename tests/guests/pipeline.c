// Prints the cycles that short sequences take with warm caches and a trained predictor.
#include <farside.h>
#include <stdio.h>

static _Alignas(4096) uint64_t memory[1 << 15];

// a0 points at `memory`. The last run is the one that counts; rdcycle itself takes one cycle.
#define TIME(name, before, sequence)                                             \
  do {                                                                           \
    uint64_t began, ended;                                                       \
    for (volatile int run = 0; run < 4; ++run) {                                 \
      before;                                                                    \
      __asm__ volatile(                                                          \
          "mv a0, %2\n\tli a1, 7\n\tld a2, 0(a0)\n\tfence\n\t"                   \
          ".rept 40\n\tnop\n\t.endr\n\trdcycle %0\n\t" sequence "\n\trdcycle %1" \
          : "=&r"(began), "=&r"(ended)                                           \
          : "r"(memory)                                                          \
          : "a0", "a1", "a2", "a3", "a4", "ft0", "ft1", "memory");               \
    }                                                                            \
    printf("%s %lu\n", name, ended - began - 1);                                 \
  } while (0)

// Leaves the first page of `memory` in the L2 and the TLB, but not in the 16 KiB L1.
static void evict(void) {
  for (int word = 0; word < 512 * 13; word += 8) ((volatile uint64_t*)memory)[word];
}

int main(void) {
  for (int word = 0; word < 512 * 13; word += 512) ((volatile uint64_t*)memory)[word] = 0;
  TIME("independent", , "addi a2, a1, 1\n\taddi a3, a1, 2\n\tadd a4, a2, a3");
  TIME("load_use", , "ld a2, 0(a0)\n\taddi a2, a2, 1");
  TIME("load_hidden", , "ld a2, 0(a0)\n\tnop\n\tnop\n\taddi a2, a2, 1");
  TIME("multiply_chain", , "mul a2, a1, a1\n\tmul a2, a2, a1\n\tmv a3, a2");
  TIME("two_divides", , "div a2, a1, a1\n\tdiv a3, a1, a1\n\tmv a4, a3");
  TIME("float_chain", , "fadd.d ft0, ft1, ft1\n\tfmul.d ft0, ft0, ft1\n\tfmv.x.d a2, ft0");
  TIME("rewrites", , "li a2, 0\n\t.rept 40\n\taddi a2, a2, 1\n\t.endr");
  TIME("rewrite_after_use", , "li a2, 0\n\tmv a3, a2\n\tli a2, 1");
  TIME("across_blocks", , "div a2, a1, a1\n\tj 1f\n1:\tmv a3, a2");
  TIME("loop_of_ten", , "li a2, 10\n1:\taddi a2, a2, -1\n\tbnez a2, 1b");
  TIME("miss", evict(), "ld a2, 64(a0)\n\tmv a3, a2");
  TIME("two_misses", evict(), "ld a2, 64(a0)\n\tld a3, 128(a0)\n\tadd a4, a2, a3");
  TIME("store_misses", evict(), "sd a1, 64(a0)\n\tsd a1, 128(a0)");
  TIME("store_then_fence", evict(), "sd a1, 64(a0)\n\tfence");
  TIME("nine_store_misses", evict(), ".irp n,1,2,3,4,5,6,7,8,9\n\tsd a1, 64*\\n(a0)\n\t.endr");

  uint64_t cycles, time;
  for (volatile int run = 0; run < 2; ++run) {
    __asm__ volatile("rdcycle %0\n\trdtime %1" : "=r"(cycles), "=r"(time));
  }
  printf("clock_skew %ld\n", (long)(time - (cycles + 1) / 2));  // Nanoseconds, at 2 GHz.
  return 0;
}
