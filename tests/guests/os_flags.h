// For the guests that check system calls' flags. They also run on the host's own Linux.
#pragma once

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os_cases.h"

enum { PAGE = 4096, MEBIBYTE = 1 << 20, READ_WRITE = PROT_READ | PROT_WRITE };

static inline void limit(int resource, rlim_t soft) {
  struct rlimit both;
  CHECK(getrlimit(resource, &both) == 0);
  both.rlim_cur = soft;
  CHECK(setrlimit(resource, &both) == 0);
}

static inline void block(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  sigprocmask(SIG_BLOCK, &set, NULL);
}

// Takes a blocked signal that is pending, and returns its number, or -1.
static inline int take(int signal, siginfo_t* info) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return sigtimedwait(&set, info, &(struct timespec){0, 0});
}

static inline int file_of(const char* name, const char* text) {
  const int file = open(name, O_CREAT | O_RDWR, 0644);
  CHECK(write(file, text, strlen(text)) == (long)strlen(text));
  return file;
}

static inline pthread_t start(void* (*work)(void*), long argument) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, work, (void*)argument) == 0);
  return thread;
}

static inline long join(pthread_t thread) {
  void* result;
  CHECK(pthread_join(thread, &result) == 0);
  return (long)result;
}
