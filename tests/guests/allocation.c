// allocation CASE [NUMBER...]: first touches, and everything that may later happen to their pages.
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <assert.h>
#include <errno.h>
#include <farside_engine.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, WORDS = PAGE / 8, RW = PROT_READ | PROT_WRITE };
typedef volatile long* Words;

static long number[4];
static sigjmp_buf escape;

// Far from the program and its stack, and aligned for any pool.
static Words fresh(long pages) {
  static char* next = (char*)(1L << 36) + (1 << 20);
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | (pages > 4096 ? MAP_NORESERVE : 0);
  void* area = mmap(next, pages * PAGE, RW, flags, -1, 0);
  assert(area == next);
  next += (pages + 64) / 64 * 64 * PAGE;
  return area;
}

static void fill(Words area, long pages) {
  for (long page = 0; page < pages; ++page) {
    assert(area[page * WORDS] == 0 && area[page * WORDS + WORDS - 1] == 0);
    area[page * WORDS] = area[page * WORDS + WORDS - 1] = page + 1;
  }
}

static void check(Words area, long first, long end) {
  for (long page = first; page < end; ++page) {
    assert(area[page * WORDS] == page + 1 && area[page * WORDS + WORDS - 1] == page + 1);
  }
}

static void on_fault(int signal_number) { siglongjmp(escape, signal_number); }

static int faults(Words word, int write) {
  signal(SIGSEGV, on_fault);
  if (sigsetjmp(escape, 1) != 0) return 1;
  if (write) {
    *word = *word;
  } else {
    (void)*word;
  }
  return 0;
}

static void compute(long steps) {
  for (; steps > 0; --steps) __asm__ volatile("");
}

static void* add_to_each_page(void* area) {
  for (long page = 0; page < 64; ++page) __atomic_fetch_add((long*)area + page * WORDS, 1, 0);
  return NULL;
}

static void threads(void) {
  Words area = fresh(64);
  pthread_t others[3];
  for (int i = 0; i < 3; ++i) pthread_create(&others[i], NULL, add_to_each_page, (void*)area);
  add_to_each_page((void*)area);
  for (int i = 0; i < 3; ++i) pthread_join(others[i], NULL);
  for (long page = 0; page < 64; ++page) assert(area[page * WORDS] == 4);
}

static void reuse(void) {
  Words area = fresh(80);  // More than a TLB holds.
  for (int round = 0; round < 3; ++round) {
    fill(area, 80);
    check(area, 0, 80);
    madvise((void*)area, 80 * PAGE, MADV_DONTNEED);
  }
  fill(area, 80);
  munmap((void*)(area + 10 * WORDS), 5 * PAGE);
  assert(faults(area + 10 * WORDS, 0) && faults(area + 14 * WORDS, 0));
  check(area, 15, 80);
  assert(mmap((void*)area, 20 * PAGE, RW, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == area);
  fill(area, 20);
  check(area, 0, 80);
  munmap((void*)area, 80 * PAGE);
}

static void protect_and_move(void) {
  Words area = fresh(8), to = fresh(16);
  fill(area, 6);
  mprotect((void*)area, 2 * PAGE, PROT_READ);
  assert(faults(area, 1) && !faults(area, 0) && !faults(area + 2 * WORDS, 1));
  mprotect((void*)area, 8 * PAGE, PROT_NONE);
  assert(faults(area + 3 * WORDS, 0) && faults(area + 7 * WORDS, 0));
  assert(mremap((void*)area, 8 * PAGE, 8 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to);
  assert(faults(to, 0));
  mprotect((void*)to, 8 * PAGE, RW);
  check(to, 0, 6);
  fill(to + 6 * WORDS, 4);
  assert(mremap((void*)to, 8 * PAGE, 12 * PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, area) == area);
  assert(faults(to, 0));
  check(area, 0, 6);
  check(area + 6 * WORDS, 0, 2);
  fill(area + 8 * WORDS, 4);

  Words sealed = fresh(1);  // Placed as read-only, then opened.
  mprotect((void*)sealed, PAGE, PROT_READ);
  assert(*sealed == 0 && faults(sealed, 1));
  mprotect((void*)sealed, PAGE, RW);
  fill(sealed, 1);

  Words code = fresh(1);
  *code = 0x0000806702a00513;  // li a0, 42; ret
  mprotect((void*)code, PAGE, PROT_READ | PROT_EXEC);
  __asm__ volatile("fence.i");
  assert(((int (*)(void))code)() == 42);
}

static void buffers_and_files(void) {
  Words from = fresh(3), into = fresh(4);
  fill(from, 2);
  const int file = open("scratch", O_RDWR | O_CREAT, 0600);
  assert(write(file, (void*)from, 3 * PAGE) == 3 * PAGE);
  assert(pread(file, (char*)into + 8, 3 * PAGE, 0) == 3 * PAGE);
  check(into + 1, 0, 2);
  assert(into[0] == 0 && into[2 * WORDS + 1] == 0);
  unsigned char resident[2];
  assert(mincore((void*)from, 2 * PAGE, resident) == 0 && resident[0] && resident[1]);
  farside_region_begin("file");
  check(mmap(NULL, 2 * PAGE, RW, MAP_PRIVATE, file, 0), 0, 2);
  farside_region_end("file");
}

// With a small pool, the OS takes over in the middle of a 2 MiB block.
static void overflow(void) {
  Words area = fresh(1100);
  fill(area, 1100);
  check(area, 0, 1100);
  munmap((void*)area, 1100 * PAGE);
}

static void semantics(void) {
  static long initialised = 7;
  assert(++*(Words)&initialised == 8);
  reuse();
  protect_and_move();
  buffers_and_files();
  threads();
}

// In region "touch", NUMBER[0] pages, NUMBER[1] apart, with NUMBER[2] steps of work for each.
static void touch(void) {
  Words area = fresh(number[0] * number[1]);
  compute(number[2]);
  farside_region_begin("touch");
  for (long page = 0; page < number[0]; ++page) {
    area[page * number[1] * WORDS] = 1;
    compute(number[2]);
  }
  farside_region_end("touch");
  farside_region_begin("free");
  munmap((void*)area, number[0] * number[1] * PAGE);
  farside_region_end("free");
}

// The last round finds everything cached, and is region "again".
static void retouch(void) {
  Words area = fresh(1);
  for (int round = 0; round < 4; ++round) {
    assert(farside_alloc_free((void*)area, PAGE) == 0);
    farside_region_begin(round == 3 ? "again" : "warm-up");
    *area = 1;
    farside_region_end(round == 3 ? "again" : "warm-up");
  }
}

// Prints the frame of each page, for a library whose ioctl 7 translates.
static void frames(void) {
  Words area = fresh(number[0]);
  fill(area, number[0]);
  for (long page = 0; page < number[0]; ++page) {
    printf("%ld\n", farside_alloc_ioctl(7, (long)(area + page * WORDS)) >> 10);
  }
}

// Eight arrays, a power of two apart, are read side by side.
static void streams(void) {
  enum { ARRAYS = 8, PAGES = 32 };
  Words area = fresh(ARRAYS * PAGES);
  for (int pass = 0; pass < 3; ++pass) {
    if (pass == 1) farside_region_begin("streams");
    for (long word = 0; word < PAGES * WORDS; word += 8) {
      for (long array = 0; array < ARRAYS; ++array) {
        Words at = area + array * PAGES * WORDS + word;
        if (pass == 0) *at = 1;
        assert(*at == 1);
      }
    }
  }
  farside_region_end("streams");
}

// Short-lived buffers, each at a new address.
static void churn(void) {
  for (int round = 0; round < 100; ++round) {
    Words area = fresh(8);
    fill(area, 8);
    munmap((void*)area, 8 * PAGE);
  }
}

static void calls(void) {
  Words before = fresh(4), during = fresh(4), after = fresh(4), later = fresh(4);
  if (farside_alloc_start() == -ENODEV) {
    assert(farside_alloc_end() == -ENODEV && farside_alloc_install("energy") == -ENODEV);
    assert(farside_alloc_free((void*)before, PAGE) == -ENODEV);
    assert(farside_alloc_ioctl(1, 0) == -ENODEV);
    return;
  }
  fill(during, 4);
  assert(farside_alloc_end() == 0);
  fill(after, 4);
  check(during, 0, 4);
  assert(farside_alloc_free((void*)after, 4 * PAGE) == 0);  // They are the OS's.
  check(after, 0, 4);
  assert(farside_alloc_free((void*)during, PAGE) == 0 && during[0] == 0);
  assert(farside_alloc_free((char*)during + 1, PAGE) == -EINVAL);
  assert(farside_alloc_ioctl(0, 0) == -EINVAL && farside_alloc_ioctl(1, 0) == -ENOTTY);

  assert(farside_alloc_install("no such library") == -ENOENT);
  assert(farside_alloc_install("realtime") == 0);
  check(during, 1, 4);
  fill(before, 4);
  assert(farside_alloc_ioctl(1, (long)later) == 0);
  farside_alloc_start();
  fill(later, 4);
  farside_alloc_end();
}

// ioctl 8 of the library flips a bit of a page's tag.
static void tamper(void) {
  Words area = fresh(64);
  fill(area, 64);
  if (number[0] != 0) farside_alloc_ioctl(8, (long)area);
  check(area, 0, 64);
}

// Node 1 sleeps while node 0 is the first to touch its heap and its globals.
static void remote(void) {
  static _Alignas(PAGE) long global[8 * WORDS];
  static long done;
  shmem_init();
  long* heap = shmem_align(PAGE, 8 * PAGE);
  done = 0;
  shmem_barrier_all();
  farside_region_begin("remote");
  if (shmem_my_pe() == 0) {
    compute(20000);
    for (long page = 0; page < 8; ++page) {
      assert(shmem_long_atomic_fetch_add(&heap[page * WORDS], page + 1, 1) == 0);
      shmem_long_p(&global[page * WORDS], page + 1, 1);
    }
    shmem_quiet();
    shmem_long_p(&done, 1, 1);
  } else {
    while (*(Words)&done == 0) compute(10);
  }
  farside_region_end("remote");
  for (long page = 0; page < 8 && shmem_my_pe() == 1; ++page) {
    assert(heap[page * WORDS] == page + 1 && global[page * WORDS] == page + 1);
  }
  shmem_finalize();
}

// Prints what the library's ioctl 9 answers to questions 0 to 7, before and after some traffic.
static void ask(void) {
  Words area = fresh(64);
  for (int round = 0; round < 2; ++round) {
    long answers[8];
    for (long question = 0; question < 8; ++question)
      answers[question] = farside_alloc_ioctl(9, question);
    for (long word = 0; word < 64 * WORDS; word += 8) area[word] = 1;
    for (int i = 0; i < 8; ++i) printf("%ld ", answers[i]);
    puts("");
    for (long word = 0; word < 64 * WORDS; word += 8) area[word] = 1;
  }
}

int main(int argc, char** argv) {
#define CASE(name) \
  {                \
    #name, name    \
  }
  static const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {CASE(semantics), CASE(overflow), CASE(threads), CASE(touch),
               CASE(retouch),   CASE(frames),   CASE(streams), CASE(churn),
               CASE(calls),     CASE(tamper),   CASE(remote),  CASE(ask)};
  for (int i = 2; i < argc; ++i) number[i - 2] = strtol(argv[i], NULL, 10);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
    if (strcmp(argv[1], cases[i].name) != 0) continue;
    cases[i].run();
    return 0;
  }
  return 2;
}
