// Executes random instructions with random registers: fuzz_instructions SEED TRIALS
// core|accelerator
#define _GNU_SOURCE
#include <farside_accelerator.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>

#include "fuzz_random.h"

enum { ARENA_PAGES = 64, TRIAL_WORDS = 4, ECALL = 0x73, EBREAK = 0x00100073, RETURN = 0x8067 };
enum { VECTOR_MAGIC = 0x53465457, FRAME_REGISTERS = 176, FRAME_RECORDS = 952 };

static uint32_t* code;
static char* arena;  // With a hole and a page that is only read.
static uint64_t trials, begun;

static uint32_t instruction(void) {
  static const uint8_t opcodes[] = {0x57, 0x57, 0x57, 0x57, 0x07, 0x07, 0x27, 0x27, 0x2f, 0x73,
                                    0x53, 0x43, 0x03, 0x23, 0x33, 0x0f, 0x0b, 0x77, 0x7b, 0x6b};
  uint32_t word = (uint32_t)random_word();
  if (!one_in(8)) word = (word & ~0x7fU) | ONE_OF(opcodes);
  const uint32_t opcode = word & 0x7f;
  // Register groups must be aligned, and most of these opcodes' other bits must be 0.
  if (one_in(2)) word &= ~(7U << 7 | 7U << 15 | 7U << 20);
  if ((opcode == 0x07 || opcode == 0x27) && !one_in(4)) word &= one_in(2) ? 0x0fffffff : 0xefffffff;
  if (opcode == 0x0b && !one_in(4)) word &= 0x01ff9fff;
  if (opcode == 0x73 && one_in(2)) word = (word & 0xfffff) | (below(2) * 0xc20 + below(16)) << 20;
  if (opcode == 0x73 && one_in(4)) word = 0x73 | (below(4) << 8 | below(32)) << 20;
  // A bulk transfer that goes astray ends the run.
  return word == ECALL || (opcode == 0x5b && !one_in(8)) ? instruction() : word;
}

static uint64_t pointer(void) {
  return (uint64_t)arena + PAGE * below(ARENA_PAGES) - (one_in(2) ? 8 * below(40) : below(80));
}

// Every trial ends in a signal, whose frame this rewrites to begin the next.
static void next_trial(int number, siginfo_t* info, void* context) {
  (void)number, (void)info;
  if (begun == trials) farside_call(SYS_exit_group, 0, 0, 0);
  uint64_t* const x = (uint64_t*)((char*)context + FRAME_REGISTERS);
  x[0] = (uint64_t)&code[TRIAL_WORDS * begun++];
  for (int index = 1; index < 32; ++index) x[index] = one_in(3) ? awkward() : pointer();
  x[32 + below(32)] = awkward();
  uint64_t* record = (uint64_t*)((char*)context + FRAME_RECORDS);
  if ((uint32_t)record[0] == VECTOR_MAGIC) {
    record[1] = one_in(8) ? awkward() : 0;                                          // vstart
    record[2] = one_in(2) ? awkward() : 4096;                                       // vl
    record[3] = one_in(32) ? awkward() : below(4) << 6 | below(4) << 3 | below(8);  // vtype
    record[7 + below(4 * record[5])] = awkward();
    record += record[0] >> 35;
  }
  memset(record + 1, 0, 32 * sizeof *record);
  if (one_in(100)) record[1 + below(32)] = one_in(2) ? 1 : awkward();  // A namespace.
}

static void on_the_core(void) {
  static char stack[1 << 16];
  static const int endings[] = {SIGILL, SIGTRAP, SIGSEGV, SIGBUS, SIGALRM};
  struct sigaction action = {.sa_sigaction = next_trial, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigfillset(&action.sa_mask);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t index = 0; index < sizeof endings / sizeof *endings; ++index)
    sigaction(endings[index], &action, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 20}, {0, 20}}, NULL);
  __asm__ volatile("vsetvli t0, zero, e8, m8, ta, ma; vid.v v8; ebreak" : : : "t0");
}

// The accelerator's first fault ends the run, so this mostly keeps within the rules.
static void misbehave(void* unused) {
  (void)unused;
  for (uint64_t done = 0; done < trials; ++done) {
    const uint64_t shared = (uint64_t)arena + 8 * below(PAGE * (ARENA_PAGES / 2 - 4) / 8);
    char* const local = (char*)farside_scratchpad() + below(PAGE);
    switch (below(one_in(40) ? 9 : 6)) {
      case 0:
        __atomic_fetch_add((uint64_t*)shared, 1, __ATOMIC_RELAXED);
        break;
      case 1:
        farside_dma_start(local, (char*)shared + below(8), below(2 * PAGE));
        break;
      case 2:
        farside_dma_start((char*)shared + below(8), local, below(2 * PAGE));
        break;
      case 3:  // A slice that is nearly what the last walk allows.
        farside_write(FARSIDE_RAB_BEGIN, shared / PAGE * PAGE);
        farside_write(FARSIDE_RAB_END, shared / PAGE * PAGE + (one_in(2) ? PAGE : awkward()));
        farside_write(FARSIDE_RAB_PHYSICAL,
                      ((volatile uint64_t*)FARSIDE_TABLES)[shared / PAGE % 512] >> 10 << 12);
        farside_write(FARSIDE_RAB_COMMIT, (3 + below(4)) << FARSIDE_SLICE_SHIFT | below(16));
        break;
      case 4:
        farside_write(FARSIDE_EVENT_RETRY, shared / PAGE * PAGE + below(32));
        break;
      case 5:
        farside_write(FARSIDE_RAB_PROBE, shared / PAGE * PAGE + below(32));
        farside_write(FARSIDE_RAB_FORWARD, FARSIDE_FIRST_DATA_SLICE);
        break;
      case 6:
        farside_write(below(FARSIDE_REGISTER_COUNT + 1), one_in(2) ? awkward() : pointer());
        break;
      case 7:
        farside_read(below(FARSIDE_REGISTER_COUNT + 1));
        break;
      default:
        ((void (*)(uint64_t, uint64_t))&code[TRIAL_WORDS * done])(pointer(), awkward());
    }
  }
}

static void on_the_accelerator(void) {
  if (one_in(8)) farside_call(9401, (long)awkward(), (long)awkward(), 0);
  farside_offload_start(misbehave, NULL);
  for (int round = 0; round < 20; ++round)
    madvise(arena + PAGE * below(ARENA_PAGES / 2), PAGE * below(8), MADV_DONTNEED);
  if (!one_in(4)) farside_offload_wait();
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  random_state = strtoull(argv[1], NULL, 10);
  trials = strtoull(argv[2], NULL, 10);
  const bool offloads = strcmp(argv[3], "accelerator") == 0;
  const int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;
  arena = mmap((void*)0x800000000, ARENA_PAGES * PAGE, PROT_READ | PROT_WRITE, anonymous, -1, 0);
  munmap(arena + 40 * PAGE, PAGE);
  mprotect(arena + 50 * PAGE, PAGE, PROT_READ);
  const size_t size = trials * TRIAL_WORDS * sizeof *code;
  code = mmap(NULL, size, PROT_READ | PROT_WRITE, anonymous, -1, 0);
  for (size_t index = 0; index < trials * TRIAL_WORDS; ++index) {
    const bool ends = index % TRIAL_WORDS >= (offloads ? 1 : TRIAL_WORDS - 1);
    code[index] = !ends ? instruction() : offloads ? RETURN : EBREAK;
  }
  mprotect(code, size, PROT_READ | PROT_EXEC);
  (offloads ? on_the_accelerator : on_the_core)();
}
