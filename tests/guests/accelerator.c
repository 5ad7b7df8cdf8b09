// Cases for the accelerator, chosen by the first argument.
#include <errno.h>
#include <farside_accelerator.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, HUGE = 2 << 20, DATA_SLICE = 5 };

static volatile uint64_t* pages;
static volatile uint64_t results[16];

static volatile uint64_t* fresh(size_t bytes) {
  return mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static uint64_t commit(uint64_t slice, uint64_t begin, uint64_t bytes, uint64_t physical,
                       uint64_t flags) {
  farside_write(FARSIDE_RAB_BEGIN, begin);
  farside_write(FARSIDE_RAB_END, begin + bytes);
  farside_write(FARSIDE_RAB_PHYSICAL, physical);
  farside_write(FARSIDE_RAB_COMMIT, slice << FARSIDE_SLICE_SHIFT | FARSIDE_SLICE_ENABLED | flags);
  return farside_read(FARSIDE_RAB_COMMIT);
}

// Page 0 is read-only, and holds what looks like an entry. The stack keeps the answers, since a
// miss would make the handler walk.
static void filter(void* page) {
  if (farside_worker() != 0) return;
  const uint64_t address = (uintptr_t)page;
  const uint64_t forged = *(volatile uint64_t*)page >> 10 << 12;
  const uint64_t frame = ((volatile uint64_t*)FARSIDE_TABLES)[address / PAGE % 512] >> 10 << 12;
  volatile uint64_t answers[8];
  answers[0] = commit(FARSIDE_ROOT_SLICE, address, PAGE, frame, 0);
  answers[1] = commit(DATA_SLICE, address, PAGE, forged, 0);
  answers[2] = commit(DATA_SLICE, address + PAGE, PAGE, frame, 0);
  answers[3] = commit(DATA_SLICE, address, 2 * PAGE, frame, 0);
  answers[4] = commit(DATA_SLICE, address, PAGE, frame, FARSIDE_SLICE_WRITABLE);
  answers[5] = commit(0, FARSIDE_TABLES, PAGE, frame, FARSIDE_SLICE_TABLE);
  answers[6] = commit(DATA_SLICE, address, PAGE, frame, 0);
  answers[7] = commit(DATA_SLICE, address + 64, 128, frame + 64, 0);
  for (int index = 0; index < 8; ++index) results[index] = answers[index];
}

// Stores to the page before and after the host's change.
static void store_twice(void* page) {
  if (farside_worker() != 0) return;
  *(volatile uint64_t*)page = 1;
  for (results[0] = 1; results[1] == 0;) continue;
  results[2] = *(volatile uint64_t*)page;
  *(volatile uint64_t*)page = 2;
}

static void touch(void* count) {
  const size_t step = farside_workers();
  volatile uint64_t* base = pages;
  for (size_t page = farside_worker(); page < (size_t)count; page += step)
    base[page * PAGE / 8] += page + 1;
}

// Goes round some pages, and returns to a hot one between them.
static void hot_and_cold(void* base) {
  if (farside_worker() != 0) return;
  for (int page = 1; page <= 200; ++page) {
    ((volatile char*)base)[0];
    ((volatile char*)base)[page * PAGE];
  }
}

// Goes three times round the pages that start at the 2 MiB boundary below `end`.
static void laps(void* end) {
  if (farside_worker() != 0) return;
  for (int lap = 0; lap < 3; ++lap) {
    for (uintptr_t page = (uintptr_t)end & -HUGE; page < (uintptr_t)end; page += PAGE)
      *(volatile char*)page;
  }
}

#ifdef OWN_POLICY
// Fills the slices once, and from then on replaces only the last.
unsigned farside_vmm_victim(unsigned last, unsigned slices) {
  return last + 1 < slices ? last + 1 : last;
}
#endif

static void map_and_unmap(void* base) {
  if (farside_worker() != 0) return;
  farside_vmm_map(base, 8 * PAGE, true);
  for (int page = 0; page < 8; ++page) ((volatile char*)base)[page * PAGE] = 1;
  farside_vmm_unmap(base, 3 * PAGE);
  for (int page = 0; page < 8; ++page) ((volatile char*)base)[page * PAGE] = 1;
}

static void timing(void* stride) {
  volatile uint64_t* word =
      (uint64_t*)((char*)farside_scratchpad() + farside_worker() * (size_t)stride);
  farside_barrier();
  uint64_t began, ended;
  __asm__ volatile("rdcycle %0\n .rept 100\n ld zero, 0(%2)\n .endr\n rdcycle %1"
                   : "=&r"(began), "=r"(ended)
                   : "r"(word));
  farside_barrier();
  results[farside_worker()] = ended - began;
}

static void relay(void* unused) {
  const unsigned worker = farside_worker();
  if (worker != 0) farside_sleep();
  results[0] = results[0] * 10 + worker + 1;
  if (worker + 1 < farside_workers()) farside_wake(worker + 1);
}

static void sleep_for_ever(void* unused) { farside_sleep(); }
static void spin(void* unused) {
  while (true) ++results[0];
}
static void call_the_os(void* unused) { farside_call(172, 0, 0, 0); }
static void bad_dma(void* unused) { farside_dma(farside_scratchpad(), (void*)pages, 1 << 20); }
static void overflow(void* unused) {
  volatile char large[2 * PAGE];
  large[(size_t)unused] = 1;
}

static void show(int count) {
  for (int index = 0; index < count; ++index) printf("%lu ", results[index]);
}

int main(int argc, char** argv) {
#define CASE(name) if (strcmp(argv[1], name) == 0)
  const size_t number = argc > 2 ? strtoul(argv[2], NULL, 10) : 0;
  pages = (uint64_t*)(((uintptr_t)fresh(3 * HUGE) + HUGE - 1) & -HUGE);
  void* const base = (void*)pages;
  results[15] = 0;
  CASE("filter") {
    pages[0] = 0x1234 << 10 | 0xd7;
    mprotect(base, PAGE, PROT_READ);
    farside_offload(filter, base);
    show(8);
  }
  if (strchr("umd", argv[1][0]) != NULL && argv[1][1] == '\0') {
    farside_offload_start(store_twice, base);
    if (farside_offload_start(store_twice, base) != -EBUSY) return 3;
    while (results[0] == 0) usleep(1);
    CASE("u") munmap(base, PAGE);
    CASE("m") mprotect(base, PAGE, PROT_READ);
    CASE("d") madvise(base, PAGE, MADV_DONTNEED);
    results[1] = 1;
    farside_offload_wait();
    printf("%lu %lu", results[2], pages[0]);
  }
  CASE("fresh") {
    farside_offload(touch, (void*)number);
    farside_offload(touch, (void*)number);
    for (size_t page = 0; page < number; ++page) {
      if (pages[page * PAGE / 8] != 2 * (page + 1)) return 1;
    }
  }
  CASE("hot") {
    for (int page = 0; page <= 200; ++page) pages[page * PAGE / 8] = 1;
    farside_offload(hot_and_cold, base);
  }
  CASE("laps") {
    memset(base, 1, number * PAGE);
    farside_offload(laps, (char*)base + number * PAGE);
  }
  CASE("prefetch") {
    memset(base, 1, 8 * PAGE);
    farside_offload(map_and_unmap, base);
  }
  CASE("timing") {
    farside_offload(timing, (void*)number);
    show(farside_offload_workers());
  }
  CASE("relay") {
    farside_offload(relay, NULL);
    show(1);
  }
  CASE("abandon") {
    farside_offload_start(spin, NULL);
    usleep(50);
  }
  CASE("absent") return farside_offload(relay, NULL) != -ENODEV;
  CASE("deadlock") farside_offload(sleep_for_ever, NULL);
  CASE("syscall") farside_offload(call_the_os, NULL);
  CASE("dma") farside_offload(bad_dma, NULL);
  CASE("overflow") farside_offload(overflow, NULL);
  return 0;
}
