// OpenSHMEM's collectives over all nodes, each in a region of its own name.
//
//   collectives [WORDS [ROUNDS [NAME]]]
//
// A node gives WORDS 64-bit words to each call, and for alltoall that many to every node. Every
// round has its own data and buffers, and a broadcast its own root. NAME runs only that collective.
#include "shmem_workload.h"

static uint64_t me, nodes, words;

// Word `i` of what `node` gives in `round`.
static uint64_t given(uint64_t round, uint64_t node, uint64_t i) {
  return hash(round, i) * (2 * node + 1);
}

static int barrier(uint64_t* out, const uint64_t* in, uint64_t round) {
  (void)round;
  shmem_uint64_p(out, in[0], (int)((me + 1) % nodes));
  shmem_barrier_all();
  return out[0] == 0;  // The barrier must have completed the neighbour's put.
}
static uint64_t after_barrier(uint64_t round, uint64_t i) {
  return i == 0 ? given(round, (me + nodes - 1) % nodes, 0) : 0;
}

static int broadcast(uint64_t* out, const uint64_t* in, uint64_t round) {
  return shmem_uint64_broadcast(SHMEM_TEAM_WORLD, out, in, words, (int)(round % nodes));
}
static uint64_t after_broadcast(uint64_t round, uint64_t i) {
  return given(round, round % nodes, i);
}

static int reduce(uint64_t* out, const uint64_t* in, uint64_t round) {
  (void)round;
  return shmem_uint64_sum_reduce(SHMEM_TEAM_WORLD, out, in, words);
}
// The first N odd numbers add up to N squared.
static uint64_t after_reduce(uint64_t round, uint64_t i) { return hash(round, i) * nodes * nodes; }

static int collect(uint64_t* out, const uint64_t* in, uint64_t round) {
  (void)round;
  return shmem_uint64_fcollect(SHMEM_TEAM_WORLD, out, in, words);
}
static uint64_t after_collect(uint64_t round, uint64_t i) {
  return given(round, i / words, i % words);
}

static int alltoall(uint64_t* out, const uint64_t* in, uint64_t round) {
  (void)round;
  return shmem_uint64_alltoall(SHMEM_TEAM_WORLD, out, in, words);
}
static uint64_t after_alltoall(uint64_t round, uint64_t i) {
  return given(round, i / words, me * words + i % words);
}

static const struct Collective {
  const char* name;
  int (*call)(uint64_t* out, const uint64_t* in, uint64_t round);
  uint64_t (*expected)(uint64_t round, uint64_t i);
  bool gives_to_each, takes_from_each;
} collectives[] = {
    {"barrier", barrier, after_barrier, false, false},
    {"broadcast", broadcast, after_broadcast, false, false},
    {"reduce", reduce, after_reduce, false, false},
    {"collect", collect, after_collect, false, true},
    {"alltoall", alltoall, after_alltoall, true, true},
};

// Returns the errors, and adds to `nanoseconds`.
static uint64_t run(const struct Collective* collective, uint64_t rounds, uint64_t* nanoseconds) {
  const uint64_t gives = collective->gives_to_each ? nodes * words : words;
  const uint64_t takes = collective->takes_from_each ? nodes * words : words;
  uint64_t* in = shared_array(rounds * gives, sizeof *in);
  uint64_t* out = shared_array(rounds * takes, sizeof *out);
  for (uint64_t round = 0; round < rounds; ++round) {
    for (uint64_t i = 0; i < gives; ++i) in[round * gives + i] = given(round, me, i);
  }

  uint64_t errors = 0;
  const uint64_t began = region_begin(collective->name);
  for (uint64_t round = 0; round < rounds; ++round) {
    errors += collective->call(out + round * takes, in + round * gives, round) != 0;
  }
  const uint64_t taken = region_end(collective->name, began);
  *nanoseconds += taken;
  if (me == 0) printf("%s: %" PRIu64 " ns a round\n", collective->name, taken / rounds);

  for (uint64_t round = 0; round < rounds; ++round) {
    for (uint64_t i = 0; i < takes; ++i) {
      errors += out[round * takes + i] != collective->expected(round, i);
    }
  }
  shmem_free(out);
  shmem_free(in);
  return errors;
}

int main(int argc, char** argv) {
  words = size_argument(argc, argv, 1, "WORDS", 8, 1, 1e8);
  const uint64_t rounds = size_argument(argc, argv, 2, "ROUNDS", 2, 1, 1e6);
  shmem_init();
  me = shmem_my_pe();
  nodes = shmem_n_pes();
  uint64_t errors = 0, calls = 0, nanoseconds = 0;
  for (size_t i = 0; i < sizeof collectives / sizeof *collectives; ++i) {
    if (argc > 3 && strcmp(argv[3], collectives[i].name) != 0) continue;
    errors += run(&collectives[i], rounds, &nanoseconds);
    calls += rounds;
  }
  if (calls > 0) return conclude(errors, calls, "collective calls", nanoseconds);
  fprintf(stderr, "%s: NAME is '%s', but must be barrier, broadcast, reduce, collect or alltoall\n",
          argv[0], argv[3]);
  return 2;
}
