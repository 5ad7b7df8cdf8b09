// Branchy integer code with no communication: a merge sort, then a hash table of the sorted keys.
//
//   sortmix [KEYS [ROUNDS]]
#include <farside.h>
#include <xbrtime.h>

#include "workload.h"

static uint32_t* merge_sort(uint32_t* from, uint32_t* to, size_t count) {
  for (size_t run = 1; run < count; run *= 2) {
    for (size_t begin = 0; begin < count; begin += 2 * run) {
      const size_t middle = begin + run < count ? begin + run : count;
      const size_t end = middle + run < count ? middle + run : count;
      size_t left = begin;
      size_t right = middle;
      for (size_t out = begin; out < end; ++out) {
        const bool take_left = right == end || (left < middle && from[left] <= from[right]);
        to[out] = take_left ? from[left++] : from[right++];
      }
    }
    uint32_t* const sorted = to;
    to = from;
    from = sorted;
  }
  return from;
}

// Returns whether the key was new. No key is zero.
static bool insert(uint32_t* table, size_t mask, uint32_t key) {
  size_t slot = (key * UINT64_C(0x9e3779b97f4a7c15)) >> 32 & mask;
  while (table[slot] != 0 && table[slot] != key) slot = (slot + 1) & mask;
  const bool is_new = table[slot] == 0;
  table[slot] = key;
  return is_new;
}

// `memory` holds six words for each key. The sort and the table must agree on the distinct keys.
static bool sort_and_hash(uint32_t* memory, size_t count, uint64_t rounds) {
  uint32_t* const table = memory + 2 * count;
  size_t slots = 2;
  while (slots < 2 * count) slots *= 2;
  uint64_t random = 1;
  bool correct = true;
  for (; rounds > 0; --rounds) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; ++i) {
      random = random * UINT64_C(6364136223846793005) + 1;
      memory[i] = (uint32_t)(random >> 44) + 1;
      sum += memory[i];
    }
    const uint32_t* sorted = merge_sort(memory, memory + count, count);
    for (size_t i = 0; i < slots; ++i) ((volatile uint32_t*)table)[i] = 0;
    uint32_t previous = 0;
    for (size_t i = 0; i < count; previous = sorted[i++]) {
      correct &=
          sorted[i] >= previous && insert(table, slots - 1, sorted[i]) == (sorted[i] != previous);
      sum -= sorted[i];
    }
    correct &= sum == 0;
  }
  return correct;
}

int main(int argc, char** argv) {
  const size_t count = size_argument(argc, argv, 1, "KEYS", 16384, 1, 1 << 26);
  const uint64_t rounds = size_argument(argc, argv, 2, "ROUNDS", 1, 1, 1e9);
  uint32_t* memory = allocated(malloc(6 * count * sizeof *memory));
  farside_region_begin("sortmix");
  const bool correct = sort_and_hash(memory, count, rounds);
  farside_region_end("sortmix");
  free(memory);
  xbrtime_init();
  return xbrtime_mype() == 0 || !correct ? verdict(correct) : 0;
}
