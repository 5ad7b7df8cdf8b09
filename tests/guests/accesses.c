// Carries out the steps that tests/fuzz/accesses.py gives on standard input, and writes a word for
// each of its own.
#define _GNU_SOURCE
#include <farside_accelerator.h>
#include <setjmp.h>
#include <shmem.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xbgas.h>

// clang-format off
enum Kind {
  BARRIER, MAP, UNMAP, PROTECT, DISCARD, MOVE,
  LOAD, STORE, ADD, SWAP_IF, VECTOR_LOAD, VECTOR_STORE, STRIDED_LOAD, SCATTER, OFFLOAD,
  FAR_LOAD, FAR_STORE, FAR_ADD, FAR_SWAP_IF, BULK_LOAD, BULK_STORE, COUNT, FAR_COUNT,
};
// clang-format on

struct Step {
  uint64_t node, kind, space;
  char* at;
  uint64_t size, value;
};

enum { MOST_STEPS = 8192, MOST_WORDS = 1024, FAULTED = 0xfa17 };

static struct Step steps[MOST_STEPS];
static uint64_t results[MOST_STEPS], words[MOST_WORDS + 1];
static sigjmp_buf after_fault;

static void* pattern(const struct Step* step) {
  for (size_t index = 0; 8 * index < step->size; ++index) words[index] = step->value * (index + 1);
  return words;
}

static void* cleared(size_t size) {
  words[size / 8] = 0;
  return words;
}

static uint64_t checksum(size_t size) {
  uint64_t sum = 0;
  for (size_t index = 0; 8 * index < size; ++index) sum += words[index] * (2 * index + 1);
  return sum;
}

#define VECTORS "v0", "v8", "v9", "v10", "v11", "v12", "v13", "v14", "v15", "vl", "vtype", "memory"

static void vector_copy(char* to, const char* from, size_t size) {
  for (size_t done = 0, part = 0; done < size; done += part) {
    __asm__ volatile("vsetvli %0, %1, e8, m8, ta, ma; vle8.v v8, (%2); vse8.v v8, (%3)"
                     : "=&r"(part)
                     : "r"(size - done), "r"(from + done), "r"(to + done)
                     : VECTORS);
  }
}

// Eight words, `size` bytes apart.
static uint64_t strided_load(const struct Step* step) {
  __asm__ volatile("vsetivli zero, 8, e64, m4, ta, ma; vlse64.v v8, (%0), %1; vse64.v v8, (%2)"
                   :
                   : "r"(step->at), "r"(step->size), "r"(words)
                   : VECTORS);
  return checksum(64);
}

// Stores the value to those of the same eight words that its low bits pick.
static void scatter(const struct Step* step) {
  __asm__ volatile(
      "vsetivli zero, 8, e64, m4, ta, ma; vmv.s.x v0, %2; vmv.v.x v8, %2; vid.v v12\n"
      "vmul.vx v12, v12, %1; vsoxei64.v v8, (%0), v12, v0.t"
      :
      : "r"(step->at), "r"(step->size), "r"(step->value)
      : VECTORS);
}

static void add_on_the_accelerator(void* argument) {
  const struct Step* step = argument;
  if (farside_worker() == 0) __atomic_fetch_add((uint64_t*)step->at, step->value, __ATOMIC_RELAXED);
}

// Plain accesses, so that a misaligned one stays one instruction.
#define BY_SIZE(what) (size == 1 ? what(8) : size == 2 ? what(16) : size == 4 ? what(32) : what(64))
#define LOCAL_LOAD(bits) *(volatile uint##bits##_t*)at
#define LOCAL_STORE(bits) (*(volatile uint##bits##_t*)at = value)
#define REMOTE_LOAD(bits) xbgas_load##bits(space, at)
#define REMOTE_STORE(bits) xbgas_store##bits(space, at, value)

static uint64_t carry_out(struct Step* step) {
  const uint64_t space = step->space, size = step->size, value = step->value;
  char* const at = step->at;
  uint64_t expected = size;
  // clang-format off
  switch (step->kind) {
    case BARRIER: return xbgas_fence(), shmem_barrier_all(), 0;
    case MAP: return (char*)mmap(at, size, (int)value, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) - at;
    case UNMAP: return munmap(at, size);
    case PROTECT: return mprotect(at, size, (int)value);
    case DISCARD: return madvise(at, size, MADV_DONTNEED);
    case MOVE: return (uint64_t)mremap(at, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, value) - value;
    case LOAD: return BY_SIZE(LOCAL_LOAD);
    case STORE: return BY_SIZE(LOCAL_STORE), 0;
    case ADD: return __atomic_fetch_add((uint64_t*)at, value, __ATOMIC_RELAXED);
    case SWAP_IF:
      __atomic_compare_exchange_n((uint64_t*)at, &expected, value, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
      return expected;
    case VECTOR_LOAD: return vector_copy(cleared(size), at, size), checksum(size);
    case VECTOR_STORE: return vector_copy(at, pattern(step), size), 0;
    case STRIDED_LOAD: return strided_load(step);
    case SCATTER: return scatter(step), 0;
    case OFFLOAD: return farside_offload(add_on_the_accelerator, step);
    case FAR_LOAD: return BY_SIZE(REMOTE_LOAD);
    case FAR_STORE: return BY_SIZE(REMOTE_STORE), 0;
    case FAR_ADD: return xbgas_fetch_add64(space, at, value);
    case FAR_SWAP_IF: return xbgas_compare_swap64(space, at, size, value);
    case BULK_LOAD: return xbgas_bulk_load(cleared(size), space, at, size), xbgas_fence(), checksum(size);
    case BULK_STORE: return xbgas_bulk_store(space, at, pattern(step), size), xbgas_fence(), 0;
    case COUNT:
      while (!__atomic_compare_exchange_n((uint64_t*)at, &expected, expected + value, 1, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) continue;
      return 0;
    default: return xbgas_add64(space, at, value), 0;
  }
  // clang-format on
}

static void skip_step(int number) { siglongjmp(after_fault, number); }

int main(void) {
  static size_t next, done;
  shmem_init();
  const uint64_t me = shmem_my_pe();
  const size_t count = read(STDIN_FILENO, steps, sizeof steps) / sizeof *steps;
  signal(SIGSEGV, skip_step);
  if (sigsetjmp(after_fault, 1) != 0) results[done++] = FAULTED;
  while (next < count) {
    struct Step* step = &steps[next++];
    if (step->node != me) continue;
    __asm__ volatile("" : : : "memory");  // A fault must find `next` stored.
    const uint64_t result = carry_out(step);
    results[done++] = result;
    if (step->space == me + 1) xbgas_fence();  // A later local access must not overtake the NIC.
  }
  write(STDOUT_FILENO, results, done * sizeof *results);
  shmem_finalize();
}
