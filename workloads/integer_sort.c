// Bucket sort of integers, after the IS kernel of the NAS Parallel Benchmarks.
//
//   integer_sort [KEYS [LOG2_RANGE [ROUNDS]]]
//
// Each node starts with KEYS keys. As in IS, a key is the mean of four numbers from the NAS
// generator, so keys bunch in the middle of the range. In a round the nodes count their keys by
// bucket, share out the buckets evenly, send every key to its owner, and rank the keys they
// receive.
#include "shmem_workload.h"

static uint64_t me, nodes, keys;
static uint64_t buckets;
static int bucket_shift;

static uint32_t *mine, *by_bucket, *bucket_ends, *node_ends, *ranks;
static uint32_t *local_counts, *counts, *received;  // Symmetric, as is the next.
static uint64_t received_count;
static uint64_t capacity;
static uint64_t first_key, end_key;  // This node's share of the range.

// The NAS generator multiplies by 5^13, modulo 2^46.
static const uint64_t multiplier = 1220703125, modulus_mask = (UINT64_C(1) << 46) - 1;

static void generate(int log2_range) {
  uint64_t state = 314159265;
  for (uint64_t skip = 4 * me * keys, power = multiplier; skip != 0; skip >>= 1, power *= power) {
    if ((skip & 1) != 0) state *= power;
  }
  for (uint64_t i = 0; i < keys; ++i) {
    uint64_t sum = 0;
    for (int draw = 0; draw < 4; ++draw) sum += (state *= multiplier) & modulus_mask;
    mine[i] = sum >> (48 - log2_range);
  }
}

static void group_by_bucket(void) {
  memset(local_counts, 0, buckets * sizeof *local_counts);
  for (uint64_t i = 0; i < keys; ++i) ++local_counts[mine[i] >> bucket_shift];
  for (uint64_t bucket = 0, start = 0; bucket < buckets; start += local_counts[bucket++]) {
    bucket_ends[bucket] = start;
  }
  for (uint64_t i = 0; i < keys; ++i) by_bucket[bucket_ends[mine[i] >> bucket_shift]++] = mine[i];
}

// A node takes buckets until it and those before it have their share of all keys.
static void send_to_owners(void) {
  uint64_t bucket = 0, assigned = 0;
  for (uint64_t node = 0; node < nodes; ++node) {
    const uint64_t before = assigned;
    if (node == me) first_key = bucket << bucket_shift;
    while (assigned < (node + 1) * keys) assigned += counts[bucket++];
    if (node == me) end_key = bucket << bucket_shift;
    if (assigned - before > capacity) {
      fputs("integer_sort: too many keys fall in one bucket; choose other sizes\n", stderr);
      exit(1);
    }
    node_ends[node] = bucket_ends[bucket - 1];
  }
  for (uint64_t step = 1; step <= nodes; ++step) {
    const uint64_t node = (me + step) % nodes;
    const uint64_t sent = node == 0 ? 0 : node_ends[node - 1];
    const uint64_t count = node_ends[node] - sent;
    if (count == 0) continue;
    const uint64_t place = shmem_uint64_atomic_fetch_add(&received_count, count, (int)node);
    shmem_uint32_put_nbi(received + place, by_bucket + sent, count, (int)node);
  }
}

// Leaves in ranks[k - first_key] how many of this node's keys are at most k.
static void rank_received(void) {
  const uint64_t range = end_key - first_key;
  memset(ranks, 0, range * sizeof *ranks);
  for (uint64_t i = 0; i < received_count; ++i) ++ranks[received[i] - first_key];
  for (uint64_t key = 1; key < range; ++key) ranks[key] += ranks[key - 1];
}

// The ranks must sort this node's keys, all of which must be at least the previous node's.
static uint64_t count_errors(void) {
  static uint64_t published_end;
  uint32_t* sorted = private_array(capacity, sizeof *sorted);
  uint64_t errors = 0, balance = 0;
  for (uint64_t i = 0; i < keys; ++i) balance += hash(mine[i], 0);
  for (uint64_t i = 0; i < received_count; ++i) {
    const uint64_t key = received[i];
    if (key < first_key || key >= end_key || ranks[key - first_key] - 1 >= received_count) {
      ++errors;
    } else {
      sorted[--ranks[key - first_key]] = key;
    }
  }
  for (uint64_t i = 0; i < received_count; ++i) {
    errors += i > 0 && sorted[i - 1] > sorted[i];
    balance -= hash(sorted[i], 0);
  }
  published_end = end_key;
  errors += sum_over_nodes(balance) != 0;
  return errors + (me > 0 && shmem_uint64_g(&published_end, (int)me - 1) > first_key);
}

int main(int argc, char** argv) {
  keys = size_argument(argc, argv, 1, "KEYS", 512, 1, 1e8);
  shmem_init();
  me = shmem_my_pe();
  nodes = shmem_n_pes();
  // IS has 1024 buckets for any node count. Eight a node balance as well, and shrink with the run.
  int log2_buckets = 3;
  while ((UINT64_C(1) << log2_buckets) < 8 * nodes) ++log2_buckets;
  const int log2_range =
      (int)size_argument(argc, argv, 2, "LOG2_RANGE", log2_buckets + 4, log2_buckets, 30);
  const uint64_t rounds = size_argument(argc, argv, 3, "ROUNDS", 1, 1, 1e6);
  buckets = UINT64_C(1) << log2_buckets;
  bucket_shift = log2_range - log2_buckets;
  // A node's share can end a bucket late. The fullest bucket has 8/3 of the mean: a third of KEYS.
  capacity = 2 * keys + 64;

  mine = private_array(keys, sizeof *mine);
  by_bucket = private_array(keys, sizeof *by_bucket);
  bucket_ends = private_array(buckets, sizeof *bucket_ends);
  node_ends = private_array(nodes, sizeof *node_ends);
  ranks = allocated(malloc(sizeof *ranks << log2_range));
  local_counts = shared_array(buckets, sizeof *local_counts);
  counts = shared_array(buckets, sizeof *counts);
  received = shared_array(capacity, sizeof *received);
  generate(log2_range);

  const uint64_t began = region_begin("sort");
  for (uint64_t round = 0; round < rounds; ++round) {
    if (me == 0) mine[0] = round % (UINT64_C(1) << log2_range);  // IS varies its input too.
    received_count = 0;
    group_by_bucket();
    shmem_uint32_sum_reduce(SHMEM_TEAM_WORLD, counts, local_counts, buckets);
    send_to_owners();
    shmem_barrier_all();
    rank_received();
  }
  const uint64_t nanoseconds = region_end("sort", began);
  return conclude(count_errors(), rounds * nodes * keys, "keys ranked", nanoseconds);
}
