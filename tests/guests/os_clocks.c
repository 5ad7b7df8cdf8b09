// The vDSO, CPU time, and what the auxiliary vector says of the machine.
#define _GNU_SOURCE
#include <errno.h>
#include <farside.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

#include "os_cases.h"

enum { BILLION = 1000000000 };

static long nanoseconds(struct timespec time) { return time.tv_sec * BILLION + time.tv_nsec; }

static long from_library(int clock) {
  struct timespec time;
  CHECK(clock_gettime(clock, &time) == 0 && time.tv_nsec >= 0 && time.tv_nsec < BILLION);
  return nanoseconds(time);
}

static long from_kernel(int clock) {
  struct timespec time;
  CHECK(syscall(SYS_clock_gettime, clock, &time) == 0);
  return nanoseconds(time);
}

// Each round lies close to the turn of a second, and the last is weeks after the start.
static void agree(char** unused) {
  for (long second = 1; second < 8000000; second *= 7) {
    const struct timespec nearly = {second - 1, BILLION - 1500};
    for (int clock = 0; clock < 40; ++clock) {
      struct timespec ours = {0}, kernels = {0};
      const long refused = syscall(SYS_clock_getres, clock, &kernels);
      CHECK(clock_getres(clock, &ours) == refused && nanoseconds(ours) == nanoseconds(kernels));
      CHECK((refused != 0) == (clock == 10 || clock > CLOCK_TAI));
      if (refused != 0) {
        CHECK(clock_gettime(clock, &ours) == -1 && errno == EINVAL);
        continue;
      }
      if (clock == 0) clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &nearly, NULL);
      const long before = from_kernel(clock), middle = from_library(clock);
      CHECK(before < middle && middle < from_kernel(clock));
    }
    struct timeval day;
    const long before = from_kernel(CLOCK_REALTIME) / 1000;
    CHECK(gettimeofday(&day, NULL) == 0);
    const long middle = day.tv_sec * 1000000 + day.tv_usec;
    CHECK(before <= middle && middle <= from_kernel(CLOCK_REALTIME) / 1000);
  }
}

static void read_often(char** unused) {
  from_library(CLOCK_MONOTONIC);
  farside_region_begin("reads");
  for (int round = 0; round < 100; ++round) {
    struct timeval day;
    struct timespec time;
    clock_gettime(round % 2 ? CLOCK_MONOTONIC : CLOCK_REALTIME, &time);
    gettimeofday(&day, NULL);
  }
  farside_region_end("reads");
}

static volatile long flag;

static void wait_for_flag(void) {
  for (long seen; flag == 0;) {
    __asm__ volatile("lr.d %0, (%1); bnez %0, 1f; .4byte 0x00d00073; 1:"  // wrs.nto
                     : "=&r"(seen)
                     : "r"(&flag)
                     : "memory");
  }
}

static void* raise_flag_later(void* unused) {
  usleep(5000);
  flag = 1;
  return NULL;
}

// Prints the microseconds of a wait: on the wall, and the thread's and the process's CPU clocks.
static void wait_times(char** words) {
  static const int clocks[] = {CLOCK_MONOTONIC, CLOCK_THREAD_CPUTIME_ID, CLOCK_PROCESS_CPUTIME_ID};
  pthread_t thread;
  long began[3];
  pthread_create(&thread, NULL, raise_flag_later, NULL);
  for (int index = 0; index < 3; ++index) began[index] = from_library(clocks[index]);
  if (strcmp(words[0], "wrs") == 0) wait_for_flag();
  if (strcmp(words[0], "join") == 0) pthread_join(thread, NULL);
  for (int index = 0; index < 3; ++index) began[index] -= from_library(clocks[index]);
  printf("%ld %ld %ld\n", -began[0] / 1000, -began[1] / 1000, -began[2] / 1000);
}

static void raise_flag(int number) { flag = 1; }

static void profile_a_wait(char** unused) {
  signal(SIGPROF, raise_flag);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {0, 3000}}, NULL);
  wait_for_flag();
}

__attribute__((noinline)) static void read_into_nothing(char** unused) {
  clock_gettime(CLOCK_MONOTONIC, (struct timespec*)(long)flag);
  flag = 1;
}

// The frame after the vDSO's is the C library's, which may have no unwind information itself.
static _Unwind_Reason_Code look_at_frame(struct _Unwind_Context* frame, void* unused) {
  if (flag && _Unwind_GetIP(frame) - (long)clock_gettime < 256) _exit(0);
  flag = _Unwind_GetIP(frame) - getauxval(AT_SYSINFO_EHDR) < 4096;
  return _URC_NO_REASON;
}

static void look_at_frames(int number) {
  _Unwind_Backtrace(look_at_frame, NULL);  // NOLINT(bugprone-signal-handler)
  _exit(1);
}

// From a handler, through its frame and then the vDSO's.
static void unwind(char** unused) {
  signal(SIGSEGV, look_at_frames);
  read_into_nothing(unused);
  exit(1);
}

static void machine(char** unused) {
  printf("%d", getauxval(AT_SYSINFO_EHDR) != 0);
  for (int key = AT_L1I_CACHESIZE; key <= AT_L3_CACHEGEOMETRY; key += 2)
    printf(" %lu/%lu/%lu", getauxval(key), getauxval(key + 1) >> 16, getauxval(key + 1) & 0xffff);
}

// The handler itself needs no stack.
static void least_signal_stack(char** unused) {
  const size_t size = getauxval(AT_MINSIGSTKSZ);
  char* room = malloc(size + 16);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = raise_flag, .sa_flags = SA_ONSTACK}, NULL);
  for (int offset = 0; offset < 16; ++offset) {
    flag = 0;
    CHECK(sigaltstack(&(stack_t){room + offset, 0, size}, NULL) == 0);
    __asm__ volatile(".4byte 0xcc00f057");  // vsetivli zero, 1, e8, m1, ta, ma
    CHECK(raise(SIGUSR1) == 0 && flag == 1);
  }
}

int main(int argc, char** argv) {
  CASE(agree);
  CASE(read_often);
  CASE(wait_times);
  CASE(profile_a_wait);
  CASE(read_into_nothing);
  CASE(unwind);
  CASE(machine);
  CASE(least_signal_stack);
  return 2;
}
