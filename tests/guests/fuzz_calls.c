// Makes random system calls from two threads: fuzz_calls SEED CALLS FOLDER
// Every path that it gives lies in FOLDER, which holds work/, shared/ and outside/.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "fuzz_random.h"

#define ARENA UINT64_C(0x800000000)
#define SCRATCH UINT64_C(0x700000000)
#define PATHS UINT64_C(0x500000000)
enum { ARENA_PAGES = 1024, SCRATCH_WORDS = 1024, HWPROBE = 258 };

// A letter for each argument: a descriptor, a folder's descriptor, a path, a path for a link to
// hold, a buffer, pages, a length, protection, flags for mmap, open, *at and clone, a signal, a
// mask of signals, a thread, an integer that is small, a command, and a library. Any other is any
// number.
static const struct Call {
  long number;
  const char* arguments;
} calls[] = {
    // clang-format off
    {SYS_openat, "DPO"}, {SYS_openat, "DPO"}, {SYS_openat, "DPO"}, {SYS_mkdirat, "DP"},
    {SYS_unlinkat, "DPA"}, {SYS_symlinkat, "TDP"}, {SYS_linkat, "DPDPA"}, {SYS_renameat2, "DPDPi"},
    {SYS_readlinkat, "DPbn"}, {SYS_truncate, "Pn"}, {SYS_chdir, "P"}, {SYS_fchdir, "d"},
    {SYS_newfstatat, "DPbA"}, {SYS_statx, "DPA.b"}, {SYS_statfs, "Pb"}, {SYS_faccessat, "DPi"},
    {SYS_fchmodat, "DP"}, {SYS_fchownat, "DP..A"}, {SYS_utimensat, "DPbA"}, {SYS_getcwd, "bn"},
    {SYS_memfd_create, "b"}, {SYS_umask, ""}, {SYS_close, "d"}, {SYS_close, "d"}, {SYS_dup, "d"},
    {SYS_dup3, "ddi"}, {SYS_pipe2, "bi"}, {SYS_fcntl, "di"}, {SYS_flock, "di"}, {SYS_ioctl, "d.b"},
    {SYS_lseek, "dni"}, {SYS_getdents64, "dbn"}, {SYS_ftruncate, "dn"}, {SYS_fallocate, "dinn"},
    {SYS_fsync, "d"}, {SYS_fchmod, "d"}, {SYS_fstat, "db"}, {SYS_fstatfs, "db"}, {SYS_read, "dbn"},
    {SYS_write, "dbn"}, {SYS_readv, "dbi"}, {SYS_writev, "dbi"}, {SYS_pread64, "dbnn"},
    {SYS_pwrite64, "dbnn"}, {SYS_preadv, "dbin"}, {SYS_pwritev, "dbin"}, {SYS_sendfile, "ddbn"},
    {SYS_ppoll, "bnbm8"}, {SYS_pselect6, "nbbbbb"},
    {SYS_mmap, "pnrMd0"}, {SYS_mmap, "pnrMd0"}, {SYS_mmap, "pnrMdn"}, {SYS_munmap, "pn"},
    {SYS_mprotect, "pnr"}, {SYS_mremap, "pnnip"}, {SYS_madvise, "pn"}, {SYS_madvise, "pn4"},
    {SYS_msync, "pn"}, {SYS_mincore, "pnb"}, {SYS_mlock, "pn"}, {SYS_munlock, "pn"}, {SYS_brk, ""},
    {SYS_mlock2, "pni"}, {SYS_mlockall, "k"}, {SYS_munlockall, ""}, {SYS_madvise, "pnk"},
    {SYS_fcntl, "dkb"}, {SYS_fallocate, "dknn"}, {SYS_mremap, "pnnkp"}, {SYS_futex, "bkibb"},
    {SYS_sched_setscheduler, "tib"}, {SYS_timer_getoverrun, "i"}, {HWPROBE, "bnnbi"},
    {SYS_riscv_flush_icache, "..i"}, {HWPROBE, "bn000"}, {SYS_getrandom, "bni"},
    {SYS_clone, "Cbbbb"}, {SYS_clone3, "bn"}, {SYS_futex, "b.ibb"}, {SYS_futex, "biibb"},
    {SYS_set_robust_list, "b"}, {SYS_get_robust_list, "tbb"}, {SYS_set_tid_address, "b"},
    {SYS_sched_setaffinity, "tnb"}, {SYS_sched_getaffinity, "tnb"}, {SYS_sched_yield, ""},
    {SYS_sched_getparam, "tb"}, {SYS_getcpu, "bb"}, {SYS_membarrier, ""},
    {SYS_nanosleep, "bb"}, {SYS_clock_nanosleep, ".ibb"}, {SYS_clock_gettime, ".b"},
    {SYS_clock_getres, ".b"}, {SYS_gettimeofday, "bb"}, {SYS_getitimer, "ib"},
    {SYS_setitimer, "ibb"}, {SYS_timer_create, ".bb"}, {SYS_timer_settime, "iibb"},
    {SYS_timer_gettime, "ib"}, {SYS_timer_delete, "i"},
    {SYS_kill, "ts"}, {SYS_tkill, "ts"}, {SYS_tgkill, "tts"}, {SYS_rt_sigqueueinfo, "tsb"},
    {SYS_rt_tgsigqueueinfo, "ttsb"}, {SYS_sigaltstack, "bb"}, {SYS_rt_sigaction, "sbb8"},
    {SYS_rt_sigprocmask, "ibb8"}, {SYS_rt_sigpending, "b8"}, {SYS_rt_sigsuspend, "m8"},
    {SYS_rt_sigtimedwait, "bbb8"},
    {SYS_uname, "b"}, {SYS_getresuid, "bbb"}, {SYS_prlimit64, "t.bb"}, {SYS_getrusage, "ib"},
    {SYS_times, "b"}, {SYS_sysinfo, "b"}, {SYS_prctl, ".b"}, {SYS_getpid, ""}, {SYS_acct, "0"},
    {9202, ".n"}, {9300, "L"}, {9301, ""}, {9302, ""}, {9400, ""}, {9500, ""}, {9402, ""},
    // clang-format on
};

static const char* const names[] = {"a",    "b", "a/", "a/b",       "a/a/b",    "b/file",
                                    "file", ".", "",   "/dev/fd/3", "/dev/fd/7"};
static const char* const places[] = {
    "work",        "shared",   "shared/a",          "shared/b",
    "shared/a/b",  "outside",  "outside/file",      "shared/file",
    "shared/runs", "work/a/b", "shared/../outside", "shared/runs/out"};
enum { PLACES = sizeof places / sizeof *places };
// No call may write over these, or run on into other variables from the scratch words.
static char (*const paths)[PAGE] = (void*)PATHS;
static uint64_t* const scratch = (void*)SCRATCH;
static uint64_t count;

static uint64_t pages(void) {
  if (one_in(16)) return awkward() | UINT64_C(1) << 36;  // Above the program and the paths.
  return ARENA + PAGE * (one_in(2) ? below(16) : below(ARENA_PAGES));
}

static uint64_t length(void) {
  return one_in(8) ? awkward() : one_in(2) ? PAGE * below(one_in(4) ? 600 : 8) : below(200);
}

// Its words may be taken for times, sizes or pointers.
static uint64_t buffer(void) {
  if (one_in(8)) return 0;
  if (one_in(4)) return pages() + (one_in(2) ? PAGE - below(16) : 0);
  uint64_t* const words = &scratch[below(SCRATCH_WORDS / 2)];
  for (int index = 0; index < 6; ++index) words[index] = one_in(5) ? pages() : awkward();
  return (uint64_t)words;
}

static uint64_t some_of(const int* flags, int left) {
  uint64_t chosen = 0;
  while (left-- != 0) chosen |= one_in(4) ? flags[left] : 0;
  return chosen;
}
#define SOME_OF(...) some_of((const int[]){__VA_ARGS__}, sizeof (int[]){__VA_ARGS__} / sizeof(int))

static uint64_t argument(char kind) {
  if (kind == 'P' || kind == 'T') {
    if (one_in(40)) return below(PAGE);
    return (uint64_t)(one_in(2) ? ONE_OF(names) : paths[below(PLACES)]);
  }
  if (kind == 'L') return (uint64_t)(one_in(2) ? "absent" : getenv("LIBRARY"));
  if (kind == 'b') return buffer();
  if (kind == 'm') {  // It lets the timer in.
    uint64_t* const mask = &scratch[SCRATCH_WORDS - 1];
    *mask = random_word() & ~(1U << (SIGALRM - 1));
    return one_in(4) ? below(2) : (uint64_t)mask;
  }
  if (kind == 'p') return pages();
  if (kind == 's') return one_in(8) ? awkward() | 128 : 10 + below(9) + 30 * below(2);
  if (kind == '.' || one_in(24)) return awkward();
  // clang-format off
  switch (kind) {
    case 'D': return one_in(2) ? AT_FDCWD : below(16);
    case 'd': return below(16);
    case 'n': return length();
    case 'r': return one_in(2) ? PROT_READ | PROT_WRITE : below(8);
    case 'i': return below(4);
    case 'k': return below(one_in(2) ? 10 : 40);
    case 't': return 1000 + below(3);
    case 'A': return SOME_OF(AT_SYMLINK_NOFOLLOW, AT_REMOVEDIR, AT_SYMLINK_FOLLOW, AT_EMPTY_PATH);
    case 'O': return below(3) | SOME_OF(O_CREAT, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_NOFOLLOW) |
                     (one_in(3) ? SOME_OF(O_PATH, O_DIRECTORY, O_TMPFILE) : 0);
    case 'M': return (1 + below(2)) | SOME_OF(MAP_FIXED, MAP_FIXED, MAP_ANONYMOUS, MAP_ANONYMOUS,
                                              MAP_POPULATE, MAP_NORESERVE, MAP_STACK, MAP_LOCKED) |
                     (one_in(16) ? MAP_GROWSDOWN : 0);
    case 'C': return CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_FS | CLONE_FILES |
                     SOME_OF(CLONE_CHILD_CLEARTID, CLONE_PARENT_SETTID, CLONE_CHILD_SETTID);
    default: return kind - '0';
  }
  // clang-format on
}

// A thread that this starts exits at once, since its stack may be anywhere.
static void make(long number, const uint64_t* given) {
  __asm__ volatile(
      "ld a0, 0(%1); ld a1, 8(%1); ld a2, 16(%1); ld a3, 24(%1); ld a4, 32(%1); ld a5, 40(%1)\n"
      "mv a7, %0; ecall; bnez a0, 1f; beqz %2, 1f; li a7, 93; ecall\n1:"
      :
      : "r"(number), "r"(given), "r"(number == SYS_clone || number == SYS_clone3)
      : "a0", "a1", "a2", "a3", "a4", "a5", "a7", "memory");
}

static void do_nothing(int number) { (void)number; }

// Undoes what would end the run early. The timer cuts short each call that blocks.
static void recover(long number, const uint64_t* given) {
  const struct itimerval often = {{0, 20}, {0, 20}};
  const uint64_t none = 0;
  if (number == SYS_rt_sigaction)
    sigaction((int)given[0], &(struct sigaction){.sa_handler = do_nothing}, NULL);
  if (number == SYS_rt_sigprocmask) syscall(SYS_rt_sigprocmask, SIG_SETMASK, &none, NULL, 8);
  if (number == SYS_setitimer) setitimer(ITIMER_REAL, &often, NULL);
}

static void* fuzz(void* unused) {
  for (uint64_t done = 0; done < count; ++done) {
    const struct Call* call = &ONE_OF(calls);
    const char* kind = call->arguments;
    uint64_t given[6];
    for (int index = 0; index < 6; ++index) given[index] = argument(*kind ? *kind++ : '.');
    // On some machines this sends the thread to another core.
    if (one_in(4))
      __asm__ volatile(
          ".option push; .option arch, +v; vsetivli zero, 1, e8, m1, ta, ma; .option pop");
    make(call->number, given);
    recover(call->number, given);
  }
  return unused;
}

static void map(uint64_t address, size_t size) {
  const void* at = mmap((void*)address, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  if (at == MAP_FAILED) exit(1);
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  read(open("/dev/urandom", O_RDWR), &random_state, sizeof random_state);  // It differs by node.
  random_state += strtoull(argv[1], NULL, 10);
  count = strtoull(argv[2], NULL, 10);
  map(ARENA, ARENA_PAGES * PAGE);
  map(SCRATCH, SCRATCH_WORDS * sizeof *scratch);
  map(PATHS, PLACES * PAGE);
  for (size_t index = 0; index < PLACES; ++index)
    snprintf(paths[index], PAGE, "%s/%s", argv[3], places[index]);
  mprotect(paths, PLACES * PAGE, PROT_READ);
  open("/dev/zero", O_RDWR);
  open("/proc/self/maps", O_RDONLY);
  open(paths[1], O_RDONLY);
  for (uint64_t number = 1; number <= 64; ++number) recover(SYS_rt_sigaction, &number);
  recover(SYS_setitimer, NULL);
  pthread_t other;
  if (one_in(2)) pthread_create(&other, NULL, fuzz, NULL);
  fuzz(NULL);
  _exit(0);
}
