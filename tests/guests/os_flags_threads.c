// Each flag of the calls on threads, signals and timers is honoured, or fails as on Linux.
#define _GNU_SOURCE
#include <linux/futex.h>
#include <sched.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>

#include "os_flags.h"

enum { MILLISECOND = 1000000, NOBODY = 0x3ffffff0 };

static long milliseconds(int clock) {
  struct timespec time;
  CHECK(clock_gettime(clock, &time) == 0);
  return time.tv_sec * 1000 + time.tv_nsec / MILLISECOND;
}

static timer_t timer_on(int clock, int how, int signal, long first, long interval) {
  timer_t timer;
  CHECK(timer_create(clock, &(struct sigevent){.sigev_notify = how, .sigev_signo = signal},
                     &timer) == 0);
  const struct itimerspec setting = {{0, interval * MILLISECOND}, {0, first * MILLISECOND}};
  CHECK(timer_settime(timer, 0, &setting, NULL) == 0);
  return timer;
}

// The host may be late at any step, so the bounds come from the clock.
static void overruns(char** unused) {
  block(SIGRTMIN);
  const long began = milliseconds(CLOCK_MONOTONIC);
  const timer_t timer = timer_on(CLOCK_MONOTONIC, SIGEV_SIGNAL, SIGRTMIN, 10, 10);
  usleep(105000);
  struct itimerspec setting;
  siginfo_t info;
  CHECK(timer_getoverrun(timer) == 0 && take(SIGRTMIN, &info) == SIGRTMIN);
  const int again = take(SIGRTMIN, NULL), overrun = timer_getoverrun(timer);
  const long periods = (milliseconds(CLOCK_MONOTONIC) - began) / 10;
  CHECK(info.si_code == SI_TIMER && info.si_overrun >= 9 && info.si_overrun < periods + 1);
  CHECK(periods > 10 || (again == -1 && overrun == 9));
  usleep(25000);
  CHECK(take(SIGRTMIN, &info) == SIGRTMIN && info.si_overrun >= 1);

  // One that should have begun a second ago has overrun already.
  setting.it_interval = (struct timespec){0, 100 * MILLISECOND};
  clock_gettime(CLOCK_REALTIME, &setting.it_value);
  timer_t late;
  block(SIGALRM);
  usleep(1000000);
  CHECK(timer_create(CLOCK_REALTIME, NULL, &late) == 0);
  CHECK(timer_settime(late, TIMER_ABSTIME, &setting, NULL) == 0);
  usleep(10000);
  CHECK(take(SIGALRM, &info) == SIGALRM && info.si_overrun >= 10);
}

static void silent_timers(char** unused) {
  const timer_t once = timer_on(CLOCK_MONOTONIC, SIGEV_NONE, 0, 1, 0);
  const timer_t often = timer_on(CLOCK_MONOTONIC, SIGEV_NONE, 0, 1, 500);
  usleep(5000);
  struct itimerspec left;
  CHECK(timer_gettime(once, &left) == 0 && left.it_value.tv_nsec == 0);
  CHECK(timer_gettime(often, &left) == 0 && left.it_value.tv_nsec > 0);
  CHECK(left.it_value.tv_nsec < 500 * MILLISECOND && left.it_value.tv_sec == 0);
}

static void clocks(char** unused) {
  const struct timespec moment = {0, 1};
  int id;
  FAILS(syscall(SYS_clock_gettime, 10, &(struct timespec){0}), EINVAL);
  FAILS(syscall(SYS_clock_getres, ~NOBODY << 3 | 2, NULL), EINVAL);
  FAILS(syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC_RAW, 0, &moment, NULL), EOPNOTSUPP);
  FAILS(syscall(SYS_clock_nanosleep, CLOCK_THREAD_CPUTIME_ID, 0, &moment, NULL), EOPNOTSUPP);
  FAILS(syscall(SYS_timer_create, CLOCK_REALTIME_COARSE, NULL, &id), EOPNOTSUPP);
  const struct sigevent odd = {.sigev_notify = 9, .sigev_signo = SIGALRM};
  FAILS(syscall(SYS_timer_create, CLOCK_MONOTONIC, &odd, &id), EINVAL);
  CHECK(syscall(SYS_timer_create, CLOCK_MONOTONIC, NULL, &id) == 0);
  FAILS(syscall(SYS_timer_settime, id, 0, NULL, NULL), EINVAL);
  FAILS(syscall(SYS_timer_getoverrun, id + 1), EINVAL);
}

static volatile int stop;

static void* spin(void* unused) {
  while (!stop) {
  }
  return NULL;
}

static void cpu_timers(char** unused) {
  block(SIGUSR1);
  block(SIGUSR2);
  const long began = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
  timer_on(CLOCK_PROCESS_CPUTIME_ID, SIGEV_SIGNAL, SIGUSR1, 20, 0);
  timer_on(CLOCK_THREAD_CPUTIME_ID, SIGEV_SIGNAL, SIGUSR2, 20, 0);
  usleep(30000);
  CHECK(take(SIGUSR1, NULL) == -1);
  const pthread_t spinner = start(spin, 0);
  CHECK(clock_nanosleep(CLOCK_PROCESS_CPUTIME_ID, 0, &(struct timespec){0, 40 * MILLISECOND},
                        NULL) == 0);
  stop = 1;
  join(spinner);
  CHECK(milliseconds(CLOCK_PROCESS_CPUTIME_ID) - began >= 40);
  CHECK(take(SIGUSR1, NULL) == SIGUSR1 && take(SIGUSR2, NULL) == -1);
  while (take(SIGUSR2, NULL) == -1) CHECK(milliseconds(CLOCK_THREAD_CPUTIME_ID) < 200);
}

static void cpu_limit(char** unused) {
  block(SIGXCPU);
  limit(RLIMIT_CPU, 1);
  while (take(SIGXCPU, NULL) == -1) CHECK(milliseconds(CLOCK_PROCESS_CPUTIME_ID) < 1500);
  CHECK(milliseconds(CLOCK_PROCESS_CPUTIME_ID) > 500);
}

static void do_nothing(int number) {}

static void* pose_as_kill(void* unused) {
  FAILS(syscall(SYS_rt_sigqueueinfo, getpid(), SIGUSR1, &(siginfo_t){.si_code = SI_USER}), EPERM);
  CHECK(kill(gettid(), 0) == 0);
  return NULL;
}

static void signals(char** unused) {
  enum { UNSUPPORTED = 0x400 };
  struct sigaction action = {.sa_handler = do_nothing,
                             .sa_flags = SA_RESETHAND | SA_RESTART | UNSUPPORTED};
  sigfillset(&action.sa_mask);
  CHECK(sigaction(SIGUSR1, &action, NULL) == 0 && raise(SIGUSR1) == 0);
  CHECK(sigaction(SIGUSR1, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
  CHECK((action.sa_flags & (SA_RESTART | UNSUPPORTED)) == SA_RESTART);
  CHECK(sigismember(&action.sa_mask, SIGTERM) && !sigismember(&action.sa_mask, SIGKILL));
  join(start(pose_as_kill, 0));

  block(SIGRTMIN);
  limit(RLIMIT_SIGPENDING, 0);
  FAILS(sigqueue(getpid(), SIGRTMIN, (union sigval){0}), EAGAIN);
  FAILS(timer_create(CLOCK_MONOTONIC, NULL, &(timer_t){0}), EAGAIN);
  CHECK(kill(getpid(), SIGRTMIN) == 0 && take(SIGRTMIN, NULL) == SIGRTMIN);
}

static void cloning(char** unused) {
  enum { THREAD = CLONE_VM | CLONE_SIGHAND | CLONE_THREAD | CLONE_FS | CLONE_FILES };
  enum { FLAGS, EXIT_SIGNAL = 4, STACK, UNKNOWN = 15 };
  FAILS(syscall(SYS_clone, CLONE_VM | CLONE_THREAD, 0, 0, 0, 0), EINVAL);
  FAILS(syscall(SYS_clone, CLONE_SIGHAND, 0, 0, 0, 0), EINVAL);
  if (syscall(SYS_clone3, NULL, 0) == -1 && errno != ENOSYS) {  // Containers may forbid it.
    FAILS(syscall(SYS_clone3, (long[8]){[FLAGS] = THREAD, [EXIT_SIGNAL] = SIGCHLD}, 64), EINVAL);
    FAILS(syscall(SYS_clone3, (long[8]){[FLAGS] = THREAD, [STACK] = PAGE}, 64), EINVAL);
    FAILS(syscall(SYS_clone3, (long[16]){[FLAGS] = THREAD, [UNKNOWN] = 1}, 128), E2BIG);
  }
  limit(RLIMIT_NPROC, 1);
  CHECK(pthread_create(&(pthread_t){0}, NULL, spin, NULL) == EAGAIN);
}

static int words[2];

static void* wait_on(void* index) {
  return (void*)syscall(SYS_futex, &words[(long)index], FUTEX_WAIT_PRIVATE, 0, NULL);
}

static long wake_and_change(int operation) {
  return syscall(SYS_futex, &words[0], FUTEX_WAKE_OP_PRIVATE, 1, 1, &words[1], operation);
}

static void futexes(char** unused) {
  FAILS(syscall(SYS_futex, words, FUTEX_WAKE | FUTEX_CLOCK_REALTIME, 1), ENOSYS);
  FAILS(syscall(SYS_futex, NULL, FUTEX_WAKE, 1), EFAULT);
  CHECK(syscall(SYS_futex, NULL, FUTEX_WAKE_PRIVATE, 1) == 0);
  const pthread_t waiter = start(wait_on, 1);
  usleep(10000);
  CHECK(wake_and_change(FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_GT, 0)) == 0);
  while (wake_and_change(FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_GT, -1)) == 0) usleep(1000);
  CHECK(join(waiter) == 0);
  wake_and_change(FUTEX_OP(FUTEX_OP_ADD, -3, 0, 0));
  wake_and_change(FUTEX_OP((FUTEX_OP_XOR | FUTEX_OP_OPARG_SHIFT), 4, 0, 0));
  CHECK(words[1] == (-3 ^ 16));

  enum { PRIVATE = 8, REGISTER = 16 };
  FAILS(syscall(SYS_membarrier, PRIVATE, 0), EPERM);
  FAILS(syscall(SYS_membarrier, REGISTER, 1), EINVAL);
  FAILS(syscall(SYS_membarrier, REGISTER | PRIVATE, 0), EINVAL);
  CHECK(syscall(SYS_membarrier, REGISTER, 0) == 0 && syscall(SYS_membarrier, PRIVATE, 0) == 0);
}

static void* wait_shared(void* word) {
  return (void*)syscall(SYS_futex, word, FUTEX_WAIT, 0, NULL);
}

static void shared_futexes(char** unused) {
  const int file = file_of("file", "word");
  int* const one = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, file, 0);
  int* const other = mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, file, 0);
  *one = 0;
  const pthread_t waiter = start(wait_shared, (long)one);
  while (syscall(SYS_futex, other, FUTEX_WAKE, 1) == 0) usleep(1000);
  CHECK(join(waiter) == 0);
}

static long set_policy(int policy, int priority) {
  return syscall(SYS_sched_setscheduler, 0, policy, &priority);
}

static void* policy(void* unused) { return (void*)syscall(SYS_sched_getscheduler, 0); }

static void policies(char** unused) {
  limit(RLIMIT_RTPRIO, 0);
  FAILS(sched_get_priority_max(77), EINVAL);
  FAILS(set_policy(77, 0), EINVAL);
  FAILS(set_policy(SCHED_OTHER, 1), EINVAL);
  FAILS(set_policy(SCHED_FIFO, 0), EINVAL);
  FAILS(set_policy(SCHED_FIFO, 1), EPERM);
  FAILS(syscall(SYS_sched_getparam, 0, NULL), EINVAL);
  FAILS(syscall(SYS_sched_getscheduler, -1), EINVAL);
  CHECK(set_policy(SCHED_OTHER, 0) == 0 && set_policy(SCHED_BATCH | SCHED_RESET_ON_FORK, 0) == 0);
  CHECK(syscall(SYS_sched_setparam, 0, &(int){0}) == 0);
  CHECK((long)policy(NULL) == (SCHED_BATCH | SCHED_RESET_ON_FORK) &&
        join(start(policy, 0)) == SCHED_BATCH);
  FAILS(set_policy(SCHED_OTHER, 0), EPERM);
}

static void* touch_and_sleep(void* unused) {
  volatile char* const pages =
      mmap(NULL, 99 * PAGE, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void*)pages, 99 * PAGE, MADV_NOHUGEPAGE);
  for (int page = 0; page < 99; ++page) pages[page * PAGE] = 1;
  for (int round = 0; round < 20; ++round) usleep(1000);
  return NULL;
}

static void the_process(char** unused) {
  FAILS(getpgid(NOBODY), ESRCH);
  FAILS(getsid(NOBODY), ESRCH);
  FAILS(getpriority(9, 0), EINVAL);
  FAILS(getpriority(PRIO_PROCESS, NOBODY), ESRCH);
  FAILS(waitpid(-1, NULL, 0x100), EINVAL);
  FAILS(waitid(P_ALL, 0, NULL, WNOHANG), EINVAL);
  FAILS(waitid(P_ALL, 0, NULL, WEXITED), ECHILD);
  FAILS(syscall(SYS_getrandom, words, 1, GRND_RANDOM | 4), EINVAL);
  FAILS(syscall(SYS_setrlimit, RLIMIT_CORE, NULL), EFAULT);

  join(start(touch_and_sleep, 0));
  struct rusage all, own;
  CHECK(getrusage(RUSAGE_THREAD, &own) == 0 && getrusage(RUSAGE_SELF, &all) == 0);
  CHECK(own.ru_minflt > 0 && all.ru_minflt - own.ru_minflt >= 99);
  CHECK(own.ru_nvcsw > 0 && all.ru_nvcsw - own.ru_nvcsw >= 10);
}

int main(int argc, char** argv) {
  CASE(overruns);
  CASE(silent_timers);
  CASE(clocks);
  CASE(cpu_timers);
  CASE(cpu_limit);
  CASE(signals);
  CASE(cloning);
  CASE(futexes);
  CASE(shared_futexes);
  CASE(policies);
  CASE(the_process);
  return 2;
}
