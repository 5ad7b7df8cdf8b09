// Programs for a node whose cores differ. Compile with -march=rv64gcv -fno-vectorize.
#define _GNU_SOURCE
#include <errno.h>
#include <farside.h>
#include <farside_engine.h>
#include <fenv.h>
#include <inttypes.h>
#include <pthread.h>
#include <riscv_vector.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>
#include <xbgas.h>

#include "os_cases.h"

#define KEPT __attribute__((noinline)) static
enum { PAGE = 4096, PAGE_WORDS = PAGE / 8 };

static void* fresh(size_t pages) {
  void* memory =
      mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(memory != MAP_FAILED);
  return memory;
}

static void use_vectors(void) { __asm__ volatile("vsetivli zero, 1, e64, m1, ta, ma"); }

static void in_threads(long count, void* (*work)(void*)) {
  pthread_t threads[32];
  for (long index = 0; index < count; ++index)
    CHECK(pthread_create(&threads[index], NULL, work, (void*)index) == 0);
  for (long index = 0; index < count; ++index) CHECK(pthread_join(threads[index], NULL) == 0);
}

// ---- An ordinary RVV program, which prints the same on any machine that can run it.

// Adding in place shows an element that is done twice after a fault, or not at all.
KEPT void add_indices(uint64_t* words, size_t count) {
  for (size_t done = 0, step; done < count; done += step) {
    step = __riscv_vsetvl_e64m8(count - done);
    const vuint64m8_t indices = __riscv_vadd(__riscv_vid_v_u64m8(step), done, step);
    __riscv_vse64(words + done,
                  __riscv_vadd(__riscv_vle64_v_u64m8(words + done, step), indices, step), step);
  }
}

KEPT uint64_t sum(const uint64_t* words, size_t count) {
  vuint64m1_t total = __riscv_vmv_s_x_u64m1(0, 1);
  for (size_t done = 0, step; done < count; done += step) {
    step = __riscv_vsetvl_e64m8(count - done);
    total = __riscv_vredsum(__riscv_vle64_v_u64m8(words + done, step), total, step);
  }
  return __riscv_vmv_x(total);
}

KEPT uint32_t third_of(float value) {
  const vfloat32m1_t third = __riscv_vfdiv(__riscv_vfmv_v_f_f32m1(value, 1), 3.0F, 1);
  return __riscv_vmv_x(__riscv_vreinterpret_u32m1(third));
}

// The words start part-way into a page, so faults come in the middle of instructions.
static void across_faults(void) {
  uint64_t* words = (uint64_t*)fresh(5) + 3;
  for (int pass = 1; pass <= 2; ++pass) {
    add_indices(words, 4 * PAGE_WORDS);
    printf("pass %d: %" PRIu64 "\n", pass, sum(words, 4 * PAGE_WORDS));
  }
}

static void across_rounding_modes(void) {
  for (unsigned mode = 0; mode < 4; ++mode) {
    uint64_t flags, halved;
    __asm__ volatile("fsrm %0\nfsflags zero\ncsrw vxrm, %0" : : "r"(mode) : "memory");
    getppid();
    volatile float one = 1;
    const uint32_t up = third_of(one), down = third_of(-one);
    getppid();
    __asm__ volatile("frflags %0" : "=r"(flags) : : "memory");
    __asm__ volatile(
        "vsetivli zero, 1, e64, m1, ta, ma\nvmv.v.i v1, 5\nvssrl.vi v1, v1, 1\n"
        "vmv.x.s %0, v1"
        : "=r"(halved)::"v1");
    __asm__ volatile("fsrmi 0" : : : "memory");
    printf("mode %u: %x %x, flags %" PRIx64 ", half %" PRIu64 "\n", mode, up, down, flags, halved);
  }
}

static volatile int alarms;
static int gentle;  // For qemu-user 7, which keeps no vector state in a signal frame.

static void on_alarm(int number) {
  if (!gentle)
    __asm__ volatile("vsetivli zero, 1, e8, m1, ta, ma\nvmv.v.i v1, -1\nfsrmi 3" ::: "v1");
  alarms = alarms + 1;
}

// The loop ends only if signals reach it, and agrees with itself only if they leave no trace.
static void across_signals(void) {
  signal(SIGALRM, on_alarm);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 60}, {0, 60}}, NULL);
  uint64_t turns, counted, mode;
  __asm__ volatile(
      "li %0, 0\nvsetivli zero, 2, e64, m1, ta, ma\nvmv.v.i v1, 0\n"
      "1: vadd.vi v1, v1, 1\naddi %0, %0, 1\nlw %1, (%3)\nblt %1, %4, 1b\n"
      "vslidedown.vi v1, v1, 1\nvmv.x.s %1, v1\nfrrm %2"
      : "=&r"(turns), "=&r"(counted), "=&r"(mode)
      : "r"(&alarms), "r"(3)
      : "v1", "memory");
  setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  printf("signals: %s, mode %" PRIu64 "\n", turns == counted ? "same" : "DIFFERENT", mode);
}

static uint64_t* doomed;
static atomic_int reading;
static sigjmp_buf escape;
static volatile uintptr_t refused;

static void on_fault(int number, siginfo_t* info, void* context) {
  refused = (uintptr_t)info->si_addr;
  siglongjmp(escape, number);
}

static void catch(int number) {
  sigaction(number, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
}

static void* unmap_when_read(void* unused) {
  while (!reading) usleep(5);
  CHECK(munmap(doomed, PAGE) == 0);
  return NULL;
}

static void across_unmapping(void) {
  doomed = fresh(1);
  add_indices(doomed, PAGE_WORDS);
  catch(SIGSEGV);
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, unmap_when_read, NULL) == 0);
  if (sigsetjmp(escape, 1) == 0) {
    for (;; reading = 1) {
      __asm__ volatile("" : : : "memory");
      CHECK(sum(doomed, PAGE_WORDS) == PAGE_WORDS * (PAGE_WORDS - 1) / 2);
    }
  }
  pthread_join(thread, NULL);
  printf("unmapped: %s\n", refused - (uintptr_t)doomed < PAGE ? "its page" : "ELSEWHERE");
}

static void ordinary(char** words) {
  gentle = words[0] != NULL;
  across_faults();
  across_rounding_modes();
  across_signals();
  across_unmapping();
  catch(SIGILL);
  const int number = sigsetjmp(escape, 1);
  if (number == 0) __asm__ volatile(".insn 4, 0xfe00b057");  // Reserved, among the vector words.
  printf("reserved word: signal %d\n", number);
}

// ---- Queues.

static atomic_long asked, served;
static long threads, order[32];

// Each asks well after the one before, and the first stays until all have.
static void* queue_up(void* index) {
  while (asked != (long)index) sched_yield();
  for (const uint64_t until = farside_cycles() + 20000; farside_cycles() < until;) {
  }
  ++asked;
  use_vectors();
  order[served++] = (long)index;
  while (asked != threads) {
  }
  return NULL;
}

static void in_order(char** words) {
  threads = strtol(words[0], NULL, 10);
  in_threads(threads, queue_up);
  for (long index = 0; index < threads; ++index) printf("%ld ", order[index]);
}

static uint64_t arrived;

// Nobody leaves until all have been on the vector core.
static void* meet_spinning(void* unused) {
  use_vectors();
  __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
  while (__atomic_load_n(&arrived, __ATOMIC_SEQ_CST) != (uint64_t)threads) use_vectors();
  return NULL;
}

static void* meet_waiting(void* unused) {
  use_vectors();
  __atomic_fetch_add(&arrived, 1, __ATOMIC_SEQ_CST);
  xbgas_wait_for(&arrived, threads);
  return NULL;
}

static void meet(char** words) {
  threads = strtol(words[1], NULL, 10);
  in_threads(threads, strcmp(words[0], "spinning") == 0 ? meet_spinning : meet_waiting);
}

static void* hog(void* unused) {
  while (1) use_vectors();
}

static void exits_under_them(char** unused) {
  pthread_t thread;
  for (int index = 0; index < 4; ++index) pthread_create(&thread, NULL, hog, NULL);
  usleep(50);
}

static void stuck(char** unused) {
  use_vectors();
  xbgas_wait_for(&arrived, 1);
}

static atomic_int working;

static void* work_on_vectors(void* unused) {
  use_vectors();
  for (working = 1; working == 1;) {
  }
  return NULL;
}

// On one ordinary core, this goes on while the other thread is away. Each munmap recalls that one.
static void beside(char** words) {
  pthread_t thread;
  pthread_create(&thread, NULL, work_on_vectors, NULL);
  while (!working) sched_yield();
  farside_region_begin("beside");
  if (words[0] != NULL) {
    char* page = fresh(1);
    *(volatile char*)page = 1;
    munmap(page, PAGE);
  }
  for (volatile int turn = 0; turn < 2000; ++turn) {
  }
  farside_region_end("beside");
  working = 2;
  pthread_join(thread, NULL);
}

// ---- Hints, and what a program is told.

static void hints(char** unused) {
  const long vectors = FARSIDE_EXTENSION('v');
  const int results[] = {farside_hint_extensions(vectors), farside_hint_extensions(vectors),
                         farside_hint_extensions(FARSIDE_XBGAS),
                         farside_hint_extensions(vectors | FARSIDE_XBGAS),
                         farside_hint_extensions(FARSIDE_EXTENSION('q'))};
  farside_hint_home();
  for (int index = 0; index < 5; ++index) printf("%s ", results[index] == 0 ? "yes" : "no");
}

__attribute__((target("arch=rv64gc"), noinline)) static void machine(char** unused) {
  cpu_set_t second;
  CPU_ZERO(&second);
  CPU_SET(1, &second);
  struct {
    int64_t key, value;
  } probe = {4};
  syscall(258, &probe, 1, 0, NULL, 0);
  printf("%ld cores, hwcap %d, hwprobe %d, ", sysconf(_SC_NPROCESSORS_ONLN),
         (getauxval(AT_HWCAP) & FARSIDE_EXTENSION('v')) != 0, (probe.value & 4) != 0);
  printf("core 1 %s\n", sched_setaffinity(0, sizeof second, &second) == 0 ? "seen" : "hidden");
}

// ---- With the allocation engine.

static void first_touches(char** unused) {
  uint64_t* words = fresh(8);
  use_vectors();
  farside_region_begin("touch");
  for (size_t page = 0; page < 8; ++page)
    __riscv_vse64(words + page * PAGE_WORDS, __riscv_vmv_v_x_u64m1(page, 1), 1);
  farside_alloc_ioctl(0, 0);
  use_vectors();
  farside_region_end("touch");
  CHECK(sum(words, 8 * PAGE_WORDS) == 28);
}

int main(int argc, char** argv) {
  CASE(ordinary);
  CASE(in_order);
  CASE(meet);
  CASE(exits_under_them);
  CASE(stuck);
  CASE(beside);
  CASE(hints);
  CASE(machine);
  CASE(first_touches);
  return 2;
}
