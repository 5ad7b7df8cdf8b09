// The queue lock of Mellor-Crummey and Scott: first come, first served, and a waiter sleeps on its
// own memory. A PE is written as its number plus one.
#include "../wait.h"
#include "face.h"

struct Lock {
  uint32_t tail;  // The last PE in the queue. Only the home PE's is used.
  uint16_t next;  // The PE behind this one.
  uint16_t granted;
};
_Static_assert(sizeof(struct Lock) == sizeof(long), "A program's lock is a long");

// Spreads an array of locks over the nodes, by Fibonacci hashing, which needs no division.
static int home_of(const struct Lock* lock) {
  const uint32_t hash = (uintptr_t)lock / sizeof *lock * 0x9e3779b9;
  return (int)((uint64_t)hash * farside_machine.pes >> 32);
}

static uint32_t replace_tail(struct Lock* lock, uint32_t expected, uint32_t tail) {
  return fetch(&lock->tail, tail, home_of(lock), sizeof tail, COMPARE_SWAP, expected);
}

ROUTINE(void, set_lock, volatile long* word) {
  struct Lock* lock = (struct Lock*)word;
  const uint32_t me = farside_machine.pe + 1;
  const uint32_t before = fetch(&lock->tail, me, home_of(lock), sizeof me, SWAP, 0);
  if (before == 0) return;
  store(&lock->next, me, (int)before - 1, sizeof lock->next);
  WAIT_FOR_PE(&lock->granted, lock->granted != 0);
  lock->granted = 0;
}

ROUTINE(int, test_lock, volatile long* word) {
  return replace_tail((struct Lock*)word, 0, farside_machine.pe + 1) != 0;
}

ROUTINE(void, clear_lock, volatile long* word) {
  struct Lock* lock = (struct Lock*)word;
  const uint32_t me = farside_machine.pe + 1;
  farside_quiet();  // The next holder must see what this one wrote.
  if (lock->next == 0) {
    const uint32_t tail = replace_tail(lock, me, 0);
    if (tail == 0) farside_misuse("shmem_clear_lock() was given a lock that is not set");
    if (tail == me) return;
    WAIT_FOR_PE(&lock->next, lock->next != 0);
  }
  const int next = lock->next - 1;
  lock->next = 0;
  store(&lock->granted, 1, next, sizeof lock->granted);
}
