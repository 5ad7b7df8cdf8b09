// Checks the allocator, and the routines that glibc cannot be asked about. Build with -fno-builtin.
#define _GNU_SOURCE
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "os_cases.h"

#define SLOTS 300
#define MIB (1L << 20)

static uint64_t draw(uint64_t* state, uint64_t below) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (*state >> 33) % below;
}

// A block starts with its usable size. Its other words depend on that, all of them in a small block
// and enough in a large one, so two blocks that overlap spoil each other.
static size_t next_word(size_t at, size_t words) {
  return at < 64 || at + 80 > words ? at + 1 : at + 16;
}

static void fill(size_t* block, size_t bytes) {
  const size_t usable = malloc_usable_size(block);
  CHECK((uintptr_t)block % 16 == 0 && usable >= bytes && usable % 8 == 0);
  for (size_t at = 0; at < usable / 8; at = next_word(at, usable / 8)) block[at] = usable + at;
}

static void verify(const size_t* block, size_t usable, size_t bytes) {
  for (size_t at = 0; at < usable / 8 && at < bytes / 8; at = next_word(at, usable / 8)) {
    CHECK(block[at] == usable + at);
  }
}

// Threads share the slots, so each frees and resizes blocks of the others.
static size_t* _Atomic slots[SLOTS];

static void replace(uint64_t* state, size_t largest) {
  const size_t limits[] = {64, 160, 160, 1100, 1100, 5000, 70000, largest};
  const size_t bytes = draw(state, limits[draw(state, draw(state, 8) ? 6 : 8)]);
  size_t* _Atomic* const slot = &slots[draw(state, SLOTS)];
  size_t* block = atomic_exchange(slot, NULL);
  const size_t usable = malloc_usable_size(block);
  verify(block, usable, usable);
  const uint64_t how = draw(state, 6);
  if (how > 1) free(block);
  if (how <= 1) {
    block = realloc(block, bytes + 1);  // NOLINT(bugprone-suspicious-realloc-usage)
    verify(block, usable, bytes + 1);
  } else if (how == 2) {
    block = calloc(bytes, 1);
    for (size_t at = 0; at < bytes / 8; ++at) CHECK(block[at] == 0);
  } else if (how == 3) {
    const size_t alignment = 8UL << draw(state, 12);
    CHECK(posix_memalign((void**)&block, alignment, bytes) == 0);
    CHECK((uintptr_t)block % alignment == 0);
  } else {
    block = malloc(bytes);
  }
  CHECK(block != NULL);
  fill(block, bytes);
  free(atomic_exchange(slot, block));
}

static void empty_slots(void) {
  for (int i = 0; i < SLOTS; ++i) {
    size_t* const block = atomic_exchange(&slots[i], NULL);
    verify(block, malloc_usable_size(block), SIZE_MAX);
    free(block);
  }
}

static void* churn(void* seed) {
  uint64_t state = (uintptr_t)seed;
  for (int step = 0; step < 1500; ++step) replace(&state, 600000);
  return NULL;
}

// Between rounds the program takes memory by sbrk too, so the heap is in several pieces.
static void alone(char** arguments) {
  char* own[12];
  for (long round = 0; round < 12; ++round) {
    churn((void*)round);
    own[round] = memset(sbrk(round % 2 ? 0 : 1001), 7, round % 2 ? 0 : 1001);
    if (round % 3 == 0) empty_slots();
  }
  empty_slots();
  for (int round = 0; round < 12; round += 2) CHECK(own[round][0] == 7 && own[round][1000] == 7);
}

static void in_threads(void* (*work)(void*), long count) {
  pthread_t threads[40];
  for (long i = 0; i < count; ++i) CHECK(pthread_create(&threads[i], NULL, work, (void*)i) == 0);
  for (long i = 0; i < count; ++i) pthread_join(threads[i], NULL);
}

static void together(char** arguments) {
  free(malloc(1));
  in_threads(churn, strtol(arguments[0], NULL, 10));
  empty_slots();
}

// Blocks of 100 KiB stay in the arena, and this many outgrow its first heap.
static void* fill_heaps(void* unused) {
  static size_t* blocks[1500];
  for (int round = 0; round < 2; ++round) {
    for (int i = 0; i < 1500; ++i) (blocks[i] = malloc(100 << 10))[0] = i;
    for (size_t i = 0; i < 1500; ++i) CHECK(blocks[i][0] == i);
    for (int i = 0; i < 1500; ++i) free(blocks[i * 7 % 1500]);
  }
  return unused;
}

static void large_thread(char** arguments) {
  free(malloc(1));
  in_threads(fill_heaps, 1);
}

static pthread_key_t late_key;
static char* last_block;

static void allocate_late(void* block) {
  free(block);
  free(malloc(40));
}

static void* allocate_briefly(void* unused) {
  free(last_block = malloc(500));
  if (late_key == 0) pthread_key_create(&late_key, allocate_late);  // After the allocator's own.
  pthread_setspecific(late_key, malloc(40));
  return unused;
}

// A thread that ends leaves its arena and its cached blocks to the next.
static void short_threads(char** arguments) {
  free(malloc(1));
  in_threads(allocate_briefly, 1);
  const char* const first = last_block;
  for (int i = 0; i < 200; ++i) in_threads(allocate_briefly, 1);
  CHECK(labs(last_block - first) < 4096);
}

// Once all is freed, the pieces have coalesced and the break has come down.
static void gives_back(char** arguments) {
  static void* blocks[20000];
  free(malloc(1));
  const char* const before = sbrk(0);
  for (int i = 0; i < 20000; ++i) blocks[i] = malloc(2000 + i % 500);
  CHECK((char*)sbrk(0) - before > 40 * MIB && (char*)sbrk(0) - before < 44 * MIB);
  for (int i = 0; i < 20000; ++i) free(blocks[i * 7 % 20000]);
  CHECK((char*)sbrk(0) - before <= 4096);
}

#define REFUSED(call) (errno = 0, CHECK((call) == NULL && errno == ENOMEM))

static void refusals(char** arguments) {
  char* const block = strdup("kept");
  for (volatile size_t huge = SIZE_MAX; huge > 1L << 40; huge /= 2) {
    void* aligned = NULL;
    REFUSED(malloc(huge));
    REFUSED(calloc(huge, 3));
    REFUSED(realloc(block, huge));
    REFUSED(reallocarray(block, huge, 5));
    REFUSED(aligned_alloc(64, huge));
    REFUSED(aligned_alloc(huge / 2 + 1, 64));
    CHECK(posix_memalign(&aligned, 64, huge) == ENOMEM && aligned == NULL);
    CHECK(posix_memalign(&aligned, huge, 64) == EINVAL);
  }
  CHECK(strcmp(block, "kept") == 0 && realloc(block, 0) == NULL);
  CHECK(malloc(0) != malloc(0) && malloc_usable_size(NULL) == 0);
  CHECK((uintptr_t)valloc(1) % 4096 == 0 && (uintptr_t)memalign(2 * MIB, 1) % (2 * MIB) == 0);
  // What the rest of the C library allocates, the program can free.
  char* printed;
  CHECK(asprintf(&printed, "%d", 1) == 1 && malloc_usable_size(printed) == 24);
  CHECK(malloc_usable_size(wcsdup(L"wide")) == 24);
}

static int ascending(const void* left, const void* right) { return *(int*)left - *(int*)right; }

static void sorts_with_no_memory(char** arguments) {
  static int numbers[5003];
  for (size_t bytes = 16 * MIB; bytes > 0; bytes /= 2) {
    while (malloc(bytes) != NULL) continue;
  }
  for (int i = 0; i < 5003; ++i) numbers[i] = i * 1234 % 5003;
  qsort(numbers, 5003, sizeof *numbers, ascending);
  for (int i = 0; i < 5003; ++i) CHECK(numbers[i] == i);
}

static void frees_twice(char** arguments) {
  void* blocks[10];
  for (int i = 0; i < 10; ++i) blocks[i] = malloc(strtol(arguments[0], NULL, 10));
  for (int i = 0; i < 9; ++i) free(blocks[i]);
  free(blocks[strtol(arguments[1], NULL, 10)]);
}

static void truncates(char** arguments) {
  char to[] = "12345";
  CHECK(strlcpy(to, "abc", 0) == 3 && strcmp(to, "12345") == 0);
  CHECK(strlcpy(to, "abc", 3) == 3 && memcmp(to, "ab\00045", 6) == 0);
  CHECK(strlcpy(to, "abc", 6) == 3 && memcmp(to, "abc\0005", 6) == 0);
}

static void clocks(char** arguments) {
  struct timespec now;
  struct timeval coarse;
  for (int i = 0; i < 100; ++i) {
    CHECK(clock_gettime(CLOCK_REALTIME, &now) == 0 && gettimeofday(&coarse, NULL) == 0);
    CHECK(coarse.tv_sec - now.tv_sec <= 1 && labs(time(NULL) - now.tv_sec) <= 1);
  }
  CHECK(clock_gettime(1234, &now) == -1 && errno == EINVAL);
}

int main(int argc, char** argv) {
  CASE(alone);
  CASE(together);
  CASE(large_thread);
  CASE(short_threads);
  CASE(gives_back);
  CASE(refusals);
  CASE(sorts_with_no_memory);
  CASE(frees_twice);
  CASE(truncates);
  CASE(clocks);
  return 2;
}
