// PE 0 calls shmem_global_exit(7) while the others are in the state that the argument names.
// Nothing is flushed before that, and the exit handler that runs last prints a line.
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char* state;
static long word, *object;

static int is(const char* name) { return strcmp(state, name) == 0; }

static void last_handler(void) { puts("handlers ran"); }

static void handler(void) {
  if (is("handler_waits")) shmem_wait_until(&word, SHMEM_CMP_LT, 0);
  if (is("handler_hangs")) pause();
  if (is("handler_exits")) shmem_global_exit(7);
  shmem_atomic_fetch_inc(&word, shmem_my_pe() == 1 ? 2 : 1);
  shmem_free(object);
  shmem_finalize();
}

static void* put_for_ever(void* unused) {
  while (1) shmem_p(object, 1L, (shmem_my_pe() + 1) % shmem_n_pes());
  return unused;
}

static void* leave(void* unused) {
  // Each PE is at a different point of its loop by the time that it is told.
  for (volatile int i = 0; i < 20000; ++i) continue;
  shmem_global_exit(7);
  return unused;
}

static void be_in_state(void) {
  sigset_t all;
  sigfillset(&all);
  if (is("ignoring")) signal(SIGRTMAX, SIG_IGN);
  if (is("masked") || is("awaiting")) sigprocmask(SIG_BLOCK, &all, NULL);
  while (is("masking")) sigprocmask(SIG_SETMASK, &all, NULL);
  if (is("awaiting")) sigwait(&all, &(int){0});
  if (is("sleeping")) sleep(1000);
  if (is("returning")) exit(7);
  if (is("leaving")) leave(NULL);
  if (is("threads")) pthread_create(&(pthread_t){0}, NULL, put_for_ever, NULL);
  if (is("putting") || is("threads")) put_for_ever(NULL);
  if (is("spinning")) {
    while (1) __asm__ volatile("");
  }
  shmem_barrier_all();
  puts("passed a barrier that PE 0 never entered");
}

int main(int argc, char** argv) {
  state = argv[argc - 1];
  shmem_init_thread(is("threads") ? SHMEM_THREAD_MULTIPLE : SHMEM_THREAD_SINGLE, &(int){0});
  object = shmem_calloc(1, sizeof *object);
  setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
  atexit(last_handler);
  atexit(handler);
  printf("PE %d was here\n", shmem_my_pe());
  shmem_barrier_all();
  if (shmem_my_pe() == 0) leave(NULL);
  be_in_state();
}
