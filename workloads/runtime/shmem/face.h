// How the routines of OpenSHMEM are defined. Each is weak and has a pshmem_ twin, so a profiling
// tool can replace it. Routines call one another only by the twin, so the tool sees the program's
// calls.
#pragma once

#include <pshmem.h>

#include "../collectives/group.h"
#include "../remote.h"

// The generic names would hide the deprecated functions of the same name.
#undef shmem_sync
#undef shmem_swap
#undef shmem_wait
#undef shmem_wait_until

struct FarsideTeam {
  struct Group* group;
  shmem_team_config_t config;
};

struct FarsideContext {
  shmem_team_t team;
  int start, stride, size;  // The team's, so that an operation follows one pointer and not three.
  struct FarsideContext* next;
};

// Followed by the body.
#define DEFINE(result, name, ...)                            \
  result p##name(__VA_ARGS__) __attribute__((alias(#name))); \
  __attribute__((weak)) result name(__VA_ARGS__)
#define ROUTINE(result, name, ...) DEFINE(result, shmem_##name, __VA_ARGS__)

// A context only renumbers PEs: all share the node's one ordered path to each target.
_Noreturn void farside_bad_context(shmem_ctx_t context, int pe);
ALWAYS_INLINE int context_pe(shmem_ctx_t context, int pe) {
  if (context == SHMEM_CTX_INVALID || (unsigned)pe >= (unsigned)context->size) {
    farside_bad_context(context, pe);
  }
  return context->start + pe * context->stride;
}

// A routine whose last parameter is `int pe`, with its form that takes a context. `parameters` and
// `arguments` list the others, in parentheses. Followed by the body.
#define LIST(...) __VA_ARGS__
#define REMOTE(result, name, parameters, arguments)                           \
  ROUTINE(result, ctx_##name, shmem_ctx_t context, LIST parameters, int pe) { \
    return pshmem_##name(LIST arguments, context_pe(context, pe));            \
  }                                                                           \
  ROUTINE(result, name, LIST parameters, int pe)
