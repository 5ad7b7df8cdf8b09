// contention KERNEL THREADS TURNS: prints the cycles in which each thread takes its turns.
// It uses only pthreads, so that it builds with any compiler.
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 8, LINE = 64 };

static struct {
  _Alignas(LINE) volatile long words[MOST_THREADS];
  _Alignas(LINE) atomic_long first;
  _Alignas(LINE) atomic_long second;
  _Alignas(LINE) volatile long guarded;
  _Alignas(LINE) pthread_mutex_t mutex;
  _Alignas(LINE) atomic_long started;
  pthread_barrier_t barrier;
}* shared;

static long threads, turns;
static uint64_t cycles[MOST_THREADS];

static uint64_t now(void) {
  uint64_t cycle;
  __asm__ volatile("rdcycle %0" : "=r"(cycle));
  return cycle;
}

static void false_stores(long me, long turn) { shared->words[me] = turn; }
static void false_updates(long me, long turn) { shared->words[me] += turn; }
static void fetch_add(long me, long turn) { shared->first += me + turn; }

static void compare_swap(long me, long turn) {
  long seen = shared->first;
  while (!atomic_compare_exchange_weak(&shared->first, &seen, seen + me + turn)) {
  }
}

static void spin_lock(long me, long turn) {
  while (shared->first != 0 || atomic_exchange(&shared->first, 1) != 0) {
  }
  shared->guarded += me + turn;
  shared->first = 0;
}

static void ticket_lock(long me, long turn) {
  const long ticket = shared->first++;
  while (shared->second != ticket) {
  }
  shared->guarded += me + turn;
  shared->second = ticket + 1;
}

static void mutex(long me, long turn) {
  pthread_mutex_lock(&shared->mutex);
  shared->guarded += me + turn;
  pthread_mutex_unlock(&shared->mutex);
}

static void spin_barrier(long me, long turn) {
  shared->words[me] = turn;
  ++shared->first;
  while (shared->first < threads * (turn + 1)) {
  }
}

static void futex_barrier(long me, long turn) {
  shared->words[me] = turn;
  pthread_barrier_wait(&shared->barrier);
}

static void relay(long me, long turn) {
  while (shared->guarded != turn * threads + me) {
  }
  ++shared->guarded;
}

#define KERNEL(name) {#name, name}
static const struct Kernel {
  const char* name;
  void (*take_turn)(long me, long turn);
} kernels[] = {KERNEL(false_stores), KERNEL(false_updates), KERNEL(fetch_add),
               KERNEL(compare_swap), KERNEL(spin_lock),     KERNEL(ticket_lock),
               KERNEL(mutex),        KERNEL(spin_barrier),  KERNEL(futex_barrier),
               KERNEL(relay),        {NULL, NULL}};
static const struct Kernel* kernel = kernels;

static void* work(void* argument) {
  const long me = (long)argument;
  for (++shared->started; shared->started < threads;) {
  }
  const uint64_t began = now();
  for (long turn = 0; turn < turns; ++turn) kernel->take_turn(me, turn);
  cycles[me] = now() - began;
  return NULL;
}

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  while (kernel->name != NULL && strcmp(kernel->name, argv[1]) != 0) ++kernel;
  threads = strtol(argv[2], NULL, 10);
  turns = strtol(argv[3], NULL, 10);
  if (kernel->name == NULL || threads < 1 || threads > MOST_THREADS) return 2;
  shared = memset(aligned_alloc(LINE, sizeof *shared), 0, sizeof *shared);
  pthread_barrier_init(&shared->barrier, NULL, threads);

  pthread_t others[MOST_THREADS];
  for (long id = 1; id < threads; ++id) pthread_create(&others[id], NULL, work, (void*)id);
  work(NULL);
  for (long id = 1; id < threads; ++id) pthread_join(others[id], NULL);
  for (long id = 0; id < threads; ++id) printf("%lu\n", cycles[id]);
}
