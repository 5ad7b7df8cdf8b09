// Each flag of the calls on memory is honoured, or fails as on Linux.
#define _GNU_SOURCE
#include <alloca.h>
#include <setjmp.h>

#include "os_flags.h"

enum {
  POPULATE_READ = 22,
  POPULATE_WRITE = 23,
  DONTNEED_LOCKED = 24,
  OWN = MAP_PRIVATE | MAP_ANONYMOUS
};

static char* map(long pages, int protection, int flags) {
  return mmap(NULL, pages * PAGE, protection, flags, -1, 0);
}

static int resident(void* page) {
  unsigned char answer = 0;
  CHECK(mincore(page, PAGE, &answer) == 0);
  return answer & 1;
}

static sigjmp_buf escape;

static void on_fault(int number) { siglongjmp(escape, number); }  // NOLINT(bugprone-signal-handler)

// The signal that a store raises, or 0.
static int store_to(volatile char* address) {
  signal(SIGSEGV, on_fault);
  signal(SIGBUS, on_fault);
  const int number = sigsetjmp(escape, 1);
  if (number == 0) *address = 1;
  return number;
}

static void mapping(char** unused) {
  const int file = file_of("file", "text");
  FAILS(map(1, PROT_READ, MAP_ANONYMOUS), EINVAL);
  FAILS(map(1, PROT_READ, MAP_ANONYMOUS | MAP_SHARED_VALIDATE), EINVAL);
  FAILS(map(1, PROT_READ, OWN | 4), EINVAL);
  FAILS(map(1, PROT_READ, MAP_ANONYMOUS | MAP_SHARED | MAP_GROWSDOWN), EINVAL);
  CHECK(map(1, PROT_READ | 0x100, OWN | 0x200) != MAP_FAILED);
  FAILS(mmap(NULL, PAGE, PROT_READ, MAP_SHARED_VALIDATE | 0x200, file, 0), EOPNOTSUPP);
  FAILS(mmap(NULL, PAGE, PROT_READ, MAP_SHARED_VALIDATE | MAP_SYNC, file, 0), EOPNOTSUPP);
  CHECK(*(char*)mmap(NULL, PAGE, PROT_READ, MAP_SHARED_VALIDATE | MAP_POPULATE, file, 0) == 't');
  FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_GROWSDOWN, file, 0), EINVAL);
  FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE | MAP_HUGETLB, file, 0), EINVAL);
  FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, file, -PAGE), EOVERFLOW);
  FAILS(mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, open("file", O_PATH), 0), EBADF);
  CHECK(resident(map(1, READ_WRITE, OWN | MAP_POPULATE)));
  CHECK(!resident(map(1, READ_WRITE, OWN | MAP_POPULATE | MAP_NONBLOCK)));

  char* const page = map(1, PROT_READ, OWN);
  FAILS(mprotect(page, PAGE, 0x100), EINVAL);
  FAILS(mprotect(page, PAGE, PROT_READ | PROT_GROWSDOWN), EINVAL);
  FAILS(mprotect(page, PAGE, PROT_READ | PROT_GROWSUP), EINVAL);
  CHECK(mprotect(page, PAGE, READ_WRITE | 8) == 0 && store_to(page) == 0);
  FAILS(msync(page, PAGE, MS_SYNC | MS_ASYNC), EINVAL);
  FAILS(msync(page, PAGE, 8), EINVAL);
}

static void sharing(char** unused) {
  char* const zeros = mmap(NULL, 2 * PAGE, READ_WRITE, MAP_SHARED, open("/dev/zero", O_RDWR), 0);
  char* const both[] = {map(2, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS), zeros};
  for (int index = 0; index < 2; ++index) {
    char* const pages = both[index];
    pages[0] = pages[PAGE] = 42;
    CHECK(madvise(pages, 2 * PAGE, MADV_DONTNEED) == 0 && pages[0] == 42);
    FAILS(madvise(pages, PAGE, MADV_FREE), EINVAL);
    volatile char* const twin = mremap(pages, 0, 3 * PAGE, MREMAP_MAYMOVE);
    CHECK(twin != MAP_FAILED && twin != pages && twin[PAGE] == 42);
    twin[1] = 7;
    CHECK(((volatile char*)pages)[1] == 7 && store_to(twin + 2 * PAGE) == SIGBUS);
    CHECK(madvise(pages, PAGE, MADV_REMOVE) == 0 && twin[0] == 0 && twin[PAGE] == 42);
  }
}

static void remapping(char** unused) {
  char* const page = map(1, READ_WRITE, OWN);
  *page = 42;
  FAILS(mremap(page, 0, PAGE, MREMAP_MAYMOVE), EINVAL);
  FAILS(syscall(SYS_mremap, page, PAGE, PAGE, 64, 0), EINVAL);
  FAILS(mremap(page, PAGE, PAGE, MREMAP_DONTUNMAP, NULL), EINVAL);
  FAILS(mremap(page, PAGE, 2 * PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL), EINVAL);
  const char* const moved = mremap(page, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL);
  CHECK(moved != MAP_FAILED && *moved == 42 && *(volatile char*)page == 0);
}

static void advice(char** unused) {
  char* const pages = map(3, READ_WRITE, OWN);
  pages[0] = pages[2 * PAGE] = 1;
  munmap(pages + PAGE, PAGE);
  FAILS(madvise(pages, 3 * PAGE, MADV_DONTNEED), ENOMEM);
  CHECK(pages[0] == 0 && pages[2 * PAGE] == 0);
  FAILS(madvise(pages, PAGE, MADV_REMOVE), EINVAL);
  const int hints[] = {MADV_FREE, MADV_COLD, MADV_PAGEOUT, MADV_WIPEONFORK, MADV_KEEPONFORK};
  for (int index = 0; index < 5; ++index) CHECK(madvise(pages, PAGE, hints[index]) == 0);

  char* const readable = map(1, PROT_READ, OWN);
  FAILS(madvise(readable, PAGE, POPULATE_WRITE), EINVAL);
  FAILS(madvise(map(1, PROT_NONE, OWN), PAGE, POPULATE_READ), EINVAL);
  CHECK(madvise(readable, PAGE, POPULATE_READ) == 0 && resident(readable));

  const int file = file_of("file", "text");
  char* const own = mmap(NULL, 2 * PAGE, READ_WRITE, MAP_PRIVATE, file, 0);
  FAILS(madvise(own, 2 * PAGE, POPULATE_READ), EFAULT);
  FAILS(madvise(own, PAGE, MADV_FREE), EINVAL);
  FAILS(madvise(own, PAGE, MADV_WIPEONFORK), EINVAL);
  FAILS(madvise(own, PAGE, MADV_REMOVE), EACCES);
  char letter = 1;
  CHECK(madvise(mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, file, 0), PAGE, MADV_REMOVE) == 0);
  CHECK(pread(file, &letter, 1, 3) == 1 && letter == 0 && lseek(file, 0, SEEK_END) == 4);
}

static void locking(char** unused) {
  char* page = map(1, READ_WRITE, OWN | MAP_LOCKED);
  CHECK(resident(page));
  *page = 1;
  const int refused[] = {MADV_DONTNEED, MADV_FREE, MADV_COLD, MADV_PAGEOUT};
  for (int index = 0; index < 4; ++index) FAILS(madvise(page, PAGE, refused[index]), EINVAL);
  FAILS(msync(page, PAGE, MS_INVALIDATE), EBUSY);
  CHECK(*page == 1 && madvise(page, PAGE, DONTNEED_LOCKED) == 0 && *(volatile char*)page == 0);
  page = mremap(page, PAGE, 2 * PAGE, MREMAP_MAYMOVE);
  CHECK(resident(page + PAGE) && munlock(page + 1, PAGE) == 0);
  CHECK(madvise(page, 2 * PAGE, MADV_DONTNEED) == 0);

  CHECK(mlock2(page, PAGE, MLOCK_ONFAULT) == 0 && !resident(page));
  FAILS(madvise(page, PAGE, MADV_DONTNEED), EINVAL);
  FAILS(mlock2(page, PAGE, 2), EINVAL);
  page = map(1, PROT_NONE, OWN);
  FAILS(mlock(page, PAGE), ENOMEM);
  CHECK(mprotect(page, PAGE, READ_WRITE) == 0 && resident(page));

  munlockall();
  limit(RLIMIT_MEMLOCK, 2 * PAGE);
  page = map(3, READ_WRITE, OWN);
  CHECK(mlock(page, 2 * PAGE) == 0 && mlock(page, 2 * PAGE) == 0);
  FAILS(mlock(page, 3 * PAGE), ENOMEM);
  FAILS(map(1, READ_WRITE, OWN | MAP_LOCKED), EAGAIN);
  FAILS(mlockall(MCL_CURRENT), ENOMEM);
  limit(RLIMIT_MEMLOCK, 0);
  FAILS(mlock(page, PAGE), EPERM);
}

static void locking_all(char** unused) {
  char* const page = map(1, READ_WRITE, OWN);
  FAILS(mlockall(0), EINVAL);
  FAILS(mlockall(MCL_ONFAULT), EINVAL);
  FAILS(mlockall(MCL_CURRENT | 8), EINVAL);
  CHECK(mlockall(MCL_FUTURE) == 0 && !resident(page) && resident(map(1, READ_WRITE, OWN)));
  CHECK(resident((char*)(((long)sbrk(2 * PAGE) + PAGE) & -PAGE)));
  CHECK(mlockall(MCL_CURRENT) == 0 && resident(page) && !resident(map(1, READ_WRITE, OWN)));
  FAILS(madvise(page, PAGE, MADV_DONTNEED), EINVAL);
  CHECK(munlockall() == 0 && madvise(page, PAGE, MADV_DONTNEED) == 0);
}

static long pages_mapped(void) {
  char text[99] = {0};
  CHECK(read(open("/proc/self/statm", O_RDONLY), text, sizeof text - 1) > 0);
  return strtol(text, NULL, 10);
}

static void space_limits(char** unused) {
  char* const spare = map(4096, PROT_READ, OWN);
  limit(RLIMIT_AS, (pages_mapped() + 64) * PAGE);
  FAILS(map(65, PROT_NONE, OWN), ENOMEM);
  FAILS(sbrk(66 * PAGE), ENOMEM);
  FAILS(mremap(spare, 4096 * PAGE, (4096 + 65) * PAGE, MREMAP_MAYMOVE), ENOMEM);
  CHECK(mmap(spare, 4096 * PAGE, PROT_READ, OWN | MAP_FIXED, -1, 0) == spare);
  CHECK(munmap(map(64, PROT_NONE, OWN), 64 * PAGE) == 0 && map(64, PROT_NONE, OWN) != MAP_FAILED);

  limit(RLIMIT_AS, RLIM_INFINITY);
  limit(RLIMIT_DATA, 8 * MEBIBYTE);
  FAILS(map(4096, READ_WRITE, OWN), ENOMEM);
  FAILS(sbrk(16 * MEBIBYTE), ENOMEM);
  FAILS(mprotect(spare, 4096 * PAGE, READ_WRITE), ENOMEM);
  CHECK(mprotect(spare, 1024 * PAGE, READ_WRITE) == 0);
  CHECK(map(4096, READ_WRITE, MAP_SHARED | MAP_ANONYMOUS) != MAP_FAILED);
}

static void stack_limits(char** unused) {
  char* const here = alloca(1);
  limit(RLIMIT_STACK, MEBIBYTE);
  CHECK(store_to(here - MEBIBYTE / 2) == 0 && store_to(here - 2 * MEBIBYTE) == SIGSEGV);
  limit(RLIMIT_STACK, 64 * MEBIBYTE);
  CHECK(store_to(here - 20 * MEBIBYTE) == 0 && store_to(here - 65 * MEBIBYTE) == SIGSEGV);
  CHECK(read(open("/dev/zero", O_RDONLY), here - 40 * MEBIBYTE, 8) == 8);
  limit(RLIMIT_STACK, MEBIBYTE);
  CHECK(*(volatile char*)(here - 20 * MEBIBYTE) == 1);
}

static void growing_down(char** unused) {
  char* const floor = map(1024, READ_WRITE, OWN);
  char* const top = floor + 1023 * PAGE;
  munmap(floor + PAGE, 1023 * PAGE);
  CHECK(mmap(top, PAGE, READ_WRITE, OWN | MAP_FIXED | MAP_GROWSDOWN, -1, 0) == top);
  CHECK(store_to(top - 9 * PAGE) == 0 && store_to(floor + 100 * PAGE) == SIGSEGV);  // The guard.
  CHECK(mprotect(top, PAGE, PROT_READ | PROT_GROWSDOWN) == 0 &&
        store_to(top - 9 * PAGE) == SIGSEGV);
}

int main(int argc, char** argv) {
  CASE(mapping);
  CASE(sharing);
  CASE(remapping);
  CASE(advice);
  CASE(locking);
  CASE(locking_all);
  CASE(space_limits);
  CASE(stack_limits);
  CASE(growing_down);
  return 2;
}
