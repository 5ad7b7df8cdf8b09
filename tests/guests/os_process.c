// Memory, the write sandbox and ways to fail.
#define _GNU_SOURCE
#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <farside.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os_cases.h"

enum { PAGE = 4096, MEBIBYTE = 1 << 20 };

static char* map(size_t size) {
  char* pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(pages != MAP_FAILED);
  return pages;
}

static void churn(char** words) {
  for (long round = strtol(words[0], NULL, 10); round > 0; --round) {
    volatile char* pages = map(MEBIBYTE);
    for (long at = round % PAGE; at < MEBIBYTE; at += PAGE) {
      pages[at] = 1;
      CHECK(pages[at + 1] == 0);  // Where the last round wrote.
    }
    munmap((void*)pages, MEBIBYTE);
  }
}

// Stores to fresh pages, `step` apart, in the region "first", and again in "second".
static void touch(char** words) {
  const long count = strtol(words[0], NULL, 10), step = strtol(words[1], NULL, 10);
  volatile char* pages = mmap((void*)(1L << 32), count * step, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (volatile int pass = 0; pass < 2; ++pass) {
    const char* name = pass == 0 ? "first" : "second";
    farside_region_begin(name);
    for (long index = 0; index < count; ++index) pages[index * step] = 1;
    farside_region_end(name);
  }
}

static volatile long* volatile watched;
static volatile int stage;

static void* watch(void* unused) {
  while (*watched == 1) stage = 1;
  return NULL;
}

// Another core reads a page without pause while it is replaced, and its old frame is used again.
static void replace(char** unused) {
  watched = (long*)map(PAGE);
  long* next = (long*)map(PAGE);
  *watched = 1;
  *next = 2;
  pthread_t thread;
  pthread_create(&thread, NULL, watch, NULL);
  while (stage == 0) {
  }
  CHECK(mremap(next, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_FIXED, (void*)watched) == watched);
  *(volatile long*)map(PAGE) = 1;
  pthread_join(thread, NULL);
  CHECK(*watched == 2);
}

static void straddle(char** unused) {
  int ends[2];
  CHECK(pipe(ends) == 0);
  for (int before = 1; before < 8; ++before) {
    char* pages = map(4 * PAGE);
    if (before % 2 != 0) pages[PAGE] = 0;  // So that the frames are out of order.
    const long value = 0x0807060504030201;
    long seen;
    __asm__ volatile("sd %1, (%2); ld %0, (%2)"
                     : "=&r"(seen)
                     : "r"(value), "r"(pages + PAGE - before)
                     : "memory");
    CHECK(seen == value && pages[PAGE - 1] == before && pages[PAGE] == before + 1);
    CHECK(write(ends[1], pages + PAGE - before, 8) == 8 &&
          read(ends[0], pages + 3 * PAGE - before, 8) == 8);
    CHECK(memcmp(pages + 3 * PAGE - before, &value, 8) == 0 && pages[3 * PAGE - before + 8] == 0);
  }
}

static void* hoard(void* unused) {
  for (;;) memset(map(MEBIBYTE), 1, MEBIBYTE);
}

static void exhaust(char** unused) {
  pthread_t thread;
  pthread_create(&thread, NULL, hoard, NULL);
  while (stage == 0) {
  }
}

// Adds the node's name to each file, and keeps them all open.
static void append(char** paths) {
  char name[32];
  gethostname(name, sizeof name);
  for (; *paths != NULL; ++paths)
    CHECK(write(open(*paths, O_WRONLY | O_CREAT | O_APPEND, 0666), name, strlen(name)) > 0);
}

static void tidy(char** unused) {
  CHECK(rename("data/old", "data/new") == 0 && truncate("data/new", 2) == 0);
  const int file = open("data/gone", O_RDONLY);
  char letter;
  CHECK(unlink("data/gone") == 0 && access("data/gone", F_OK) != 0 && read(file, &letter, 1) == 1);
  CHECK(mkdir("data/made", 0777) == 0 && symlink("../../other", "data/made/link") == 0);
  append((char*[]){"data/made/link", NULL});
  char* mapped = mmap(NULL, 2, PROT_WRITE, MAP_SHARED, open("data/new", O_RDWR), 0);
  mapped[1] = '!';
}

static void survey(char** unused) {
  DIR* folder = opendir("data");
  for (struct dirent* entry; (entry = readdir(folder)) != NULL;) {
    struct stat status;
    CHECK(fstatat(dirfd(folder), entry->d_name, &status, 0) == 0 && status.st_ino == entry->d_ino);
    printf("%s %lu %ld %ld\n", entry->d_name, status.st_ino, status.st_size, status.st_mtime);
  }
}

static void entropy(char** unused) {
  long words[2];
  CHECK(getrandom(words, 8, 0) == 8 && read(open("/dev/urandom", O_RDONLY), words + 1, 8) == 8);
  printf("%lx %lx\n", words[0], words[1]);
}

static void flood(char** paths) {
  static char text[PAGE];
  for (const int file = paths[0] != NULL ? creat(paths[0], 0666) : 1;;)
    write(file, text, sizeof text);
}

static void unknown(char** unused) {
  for (int round = 0; round < 2; ++round)
    CHECK(socket(AF_UNIX, SOCK_STREAM, 0) == -1 && errno == ENOSYS);
}

static void unshared_thread(char** unused) {
  FAILS(syscall(SYS_clone, CLONE_VM | CLONE_SIGHAND | CLONE_THREAD, 0, 0, 0, 0), EINVAL);
}

// There are two cores, with vectors.
static void probe(char** unused) {
  enum { HWPROBE = 258, WHICH_CORES = 1, EXTENSIONS = 4, V = 4, ZBA = 8 };
  long cores = 4, pair[] = {EXTENSIONS, 0};
  FAILS(syscall(HWPROBE, pair, 1, sizeof cores, &cores, 0), EINVAL);
  FAILS(syscall(HWPROBE, pair, 1, 0, NULL, WHICH_CORES), EINVAL);
  FAILS(syscall(HWPROBE, pair, 1, 0, NULL, 2), EINVAL);
  CHECK(syscall(HWPROBE, pair, 1, 0, NULL, 0) == 0 && (pair[1] & (V | ZBA)) == V);
  cores = 0;
  pair[1] = V;
  CHECK(syscall(HWPROBE, pair, 1, sizeof cores, &cores, WHICH_CORES) == 0 && cores == 3);
  pair[1] = V | ZBA;
  CHECK(syscall(HWPROBE, pair, 1, sizeof cores, &cores, WHICH_CORES) == 0 && cores == 0);
  FAILS(syscall(SYS_riscv_flush_icache, 0, 0, 2), EINVAL);
}

static void outlast_cpu_limit(char** unused) {
  CHECK(setrlimit(RLIMIT_CPU, &(struct rlimit){1, 2}) == 0);
  signal(SIGXCPU, SIG_IGN);
  while (stage == 0) {
  }
}

__attribute__((noinline)) static int inner(volatile int* pointer, char how) {
  assert(how != 'a');  // NOLINT(bugprone-signal-handler)
  if (how == 's') raise(SIGUSR1);
  return *pointer;  // Faults.
}

__attribute__((noinline)) static int middle(int size, char how) {
  volatile int large[3000], variable[size];
  large[size] = variable[0] = size;
  return inner((int*)(long)size, how) + large[size] + variable[0];  // Calls inner.
}

static void in_handler(int number) { stage = inner(NULL, 0); }

__attribute__((noinline)) static void crash(char** words) {
  signal(SIGUSR1, in_handler);
  stage = middle(strtol(words[1], NULL, 10), words[0][0]);  // Calls middle.
}

int main(int argc, char** argv) {
  CASE(churn);
  CASE(touch);
  CASE(replace);
  CASE(straddle);
  CASE(exhaust);
  CASE(append);
  CASE(tidy);
  CASE(survey);
  CASE(entropy);
  CASE(flood);
  CASE(unknown);
  CASE(unshared_thread);
  CASE(probe);
  CASE(outlast_cpu_limit);
  CASE(crash);
  return 2;
}
