// What a guest program can ask of the simulator.
#pragma once

#include <stdint.h>

// The numbers are those of components/os/syscalls/farside.cc.
enum {
  FARSIDE_CALL_REGION_BEGIN = 9200,
  FARSIDE_CALL_REGION_END = 9201,
  FARSIDE_CALL_SET_NAMESPACES = 9202,
  FARSIDE_CALL_SHMEM_SETTINGS = 9210,
  FARSIDE_CALL_GLOBAL_EXIT = 9211,
  FARSIDE_CALL_HINT_EXTENSIONS = 9500,
  FARSIDE_CALL_HINT_HOME = 9501,
};

static __inline__ long farside_call(long number, long first, long second, long third) {
  register long a0 __asm__("a0") = first;
  register long a1 __asm__("a1") = second;
  register long a2 __asm__("a2") = third;
  register long a7 __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
  return a0;
}

// Every statistic of the node is also reported for each named region. Marking one takes no kernel
// time. Regions may nest, overlap and recur.
static __inline__ void farside_region_begin(const char* name) {
  farside_call(FARSIDE_CALL_REGION_BEGIN, (long)name, 0, 0);
}
static __inline__ void farside_region_end(const char* name) {
  farside_call(FARSIDE_CALL_REGION_END, (long)name, 0, 0);
}

// Points `count` namespaces from `first` at consecutive nodes from `node`, in this node's table, or
// removes them if `node` is negative. Namespaces 0 to the node count are fixed. Returns 0 or
// -EINVAL.
static __inline__ int farside_set_namespaces(uint64_t first, uint64_t count, int node) {
  return (int)farside_call(FARSIDE_CALL_SET_NAMESPACES, (long)first, (long)count, node);
}

// An extension by its lower-case letter, such as FARSIDE_EXTENSION('v'). Join several with |.
#define FARSIDE_EXTENSION(letter) (1L << ((letter) - 'a'))
#define FARSIDE_XBGAS FARSIDE_EXTENSION('x')

// Under migration.mode=fast, moves the thread to a core with all these extensions now, and not at
// the first instruction that needs one. Returns 0 if it is on such a core, or else -ENODEV.
static __inline__ int farside_hint_extensions(long extensions) {
  return (int)farside_call(FARSIDE_CALL_HINT_EXTENSIONS, extensions, 0, 0);
}
// Says that the thread is done with its accelerator core, if it is on one, so that it goes home.
static __inline__ void farside_hint_home(void) { farside_call(FARSIDE_CALL_HINT_HOME, 0, 0, 0); }

static __inline__ uint64_t farside_cycles(void) {
  uint64_t cycles;
  __asm__ volatile("rdcycle %0" : "=r"(cycles) : : "memory");
  return cycles;
}

// Simulated time since the run began.
static __inline__ uint64_t farside_nanoseconds(void) {
  uint64_t time;
  __asm__ volatile("rdtime %0" : "=r"(time) : : "memory");
  return time;
}
