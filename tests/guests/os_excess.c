// Programs that ask too much, or try to leave their folders. tests/os/test_os_limits.py runs them.
#define _GNU_SOURCE
#include <errno.h>
#include <farside.h>
#include <fcntl.h>
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <xbgas.h>

#include "os_cases.h"

enum { PAGE = 4096, HWPROBE = 258, READ_WRITE = PROT_READ | PROT_WRITE };
#define VAST (UINT64_C(100) << 30)

static char* fresh(size_t size, int protection, int flags) {
  char* at =
      mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
  CHECK(at != MAP_FAILED);
  return at;
}

// ---- `shared` is writable, and `outside` beside it is not.

static void chmod_a_link(char** unused) {
  CHECK(symlink("../outside/file", "shared/link") == 0);
  syscall(SYS_fchmod, open("shared/link", O_PATH | O_NOFOLLOW), 0777);
}

static void link_a_stale_name(char** unused) {
  CHECK(mkdir("shared/folder", 0777) == 0);
  const int file = open("shared/folder/file", O_CREAT | O_RDWR, 0666);
  CHECK(unlink("shared/folder/file") == 0 && rmdir("shared/folder") == 0);
  CHECK(symlink("../outside", "shared/folder") == 0);
  linkat(file, "", AT_FDCWD, "shared/twin", AT_EMPTY_PATH);
  write(open("shared/twin", O_WRONLY), "guest", 5);
}

// Node 1 puts a link in place of a folder that node 0 has open.
static void swap_a_folder(char** unused) {
  shmem_init();
  const int me = shmem_my_pe();
  if (me == 0) CHECK(mkdir("shared/folder", 0777) == 0);
  const int folder = me == 0 ? open("shared/folder", O_RDONLY) : -1;
  shmem_barrier_all();
  if (me == 1) CHECK(rmdir("shared/folder") == 0 && symlink("../outside", "shared/folder") == 0);
  shmem_barrier_all();
  close(openat(folder, "new", O_CREAT | O_WRONLY, 0666));
  write(openat(folder, "file", O_WRONLY), "guest", 5);
  fchmodat(folder, "file", 0777, 0);
  mkdirat(folder, "inner", 0777);
  symlinkat("file", folder, "link");
  linkat(folder, "file", folder, "twin", 0);
  renameat(folder, "file", folder, "moved");
  unlinkat(folder, "file", 0);
}

// The results are in shared/runs/out, which the user may have named as shared/way/out.
static void divert_the_results(char** unused) {
  rename("shared/runs", "shared/elsewhere");
  symlink("../outside", "shared/runs");
  unlink("shared/way");
  symlink("../outside", "shared/way");
  puts("guest");
}

// ---- Limits.

static void many_names(char** unused) {
  char name[] = "aaaaa";
  for (unsigned number = 0;; ++number) {
    for (int digit = 0; digit < 5; ++digit) name[digit] = (char)('a' + (number >> 4 * digit & 15));
    CHECK(symlink("target", name) == 0);
  }
}

static void deep_folders(char** unused) {
  char name[200] = {0};
  memset(name, 'n', sizeof name - 1);
  CHECK(mkdir("top", 0777) == 0);
  char below[256];
  sprintf(below, "new/%s", name);
  int depth = 0;
  while (mkdir("new", 0777) == 0 && rename("top", below) == 0 && rename("new", "top") == 0 &&
         depth < 50)
    ++depth;
  CHECK(errno == ENAMETOOLONG && depth <= 20);
  while (rename(strcat(strcpy(below, "top/"), name), "next") == 0)
    rmdir("top"), rename("next", "top");
}

static void many_links(char** unused) {
  CHECK(write(open("file", O_CREAT | O_WRONLY, 0666), fresh(PAGE, PROT_READ, 0), PAGE) == PAGE);
  for (char name[] = "a"; name[0] <= 'z'; ++name[0]) CHECK(link("file", name) == 0);
}

static void many_open_files(char** unused) {
  FAILS(setrlimit(RLIMIT_NOFILE, &(struct rlimit){65537, 65537}), EPERM);
  int last = 0;
  for (int next = 0; next >= 0; next = dup(0)) last = next;
  CHECK(errno == EMFILE && last == 1023);
}

static void many_removed_files(char** unused) {
  int count = 0;
  while (open("shared/file", O_CREAT | O_RDWR, 0666) >= 0 && unlink("shared/file") == 0) ++count;
  CHECK(errno == ENFILE && count == 256);
}

static void* wait_for_ever(void* unused) { return pause(), unused; }

static void many_threads(char** unused) {
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PAGE);
  pthread_attr_setguardsize(&small, 0);
  int count = 1;
  for (pthread_t thread; pthread_create(&thread, &small, wait_for_ever, NULL) == 0;) ++count;
  CHECK(count == 4096);
}

static void many_areas(char** unused) {
  char* const vast = fresh(VAST, PROT_NONE, 0);
  size_t holes = 0;
  while (munmap(vast + (2 * holes + 1) * PAGE, PAGE) == 0 && holes < 70000) ++holes;
  CHECK(errno == ENOMEM && holes > 65500 && holes < 65530);
  CHECK(munmap(vast, VAST) == 0);
}

static void many_warnings(char** unused) {
  for (long number = 10000; number < 11000; ++number) FAILS(syscall(number), ENOSYS);
}

static void vast_lengths(char** unused) {
  char* const vast = fresh(VAST, PROT_READ, MAP_POPULATE);
  for (int round = 0; round < 1000; ++round) {
    FAILS(mlock(vast, VAST), ENOMEM);
    FAILS(madvise(vast, VAST, 22), ENOMEM);  // MADV_POPULATE_READ
    FAILS(mincore(vast, VAST, NULL), EFAULT);
    FAILS(getrandom(NULL, VAST, 0), EFAULT);
  }
  FAILS(syscall(HWPROBE, fresh(VAST, READ_WRITE, 0), VAST / 16, 0, 0, 0), EINVAL);
}

static void vast_transfer(char** unused) {
  xbgas_bulk_load(fresh(PAGE, READ_WRITE, 0), 1, fresh(PAGE, PROT_READ, 0), UINT64_C(1) << 40);
  xbgas_fence();
}

// The source is resident, so its packets come far faster than the fresh pages can take them.
static void fast_source(char** unused) {
  const size_t size = 4 << 20;
  const char* const source = fresh(size, READ_WRITE, MAP_POPULATE);
  xbgas_bulk_load(fresh(size, READ_WRITE, 0), 1, source, size);
  xbgas_fence();
}

static void fill_memory(char** unused) {
  for (char* at = fresh(VAST, READ_WRITE, 0);; at += PAGE) *(volatile char*)at = 1;
}

static void fill_memory_in_one_call(char** unused) {
  read(open("/dev/zero", O_RDONLY), fresh(VAST, READ_WRITE, 0), VAST);
}

static void long_sleeps(char** unused) {
  for (int round = 0; round < 3; ++round) nanosleep(&(struct timespec){7000000, 0}, NULL);
}

static void ask_node_1(char** unused) { CHECK(xbgas_load64(2, (void*)unused) != 1); }

// ---- Instructions.

static void wait_for_interrupt(char** unused) { __asm__ volatile("wfi"); }

static void offload_nowhere(char** unused) {
  farside_call(9401, -1, 0, 0);
  farside_call(9402, 0, 0, 0);
}

// A handler that cannot be fetched, on a stack that wraps round the address space.
static void trap_for_ever(char** unused) {
  const size_t size = 16 * PAGE, top = (size_t)fresh(size, READ_WRITE, 0) + size;
  CHECK(munmap((char*)top - size, PAGE) == 0);
  CHECK(sigaltstack(&(stack_t){.ss_sp = (void*)-PAGE, .ss_size = top + PAGE}, NULL) == 0);
  const struct sigaction action = {.sa_handler = (void (*)(int))16,
                                   .sa_flags = SA_ONSTACK | SA_NODEFER};
  sigaction(SIGSEGV, &action, NULL);
  raise(SIGSEGV);
}

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  CASE(chmod_a_link);
  CASE(link_a_stale_name);
  CASE(swap_a_folder);
  CASE(divert_the_results);
  CASE(many_names);
  CASE(deep_folders);
  CASE(many_links);
  CASE(many_open_files);
  CASE(many_removed_files);
  CASE(many_threads);
  CASE(many_areas);
  CASE(many_warnings);
  CASE(vast_lengths);
  CASE(vast_transfer);
  CASE(fast_source);
  CASE(fill_memory);
  CASE(fill_memory_in_one_call);
  CASE(long_sleeps);
  CASE(ask_node_1);
  CASE(wait_for_interrupt);
  CASE(offload_nowhere);
  CASE(trap_for_ever);
  return 2;
}
