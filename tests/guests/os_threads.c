// Threads, their scheduling and their registers.
#define _GNU_SOURCE
#include <errno.h>
#include <farside.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "os_cases.h"

static void in_threads(long count, void* (*work)(void*)) {
  pthread_t threads[8];
  for (long index = 0; index < count; ++index)
    CHECK(pthread_create(&threads[index], NULL, work, (void*)index) == 0);
  for (long index = 0; index < count; ++index) CHECK(pthread_join(threads[index], NULL) == 0);
}

static void* spin(void* rounds) {
  for (volatile long round = 0; round < (long)rounds; ++round) {
  }
  return rounds;
}

// The exit moves, a little at a time, from before the join to after it.
static void joins(char** unused) {
  for (long round = 0; round < 300; ++round) {
    pthread_t thread;
    void* result;
    pthread_create(&thread, NULL, spin, (void*)(round * 5));
    spin((void*)1000);
    CHECK(pthread_join(thread, &result) == 0 && (long)result == round * 5);
  }
}

static _Alignas(64) volatile long turn;
static long players, rounds;

static void* take_turns(void* index) {
  for (long round = 0; round < rounds; ++round) {
    while (turn % players != (long)index) {
    }
    turn = turn + 1;
  }
  return NULL;
}

static void ring(char** words) {
  players = strtol(words[0], NULL, 10);
  rounds = strtol(words[1], NULL, 10);
  in_threads(players, take_turns);
  CHECK(turn == players * rounds);
}

static pthread_mutex_t locks[2];
static pthread_barrier_t barrier;

static void* lock_both(void* index) {
  pthread_mutex_lock(&locks[(long)index]);
  pthread_barrier_wait(&barrier);
  pthread_mutex_lock(&locks[1 - (long)index]);
  return index;
}

static void deadlock(char** unused) {
  pthread_barrier_init(&barrier, NULL, 2);
  in_threads(2, lock_both);
}

static atomic_long counter;
static long locked_counter;

static void* count_up(void* unused) {
  for (int round = 0; round < 500; ++round) {
    atomic_fetch_add(&counter, 1);
    for (long seen = counter; !atomic_compare_exchange_weak(&counter, &seen, seen + 1);) {
    }
    pthread_mutex_lock(locks);
    ++locked_counter;
    pthread_mutex_unlock(locks);
  }
  return NULL;
}

static void counters(char** unused) {
  in_threads(6, count_up);
  CHECK(counter == 6000 && locked_counter == 3000);
  printf("%lu\n", farside_cycles());
}

static void load_registers(long value) {
  __asm__ volatile(
      "vsetivli x0, 2, e64, m1, ta, ma; vmv.v.x v9, %0; fmv.d.x ft9, %0; csrw vxrm, %0;"
      ".insn i 0x7b, 5, x20, %0, 0"
      :
      : "r"(value)
      : "ft9");  // eaddie e20
}

static void clobber(int number) {
  load_registers(-1);
  __asm__ volatile("vsetivli x0, 1, e8, m1, ta, ma");
  ++counter;
}

static void* keep_registers(void* index) {
  const long value = 40 + (long)index;
  load_registers(value);
  for (int round = 0; round < 20000; ++round) {
    long vector, floating, extended, length, rounding;
    __asm__ volatile(
        "vmv.x.s %0, v9; fmv.x.d %1, ft9; .insn i 0x7b, 6, %2, x20, 0; csrr %3, vl; csrr %4, vxrm"  // eaddi
        : "=r"(vector), "=r"(floating), "=r"(extended), "=r"(length), "=r"(rounding));
    CHECK(vector == value && floating == value && extended == value && length == 2 &&
          rounding == value % 4);
  }
  return NULL;
}

static void switched_registers(char** unused) { in_threads(3, keep_registers); }

static void signalled_registers(char** unused) {
  signal(SIGALRM, clobber);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 10}, {0, 10}}, NULL);
  keep_registers(NULL);
  CHECK(counter > 5);
}

static void* visit_cores(void* unused) {
  for (int core = 2; core >= 0; --core) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(core, &set);
    CHECK(sched_setaffinity(0, sizeof set, &set) == 0 && sched_getcpu() == core);
  }
  return NULL;
}

static void affinity(char** unused) {
  CHECK(sysconf(_SC_NPROCESSORS_ONLN) == 3);
  in_threads(5, visit_cores);
}

static void* die_holding(void* unused) { return (void*)(long)pthread_mutex_lock(locks); }

static void* sleep_long(void* unused) { return (void*)(long)sleep(1000); }

static void endings(char** unused) {
  pthread_mutexattr_t robust;
  pthread_mutexattr_init(&robust);
  CHECK(pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST) == 0);
  pthread_mutex_init(locks, &robust);
  in_threads(1, die_holding);
  CHECK(pthread_mutex_lock(locks) == EOWNERDEAD);

  pthread_t thread;
  void* result;
  pthread_create(&thread, NULL, sleep_long, NULL);
  sleep(1);
  pthread_cancel(thread);
  CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
  CHECK(clock() < CLOCKS_PER_SEC / 100 && time(NULL) == 1735689601);
  pthread_create(&thread, NULL, sleep_long, NULL);  // exit() must not wait for it.
}

int main(int argc, char** argv) {
  CASE(joins);
  CASE(ring);
  CASE(deadlock);
  CASE(counters);
  CASE(switched_registers);
  CASE(signalled_registers);
  CASE(affinity);
  CASE(endings);
  return 2;
}
