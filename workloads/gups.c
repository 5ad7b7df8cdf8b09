// HPCC RandomAccess: every node XORs a stream of random values into one distributed table.
//
//   gups [LOG2_WORDS [UPDATES]]
//
// The table has 2^LOG2_WORDS words (default 10) for each node, rounded up to a power of two in all.
// Each node makes UPDATES updates, by default HPCC's four for each of its words.
//
// HPCC verifies by repeating the updates, which must restore the table, and lets 1% of it be wrong.
// Updates here are atomic, so none may be. A checksum also shows that they were made at all.
#include <farside.h>
#include <shmem.h>

#include "workload.h"

struct Table {
  uint64_t* words;
  uint64_t size;      // Over all nodes.
  uint64_t per_node;  // The last nodes may hold fewer.
  uint64_t first, count;
};

// HPCC's generator multiplies by x, modulo x^64 + x^2 + x + 1 over GF(2).
static uint64_t next(uint64_t value) { return value << 1 ^ ((int64_t)value < 0 ? 7 : 0); }

static uint64_t multiply(uint64_t left, uint64_t right) {
  uint64_t product = 0;
  for (; right != 0; right >>= 1, left = next(left)) product ^= (right & 1) != 0 ? left : 0;
  return product;
}

static uint64_t stream_at(uint64_t position) {
  uint64_t value = 1;
  for (uint64_t power = 2; position != 0; position >>= 1, power = multiply(power, power)) {
    if ((position & 1) != 0) value = multiply(value, power);
  }
  return value;
}

static void update(const struct Table* table, uint64_t value, uint64_t updates) {
  const uint64_t mask = table->size - 1;
  const uint64_t per_node = table->per_node;
  uint64_t* const words = table->words;
  const bool by_shifting = (per_node & (per_node - 1)) == 0;
  const int shift = __builtin_ctzll(per_node);
  for (; updates > 0; --updates) {
    value = next(value);
    const uint64_t index = value & mask;
    const uint64_t node = by_shifting ? index >> shift : index / per_node;
    shmem_uint64_atomic_xor(&words[index - node * per_node], value, (int)node);
  }
  shmem_barrier_all();
}

// Linear in `value`, and different for different places.
static uint64_t fingerprint(uint64_t value, uint64_t index) {
  return value << (index % 61) ^ value >> (index % 59 + 1);
}

// Over all nodes, the changes to the table cancel the updates that were sent.
static uint64_t checksum(const struct Table* table, uint64_t value, uint64_t updates) {
  uint64_t sum = 0;
  for (; updates > 0; --updates) {
    value = next(value);
    sum ^= fingerprint(value, value & (table->size - 1));
  }
  for (uint64_t i = 0; i < table->count; ++i) {
    sum ^= fingerprint(table->words[i] ^ (table->first + i), table->first + i);
  }
  return sum;
}

static struct Table make_table(uint64_t words_per_node, uint64_t me, uint64_t nodes) {
  struct Table table = {.size = words_per_node};
  while (table.size < words_per_node * nodes) table.size *= 2;
  table.per_node = (table.size + nodes - 1) / nodes;
  table.first = me * table.per_node;
  table.words = allocated(shmem_malloc(table.per_node * sizeof(uint64_t)));
  for (; table.count < table.per_node && table.first + table.count < table.size; ++table.count) {
    table.words[table.count] = table.first + table.count;
  }
  return table;
}

int main(int argc, char** argv) {
  static uint64_t total_checksum, total_errors;
  shmem_init();
  const uint64_t me = shmem_my_pe();
  const uint64_t nodes = shmem_n_pes();
  const uint64_t log2_words = size_argument(argc, argv, 1, "LOG2_WORDS", 10, 0, 32);
  const struct Table table = make_table(UINT64_C(1) << log2_words, me, nodes);
  const uint64_t updates = size_argument(argc, argv, 2, "UPDATES", 4 * table.per_node, 1, 1e12);
  const uint64_t start = stream_at(me * updates);
  shmem_barrier_all();

  const uint64_t began = farside_nanoseconds();
  farside_region_begin("update");
  update(&table, start, updates);
  farside_region_end("update");
  const uint64_t nanoseconds = farside_nanoseconds() - began;

  shmem_uint64_atomic_xor(&total_checksum, checksum(&table, start, updates), 0);
  shmem_barrier_all();
  update(&table, start, updates);
  uint64_t errors = 0;
  for (uint64_t i = 0; i < table.count; ++i) errors += table.words[i] != table.first + i;
  shmem_uint64_atomic_add(&total_errors, errors, 0);
  shmem_finalize();
  if (me != 0) return 0;

  printf("%" PRIu64 " updates to %" PRIu64 " words in %" PRIu64 " ns: %.6f GUPS, %" PRIu64
         " errors\n",
         nodes * updates, table.size, nanoseconds, (double)(nodes * updates) / (double)nanoseconds,
         total_errors);
  return verdict(total_errors == 0 && total_checksum == 0);
}
