// A user-level driver with no layer between it and the NIC: it writes a descriptor, rings the
// doorbell, and waits on the count of completions. components/xbgas/work_queue.h is the other side.
#include "rdma.h"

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
struct OWN_LINES {
  struct Descriptor* ring;
  char (*bounce)[BOUNCE_BYTES];  // One for each descriptor, so that a small put need not wait.
  uint64_t mask;
  uint64_t quick_pes;      // The count of PEs, or 0 if threads share the queue.
  uint64_t posted;         // Counts only descriptors that are whole.
  uint64_t room_until;     // Descriptors before this number are known to have a free slot.
  uint64_t sources_until;  // What farside_rdma_sent() waits for.
} queue __asm__("farside_rdma_queue");

// The thread that is using the queue, if threads share it.
static struct OWN_LINES {
  void* thread;
} holder;

// The NIC writes both. They share a line, so that a fetched value costs no second miss.
static volatile struct OWN_LINES {
  uint64_t count, value;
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
  queue.quick_pes = machine->pes;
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

void farside_rdma_share(void) { queue.quick_pes = 0; }

ALWAYS_INLINE void wait_for(uint64_t count) {
  WAIT_UNTIL(&completed.count, completed.count >= count);
}

// Waits for a quarter of the ring, since each look at the count is a cache miss.
static void make_room(void) {
  if (completed.count + queue.mask - queue.mask / 4 < queue.posted) {
    wait_for(queue.posted - queue.mask + queue.mask / 4);
  }
  queue.room_until = completed.count + queue.mask + 1;
}

ALWAYS_INLINE void lock(void) {
  void* none = NULL;
  while (!__atomic_compare_exchange_n(&holder.thread, &none, this_thread(), false, __ATOMIC_ACQUIRE,
                                      __ATOMIC_RELAXED)) {
    WAIT_UNTIL(&holder, (none = holder.thread) == NULL);
  }
}

// An operation takes a free slot of the ring, describes itself there, and posts it.
struct Slot {
  struct Descriptor* descriptor;
  uint64_t number;  // Of descriptors before it.
  bool locked;
};

ALWAYS_INLINE struct Slot take_slot(int pe) {
  const bool threaded = farside_machine.threaded;
  if (!is_pe(pe)) farside_no_such_pe(pe);
  if (threaded) lock();
  if (queue.posted == queue.room_until) make_room();
  return (struct Slot){&queue.ring[queue.posted & queue.mask], queue.posted, threaded};
}

// Fails unless there is room, a real PE and no other thread to fear, and so calls nothing.
ALWAYS_INLINE bool take_slot_quickly(struct Slot* slot, int pe) {
  uint64_t pes = queue.quick_pes, posted = queue.posted, until = queue.room_until,
           mask = queue.mask;
  struct Descriptor* ring = queue.ring;
  // Loading them together overlaps their latencies.
  __asm__ volatile("" : "+r"(pes), "+r"(posted), "+r"(until), "+r"(mask), "+r"(ring));
  *slot = (struct Slot){&ring[posted & mask], posted, false};
  return __builtin_expect((uint64_t)pe < pes && posted != until, 1);
}

// Defines farside_rdma_NAME() from NAME(), which also takes a slot.
#define LIST(...) __VA_ARGS__
#define BOTH_PATHS(result, name, parameters, arguments)                   \
  static __attribute__((noinline)) result name##_carefully parameters {   \
    return name(LIST arguments, take_slot(pe));                           \
  }                                                                       \
  result farside_rdma_##name parameters {                                 \
    struct Slot slot;                                                     \
    if (!take_slot_quickly(&slot, pe)) return name##_carefully arguments; \
    return name(LIST arguments, slot);                                    \
  }

ALWAYS_INLINE enum Key key_of(const void* remote) {
  return (uintptr_t)remote > (uintptr_t)_end - 1 ? HEAP_KEY : PROGRAM_KEY;
}

ALWAYS_INLINE struct Descriptor* fill(struct Descriptor* descriptor, unsigned opcode, enum Key key,
                                      const void* remote, size_t bytes, int pe) {
  descriptor->opcode = opcode;
  descriptor->key = key;
  descriptor->node = pe;
  descriptor->remote = remote;
  descriptor->bytes = bytes;
  return descriptor;
}

ALWAYS_INLINE struct Descriptor* describe(struct Slot slot, unsigned opcode, const void* remote,
                                          size_t bytes, int pe) {
  return fill(slot.descriptor, opcode, key_of(remote), remote, bytes, pe);
}

// Hands over the descriptors from `slot` on. Returns the count at which they are complete.
ALWAYS_INLINE uint64_t post(struct Slot slot, size_t descriptors) {
  const uint64_t posted = slot.number + descriptors;
  __atomic_signal_fence(__ATOMIC_RELEASE);
  queue.posted = posted;
  write_register(DOORBELL, posted);
  if (slot.locked) __atomic_store_n(&holder.thread, NULL, __ATOMIC_RELEASE);
  return posted;
}

void farside_rdma_recover(void) {
  if (queue.room_until == 0) return;  // It is not open yet.
  if (farside_machine.threaded && holder.thread != this_thread()) lock();
  queue.sources_until = 0;
  post((struct Slot){.number = queue.posted, .locked = true}, 0);
}

ALWAYS_INLINE void copy(void* to, const void* from, size_t bytes) {
  size_t done = 0;
  for (; done + 32 <= bytes; done += 32) {
    uint64_t words[4];
    for (int i = 0; i < 4; ++i) words[i] = read_value(from + done + 8 * i, 8);
    for (int i = 0; i < 4; ++i) write_value(to + done + 8 * i, words[i], 8);
  }
  for (; done + 8 <= bytes; done += 8) write_value(to + done, read_value(from + done, 8), 8);
  if (done == bytes) return;
  if (bytes & 4) write_value(to + done, read_value(from + done, 4), 4), done += 4;
  if (bytes & 2) write_value(to + done, read_value(from + done, 2), 2), done += 2;
  if (bytes & 1) write_value(to + done, read_value(from + done, 1), 1);
}

ALWAYS_INLINE void put(void* to, const void* from, size_t bytes, int pe, enum Until until,
                       struct Slot slot) {
  if (bytes <= INLINE_BYTES) {
    copy(describe(slot, WRITE_INLINE, to, bytes, pe)->values, from, bytes);
    post(slot, 1);
    return;
  }
  struct Descriptor* descriptor = describe(slot, WRITE, to, bytes, pe);
  descriptor->local = from;
  if (until != UNTIL_QUIET && bytes <= BOUNCE_BYTES) {
    char* bounce = queue.bounce[descriptor - queue.ring];
    copy(bounce, from, bytes);
    descriptor->local = bounce;
    until = UNTIL_QUIET;
  }
  if (until == UNTIL_SENT) queue.sources_until = slot.number + 1;
  const uint64_t count = post(slot, 1);
  if (until == UNTIL_RETURN) wait_for(count);
}
BOTH_PATHS(void, put, (void* to, const void* from, size_t bytes, int pe, enum Until until),
           (to, from, bytes, pe, until))

ALWAYS_INLINE void get(void* to, const void* from, size_t bytes, int pe, enum Until until,
                       struct Slot slot) {
  describe(slot, READ, from, bytes, pe)->local = to;
  const uint64_t count = post(slot, 1);
  if (until == UNTIL_RETURN) wait_for(count);
}
BOTH_PATHS(void, get, (void* to, const void* from, size_t bytes, int pe, enum Until until),
           (to, from, bytes, pe, until))

// A descriptor for each element. A long run rings now and then, so that the NIC works while the
// core describes the rest. Returns the count at which all are complete.
ALWAYS_INLINE uint64_t post_run(struct Strided run, size_t width, int pe, enum Opcode opcode) {
  enum { BATCH = 16 };
  struct Descriptor* const descriptors = queue.ring;
  const uint64_t mask = queue.mask;
  const enum Key key = key_of(opcode == READ ? run.from : run.to);
  uint64_t count = 0;
  for (size_t batch; run.count > 0; run.count -= batch) {
    const struct Slot slot = take_slot(pe);
    batch = smaller(smaller(run.count, BATCH), queue.room_until - slot.number);
    for (size_t i = 0; i < batch; ++i, run.to += run.to_step, run.from += run.from_step) {
      struct Descriptor* descriptor = &descriptors[(slot.number + i) & mask];
      if (opcode == READ) {
        fill(descriptor, READ, key, run.from, width, pe)->local = run.to;
      } else {
        const uint64_t value = read_value(run.from, width);
        fill(descriptor, WRITE_INLINE, key, run.to, width, pe)->values[0] = value;
      }
    }
    count = post(slot, batch);
  }
  return count;
}

void farside_rdma_put_strided(const struct Strided* elements, int pe) {
#define WRITE_RUN(run, width) post_run(run, width, pe, WRITE_INLINE)
  EACH_RUN(WRITE_RUN, *elements);
}

void farside_rdma_get_strided(const struct Strided* elements, int pe, enum Until until) {
  const uint64_t count = post_run(*elements, elements->width, pe, READ);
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

ALWAYS_INLINE void store(void* to, uint64_t value, int pe, size_t width, struct Slot slot) {
  describe(slot, WRITE_INLINE, to, width, pe)->values[0] = value;
  post(slot, 1);
}
BOTH_PATHS(void, store, (void* to, uint64_t value, int pe, size_t width), (to, value, pe, width))

// Only the low `width` bytes of a result mean anything.
ALWAYS_INLINE uint64_t load(const void* from, int pe, size_t width, struct Slot slot) {
  volatile uint64_t own;
  volatile uint64_t* value = slot.locked ? &own : &completed.value;
  describe(slot, READ, from, width, pe)->local = (const void*)value;
  wait_for(post(slot, 1));
  return *value;
}
BOTH_PATHS(uint64_t, load, (const void* from, int pe, size_t width), (from, pe, width))

ALWAYS_INLINE uint64_t post_atomic(volatile void* old, void* word, uint64_t operand, int pe,
                                   size_t width, enum Atomic atomic, uint64_t expected,
                                   struct Slot slot) {
  struct Descriptor* descriptor = describe(slot, FIRST_ATOMIC + atomic, word, width, pe);
  descriptor->local = (const void*)old;
  descriptor->values[0] = operand;
  if (old != NULL) descriptor->values[1] = expected;
  return post(slot, 1);
}

ALWAYS_INLINE void update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                          struct Slot slot) {
  post_atomic(NULL, word, operand, pe, width, atomic, 0, slot);
}
BOTH_PATHS(void, update, (void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic),
           (word, operand, pe, width, atomic))

ALWAYS_INLINE uint64_t fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                             uint64_t expected, struct Slot slot) {
  volatile uint64_t own;
  volatile uint64_t* value = slot.locked ? &own : &completed.value;
  wait_for(post_atomic(value, word, operand, pe, width, atomic, expected, slot));
  return *value;
}
BOTH_PATHS(uint64_t, fetch,
           (void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
            uint64_t expected),
           (word, operand, pe, width, atomic, expected))

ALWAYS_INLINE void fetch_later(void* old, void* word, uint64_t operand, int pe, size_t width,
                               enum Atomic atomic, uint64_t expected, struct Slot slot) {
  post_atomic(old, word, operand, pe, width, atomic, expected, slot);
}
BOTH_PATHS(void, fetch_later,
           (void* old, void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
            uint64_t expected),
           (old, word, operand, pe, width, atomic, expected))
