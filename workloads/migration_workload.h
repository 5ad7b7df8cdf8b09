// What the migration workloads share. The first argument says how a thread reaches a vector core:
//
//   trap   it just uses vectors, as an unmodified program does
//   hint   it tells the firmware first
//   pin    it calls sched_setaffinity for the last core, and for the first to come back
#pragma once

#define _GNU_SOURCE
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vector_workload.h"

static enum { TRAP, HINT, PIN } route;
static int last_core;

static inline void choose_route(int argc, char** argv) {
  const char* const names[] = {"trap", "hint", "pin"};
  last_core = (int)sysconf(_SC_NPROCESSORS_ONLN) - 1;
  for (route = TRAP; route <= PIN; ++route) {
    if (argc < 2 || strcmp(argv[1], names[route]) == 0) return;
  }
  fprintf(stderr, "%s: the first argument is '%s', but must be trap, hint or pin\n", argv[0],
          argv[1]);
  exit(2);
}

static inline void pin_to(int core) {
  const uint64_t mask = UINT64_C(1) << core;
  farside_call(SYS_sched_setaffinity, 0, sizeof mask, (long)&mask);
}

static inline void call_getpid(void) { farside_call(SYS_getpid, 0, 0, 0); }

static inline void go_out(void) {
  if (route == HINT) farside_hint_extensions(FARSIDE_EXTENSION('v'));
  if (route == PIN) pin_to(last_core);
}

static inline void go_home(void) {
  if (route == TRAP) call_getpid();
  if (route == HINT) farside_hint_home();
  if (route == PIN) pin_to(0);
}
