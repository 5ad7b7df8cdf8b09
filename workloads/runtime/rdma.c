// A user-level driver with no layer between it and the NIC: it writes a descriptor, rings the
// doorbell, and waits on the count of completions. components/xbgas/work_queue.h is the other side.
#include "rdma.h"

#include <pthread.h>
#include <sys/mman.h>
#include <xbgas.h>

#include "wait.h"

enum { INLINE_BYTES = 32, BOUNCE_BYTES = 256 };
enum Opcode { WRITE, WRITE_INLINE, READ, FIRST_ATOMIC };
enum Register { SETUP = 0, DOORBELL = 8 };
enum Key { PROGRAM_KEY, HEAP_KEY, KEYS };

struct Descriptor {
  uint16_t opcode, key;
  uint32_t node;
  const void* remote;
  size_t bytes;
  const void* local;                  // For an atomic, where its old value goes, if anywhere.
  uint64_t values[INLINE_BYTES / 8];  // Inline data, or an atomic's operand and expected value.
};

// Not static, or the compiler splits it and spends an instruction on each field's address.
struct {
  struct Descriptor* ring;
  char (*bounce)[BOUNCE_BYTES];  // One for each descriptor, so that a small put need not wait.
  uint64_t mask;
  uint64_t posted;
  uint64_t room_until;     // Descriptors before this number are known to have a free slot.
  uint64_t sources_until;  // What farside_rdma_sent() waits for.
  pthread_mutex_t lock;
} queue __asm__("farside_rdma_queue");

// The NIC writes both. They share a line, so that a fetched value costs no second miss.
static _Alignas(128) volatile struct {
  uint64_t count, value;
  char rest_of_line[112];
} completed;

// A register of the NIC is written by an uncached store, which is what namespace -1 stands for.
ALWAYS_INLINE void write_register(enum Register offset, uint64_t value) {
  // The NIC must not see the register change before the memory that it describes.
  __asm__ volatile("fence w, o\n\teaddie e31, zero, -1\n\tersd %0, %1, e31"
                   :
                   : "r"(value), "r"((uint64_t)offset)
                   : "memory");
}

void farside_rdma_open(void) {
  const struct Machine* machine = &farside_machine;
  const size_t entries = machine->settings.queue_entries;
  queue.ring = mmap(NULL, entries * (sizeof *queue.ring + BOUNCE_BYTES), PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (queue.ring == MAP_FAILED) farside_misuse("no memory for the work queue; lower rdma.queue");
  queue.bounce = (void*)(queue.ring + entries);
  queue.mask = entries - 1;
  queue.room_until = entries;
  completed.count = 0;

  static struct {
    uintptr_t ring, entries, count, regions[KEYS][2];
  } setup;
  setup = (__typeof__(setup)){
      (uintptr_t)queue.ring,
      entries,
      (uintptr_t)&completed.count,
      {[PROGRAM_KEY] = {(uintptr_t)__ehdr_start, (uintptr_t)_end},
       [HEAP_KEY] = {(uintptr_t)exit_page(), machine->heap + machine->heap_size}}};
  write_register(SETUP, (uintptr_t)&setup);
}

ALWAYS_INLINE void wait_for(uint64_t count) {
  WAIT_UNTIL(&completed.count, completed.count >= count);
}

// Waits for a quarter of the ring, since each look at the count is a cache miss.
static void make_room(void) {
  if (completed.count + queue.mask - queue.mask / 4 < queue.posted) {
    write_register(DOORBELL, queue.posted);
    wait_for(queue.posted - queue.mask + queue.mask / 4);
  }
  queue.room_until = completed.count + queue.mask + 1;
}

// A QUICK operation has a slot, a real PE and no other thread to fear, and so calls nothing.
enum Path { QUICK, CAREFUL };

ALWAYS_INLINE bool can_be_quick(int pe) {
  return is_pe(pe) && queue.posted != queue.room_until && !farside_machine.threaded;
}

// Defines farside_rdma_NAME() from NAME(), which also takes a path.
#define LIST(...) __VA_ARGS__
#define BOTH_PATHS(result, name, parameters, arguments)                            \
  static __attribute__((noinline)) result name##_carefully parameters {            \
    return name(LIST arguments, CAREFUL);                                          \
  }                                                                                \
  result farside_rdma_##name parameters {                                          \
    if (__builtin_expect(!can_be_quick(pe), 0)) return name##_carefully arguments; \
    return name(LIST arguments, QUICK);                                            \
  }

// One or more describe() calls go between begin() and ring().
ALWAYS_INLINE void begin(int pe, enum Path path) {
  if (path == CAREFUL && !is_pe(pe)) farside_no_such_pe(pe);
  if (path == CAREFUL && farside_machine.threaded) pthread_mutex_lock(&queue.lock);
}

ALWAYS_INLINE struct Descriptor* describe(unsigned opcode, const void* remote, size_t bytes, int pe,
                                          enum Path path) {
  if (path == CAREFUL && queue.posted == queue.room_until) make_room();
  struct Descriptor* descriptor = &queue.ring[queue.posted++ & queue.mask];
  const uint64_t key = (const char*)remote >= _end ? HEAP_KEY : PROGRAM_KEY;
  descriptor->opcode = opcode;
  descriptor->key = key;
  descriptor->node = pe;
  descriptor->remote = remote;
  descriptor->bytes = bytes;
  return descriptor;
}

// Returns the count at which all of it is complete.
ALWAYS_INLINE uint64_t ring(enum Path path) {
  const uint64_t posted = queue.posted;
  write_register(DOORBELL, posted);
  if (path == CAREFUL && farside_machine.threaded) pthread_mutex_unlock(&queue.lock);
  return posted;
}

ALWAYS_INLINE void copy(void* to, const void* from, size_t bytes) {
  size_t done = 0;
  for (; done + 8 <= bytes; done += 8) write_value(to + done, read_value(from + done, 8), 8);
  if (bytes & 4) write_value(to + done, read_value(from + done, 4), 4), done += 4;
  if (bytes & 2) write_value(to + done, read_value(from + done, 2), 2), done += 2;
  if (bytes & 1) write_value(to + done, read_value(from + done, 1), 1);
}

ALWAYS_INLINE void put(void* to, const void* from, size_t bytes, int pe, enum Until until,
                       enum Path path) {
  if (bytes == 0) return;
  begin(pe, path);
  if (bytes <= INLINE_BYTES) {
    copy(describe(WRITE_INLINE, to, bytes, pe, path)->values, from, bytes);
    ring(path);
    return;
  }
  struct Descriptor* descriptor = describe(WRITE, to, bytes, pe, path);
  descriptor->local = from;
  if (until != UNTIL_QUIET && bytes <= BOUNCE_BYTES) {
    char* bounce = queue.bounce[descriptor - queue.ring];
    copy(bounce, from, bytes);
    descriptor->local = bounce;
    until = UNTIL_QUIET;
  }
  if (until == UNTIL_SENT) queue.sources_until = queue.posted;
  const uint64_t count = ring(path);
  if (until == UNTIL_RETURN) wait_for(count);
}
BOTH_PATHS(void, put, (void* to, const void* from, size_t bytes, int pe, enum Until until),
           (to, from, bytes, pe, until))

ALWAYS_INLINE void get(void* to, const void* from, size_t bytes, int pe, enum Until until,
                       enum Path path) {
  if (bytes == 0) return;
  begin(pe, path);
  describe(READ, from, bytes, pe, path)->local = to;
  const uint64_t count = ring(path);
  if (until == UNTIL_RETURN) wait_for(count);
}
BOTH_PATHS(void, get, (void* to, const void* from, size_t bytes, int pe, enum Until until),
           (to, from, bytes, pe, until))

// A long run rings now and then, so that the NIC works while the core describes the rest.
enum { RUN_BATCH = 16 };

void farside_rdma_put_strided(const struct Strided* elements, int pe) {
  struct Strided left = *elements;
  while (left.count > 0) {
    begin(pe, CAREFUL);
    for (int i = 0; i < RUN_BATCH && left.count > 0; ++i, --left.count) {
      copy(describe(WRITE_INLINE, left.to, left.width, pe, CAREFUL)->values, left.from, left.width);
      left.to += left.to_step;
      left.from += left.from_step;
    }
    ring(CAREFUL);
  }
}

void farside_rdma_get_strided(const struct Strided* elements, int pe, enum Until until) {
  struct Strided left = *elements;
  uint64_t count = 0;
  while (left.count > 0) {
    begin(pe, CAREFUL);
    for (int i = 0; i < RUN_BATCH && left.count > 0; ++i, --left.count) {
      describe(READ, left.from, left.width, pe, CAREFUL)->local = left.to;
      left.to += left.to_step;
      left.from += left.from_step;
    }
    count = ring(CAREFUL);
  }
  if (until == UNTIL_RETURN) wait_for(count);
}

void farside_rdma_sent(void) {
  if (completed.count < queue.sources_until) wait_for(queue.sources_until);
}

void farside_rdma_quiet(void) {
  xbgas_fence();  // Quiet also completes the node's own stores to symmetric memory.
  const uint64_t posted = queue.posted;
  wait_for(posted);
}

ALWAYS_INLINE void store(void* to, uint64_t value, int pe, size_t width, enum Path path) {
  begin(pe, path);
  describe(WRITE_INLINE, to, width, pe, path)->values[0] = value;
  ring(path);
}
BOTH_PATHS(void, store, (void* to, uint64_t value, int pe, size_t width), (to, value, pe, width))

// Only the low `width` bytes of a result mean anything.
ALWAYS_INLINE uint64_t load(const void* from, int pe, size_t width, enum Path path) {
  volatile uint64_t own;
  volatile uint64_t* value = path == QUICK ? &completed.value : &own;
  begin(pe, path);
  describe(READ, from, width, pe, path)->local = (const void*)value;
  wait_for(ring(path));
  return *value;
}
BOTH_PATHS(uint64_t, load, (const void* from, int pe, size_t width), (from, pe, width))

ALWAYS_INLINE uint64_t post_atomic(volatile void* old, void* word, uint64_t operand, int pe,
                                   size_t width, enum Atomic atomic, uint64_t expected,
                                   enum Path path) {
  begin(pe, path);
  struct Descriptor* descriptor = describe(FIRST_ATOMIC + atomic, word, width, pe, path);
  descriptor->local = (const void*)old;
  descriptor->values[0] = operand;
  if (old != NULL) descriptor->values[1] = expected;
  return ring(path);
}

ALWAYS_INLINE void update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                          enum Path path) {
  post_atomic(NULL, word, operand, pe, width, atomic, 0, path);
}
BOTH_PATHS(void, update, (void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic),
           (word, operand, pe, width, atomic))

ALWAYS_INLINE uint64_t fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                             uint64_t expected, enum Path path) {
  volatile uint64_t own;
  volatile uint64_t* value = path == QUICK ? &completed.value : &own;
  wait_for(post_atomic(value, word, operand, pe, width, atomic, expected, path));
  return *value;
}
BOTH_PATHS(uint64_t, fetch,
           (void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
            uint64_t expected),
           (word, operand, pe, width, atomic, expected))

ALWAYS_INLINE void fetch_later(void* old, void* word, uint64_t operand, int pe, size_t width,
                               enum Atomic atomic, uint64_t expected, enum Path path) {
  post_atomic(old, word, operand, pe, width, atomic, expected, path);
}
BOTH_PATHS(void, fetch_later,
           (void* old, void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
            uint64_t expected),
           (old, word, operand, pe, width, atomic, expected))
