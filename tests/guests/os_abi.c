// Prints what system calls return, for comparison with Linux itself under qemu-user.
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

static void show(const char* what, long result) {
  printf("%s = %ld %s\n", what, result, result == -1 ? strerror(errno) : "");
}
#define SHOW(call) show(#call, (long)(call))

static char buffer[200000];

static void print_file(const char* path) {
  const int file = open(path, O_RDONLY);
  const long size = read(file, buffer, 99);
  printf("%s holds %ld:", path, size);
  for (long index = 0; index < size; ++index) printf(" %d", buffer[index]);
  puts("");
  close(file);
}

static long size_of(const char* path) {
  struct stat status;
  return stat(path, &status) == 0 ? status.st_size : -1;
}

static void start(char** words) {
  for (; *words != NULL; ++words) printf("[%s]", *words);
  printf("%s %lu\n", getenv("COLOUR"), getauxval(AT_PAGESZ));
  while (fgets(buffer, 99, stdin) != NULL) printf("read %s", buffer);
}

static void files(void) {
  print_file("given");
  int file = open("given", O_RDWR | O_APPEND);
  SHOW(write(file, "more", 4));
  SHOW(lseek(file, -3, SEEK_END));
  SHOW(read(file, buffer, 99));
  SHOW(lseek(file, -99, SEEK_CUR));
  SHOW(dup2(file, 20));
  SHOW(fcntl(20, F_DUPFD_CLOEXEC, 20));
  SHOW(fcntl(21, F_GETFD));
  SHOW(close(22));
  print_file("given");
  SHOW(open("given", O_CREAT | O_EXCL | O_WRONLY, 0600));
  SHOW(open("given/below", O_RDONLY));
  SHOW(open("absent/new", O_CREAT | O_WRONLY, 0600));
  SHOW(open(".", O_WRONLY));
  SHOW(open("given", O_DIRECTORY));

  file = open("new", O_CREAT | O_RDWR, 0640);
  struct iovec parts[] = {{"ab", 2}, {"", 0}, {"cde", 3}};
  SHOW(writev(file, parts, 3));
  SHOW(pwrite(file, "z", 1, 9));
  SHOW(link("new", "twin"));
  print_file("twin");
  SHOW(ftruncate(file, 3));
  SHOW(unlink("new"));
  SHOW(unlink("twin"));
  SHOW(pread(file, buffer, 99, 1));
  SHOW(size_of("new"));
  SHOW(read(open("given", O_WRONLY), buffer, 1));
  SHOW(write(open("/dev/full", O_WRONLY), buffer, 1));
  SHOW(read(open("/dev/null", O_RDONLY), buffer, 9));
  SHOW(read(open("/dev/zero", O_RDONLY), buffer, sizeof buffer));
  SHOW(fputs("kept", tmpfile()) >= 0);
}

static void folders(void) {
  SHOW(mkdir("a", 0755));
  SHOW(mkdir("a/b/", 0755));
  SHOW(mkdir("a", 0755));
  SHOW(rename("given", "a/b/moved"));
  SHOW(size_of("given"));
  SHOW(symlink("a/b", "short"));
  SHOW(symlink("loop", "loop"));
  SHOW(size_of("loop"));
  SHOW(size_of("short/../b/moved"));
  SHOW(open("short", O_NOFOLLOW));
  SHOW(readlink("short", buffer, 2));
  SHOW(rmdir("a"));
  SHOW(unlink("a"));
  SHOW(rename("a", "a/b/c"));
  SHOW(rename("short/moved", "a"));
  SHOW(rename("a", "c"));
  SHOW(chdir("c/b"));
  puts(strrchr(getcwd(buffer, sizeof buffer), '/'));
  print_file("moved");
  SHOW(chmod("moved", 0700));
  SHOW(access("moved", X_OK));
  SHOW(chdir("../.."));
  struct dirent** names;
  const int count = scandir(".", &names, NULL, alphasort);
  for (int index = 0; index < count; ++index)
    printf("%s %d\n", names[index]->d_name, names[index]->d_type);
}

static sigjmp_buf escape;
static char* volatile expected_address;

static void on_fault(int number, siginfo_t* info, void* context) {
  printf("signal %d, code %d, at the address: %d\n", number, info->si_code,
         info->si_addr == expected_address);
  siglongjmp(escape, 1);
}

static void handle(int number, void (*handler)(int, siginfo_t*, void*), int flags) {
  sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | flags},
            NULL);
}

static void store_to(char* address) {
  expected_address = address;
  if (sigsetjmp(escape, 1) == 0) *(volatile char*)address = 1;
}

static void mappings(void) {
  handle(SIGSEGV, on_fault, 0);
  handle(SIGBUS, on_fault, 0);
  const int file = open("given", O_RDWR), both = PROT_READ | PROT_WRITE;
  char* own = mmap(NULL, 8192, both, MAP_PRIVATE, file, 0);
  char* first = mmap(NULL, 4096, both, MAP_SHARED, file, 0);
  char* second = mmap(NULL, 4096, PROT_READ, MAP_SHARED, file, 0);
  own[0] = 'P';
  first[1] = 'S';
  SHOW(pwrite(file, "W", 1, 2));
  printf("%s %s %d\n", own, second, own[4095]);
  SHOW(mprotect(second, 4096, both));
  second[3] = 'T';
  puts(first);
  print_file("given");
  store_to(own + 4096);
  SHOW(munmap(first, 4096) + munmap(second, 4096));
  print_file("given");
  SHOW(mmap(NULL, 4096, both, MAP_SHARED, open("given", O_RDONLY), 0));

  char* pages = mmap(NULL, 3 * 4096, both, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(pages, 7, 3 * 4096);
  SHOW(mprotect(pages + 4096, 4096, PROT_READ));
  store_to(pages + 4096);
  SHOW(munmap(pages + 8192, 4096));
  store_to(pages + 8192);
  SHOW(write(file, pages + 8192, 1));
  SHOW(madvise(pages, 4096, MADV_DONTNEED));
  SHOW(pages[9]);
  pages = mremap(pages + 4096, 4096, 1 << 20, MREMAP_MAYMOVE);
  SHOW(pages[9] + pages[99999]);
}

static int ends[2];

static void* write_much(void* unused) {
  static char text[150000];
  for (size_t index = 0; index < sizeof text; ++index) text[index] = (char)(index % 101);
  const long written = write(ends[1], text, sizeof text);
  close(ends[1]);
  return (void*)written;
}

static void pipes(void) {
  SHOW(pipe(ends));
  struct pollfd entries[] = {{ends[0], POLLIN}, {ends[1], POLLOUT}, {99, POLLIN}};
  SHOW(poll(entries, 1, 2));
  SHOW(poll(entries, 3, -1));
  printf("%d %d %d\n", entries[0].revents, entries[1].revents, entries[2].revents);
  SHOW(lseek(ends[0], 0, SEEK_SET));
  pthread_t writer;
  pthread_create(&writer, NULL, write_much, NULL);
  fd_set set = {0};
  FD_SET(ends[0], &set);
  SHOW(select(ends[0] + 1, &set, NULL, NULL, NULL));
  unsigned long sum = 0;
  for (long count; (count = read(ends[0], buffer, 7001)) > 0;) {
    for (long index = 0; index < count; ++index) sum = sum * 31 + buffer[index];
  }
  void* written;
  pthread_join(writer, &written);
  printf("%ld %lu\n", (long)written, sum);

  SHOW(pipe2(ends, O_NONBLOCK));
  SHOW(read(ends[0], buffer, 1));
  SHOW(write(ends[1], buffer, sizeof buffer));
  SHOW(write(ends[1], buffer, 1));
  signal(SIGPIPE, SIG_IGN);
  close(ends[0]);
  SHOW(write(ends[1], buffer, 1));
}

static char own_stack[65536];
static volatile int heard;

static void on_signal(int number, siginfo_t* info, void* context) {
  const char here = 0;
  printf("signal %d, code %d, own stack: %d\n", number, info->si_code,
         (size_t)(&here - own_stack) < sizeof own_stack);
  fesetround(FE_UPWARD);
  ++heard;
}

static void feed_pipe(int number, siginfo_t* info, void* context) {
  heard = write(ends[1], "x", 1);
}

static void skip_instruction(int number, siginfo_t* info, void* context) {
  unsigned long* registers = ((ucontext_t*)context)->uc_mcontext.__gregs;
  registers[0] += 4;
  registers[10] = number;
}

static void ring_soon(void) {
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 50000}}, NULL);
}

static void signals(void) {
  sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL);
  handle(SIGUSR1, on_signal, SA_ONSTACK);
  handle(SIGUSR2, on_signal, SA_RESETHAND);
  handle(SIGRTMIN + 2, on_signal, 0);
  SHOW(raise(SIGUSR1));
  SHOW(kill(getpid(), SIGUSR2));
  SHOW(signal(SIGUSR2, SIG_IGN) == SIG_DFL);
  SHOW(fegetround() == FE_TONEAREST);
  SHOW(signal(SIGKILL, SIG_IGN));

  sigset_t set, none, pending;
  sigemptyset(&none);
  set = none;
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, NULL);
  SHOW(raise(SIGUSR1) + raise(SIGUSR1));
  sigpending(&pending);
  SHOW(sigismember(&pending, SIGUSR1));
  SHOW(sigsuspend(&none));
  SHOW(raise(SIGUSR1));
  SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, 1000}));
  SHOW(sigtimedwait(&set, NULL, &(struct timespec){0, 1000}));

  handle(SIGALRM, on_signal, SA_RESTART);
  struct timespec left = {9, 0};
  ring_soon();
  SHOW(nanosleep(&left, &left));
  SHOW(left.tv_sec);
  SHOW(pipe(ends));
  for (int restarts = 1; restarts >= 0; --restarts) {
    handle(SIGALRM, feed_pipe, restarts ? SA_RESTART : 0);
    ring_soon();
    SHOW(read(ends[0], buffer, 9));
  }
  timer_t timer;
  timer_create(CLOCK_MONOTONIC,
               &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN + 2},
               &timer);
  timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 50000000}}, NULL);
  SHOW(pause());

  handle(SIGILL, skip_instruction, 0);
  register long result __asm__("a0") = 0;
  __asm__ volatile(".4byte 0xc0001073" : "+r"(result));  // A write to the cycle counter.
  printf("%ld\n", result);
}

int main(int argc, char** argv) {
  if (strcmp(argv[1], "start") == 0) start(argv + 2);
  if (strcmp(argv[1], "files") == 0) files();
  if (strcmp(argv[1], "folders") == 0) folders();
  if (strcmp(argv[1], "mappings") == 0) mappings();
  if (strcmp(argv[1], "pipes") == 0) pipes();
  if (strcmp(argv[1], "signals") == 0) signals();
  puts("done");
}
