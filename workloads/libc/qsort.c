// A merge sort, like glibc's, so equal elements keep their order as they do there.
#include "libc.h"
//
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "words.h"

// Larger elements are sorted by their addresses, and then each is moved once.
#define LARGEST_MOVED 32
#define ROOM_ON_STACK 1024

typedef uint32_t __attribute__((may_alias)) HalfWord;
typedef int Compare(const void* left, const void* right, void* context);

typedef struct Sort Sort;
// Merges the sorted runs [left, right) and [right, end).
typedef void Merge(const Sort* sort, Byte* left, Byte* right, Byte* end);

struct Sort {
  size_t size;
  Merge* merge;
  Compare* compare;
  void* context;
  Byte* spare;  // Has room for all the elements.
};

// Moves an element in pieces of `unit` bytes, to which it is aligned.
INLINE void move(Byte* to, const Byte* from, size_t size, size_t unit) {
  if (unit == 1) memcpy(to, from, size);
  for (size_t at = 0; unit > 1 && at != size; at += unit) {
    if (unit == WORD) *(Word*)(to + at) = *(const Word*)(from + at);
    if (unit != WORD) *(HalfWord*)(to + at) = *(const HalfWord*)(from + at);
  }
}

// The program compares elements only where they lie in its array, as C requires.
INLINE void merge(const Sort* sort, Byte* left, Byte* right, Byte* end, size_t size, size_t unit,
                  bool by_address) {
  Compare* const compare = sort->compare;
  void* const context = sort->context;
  Byte *const begin = left, *const middle = right, *out = sort->spare;
  for (;; out += size) {
    if ((by_address ? compare(*(void**)left, *(void**)right, context)
                    : compare(left, right, context)) <= 0) {
      move(out, left, size, unit);
      left += size;
      if (left == middle) break;
    } else {
      move(out, right, size, unit);
      right += size;
      if (right == end) break;
    }
  }
  out += size;
  for (; left != middle; left += size, out += size) move(out, left, size, unit);
  memcpy(begin, sort->spare, out - sort->spare);
}

#define MERGE(name, size, unit, by_address)                                \
  static void name(const Sort* sort, Byte* left, Byte* right, Byte* end) { \
    merge(sort, left, right, end, size, unit, by_address);                 \
  }
MERGE(merge_half_word, sizeof(HalfWord), sizeof(HalfWord), false)
MERGE(merge_word, WORD, WORD, false)
MERGE(merge_half_words, sort->size, sizeof(HalfWord), false)
MERGE(merge_words, sort->size, WORD, false)
MERGE(merge_bytes, sort->size, 1, false)
MERGE(merge_addresses, WORD, WORD, true)

static Merge* merge_for(const void* base, size_t size) {
  const uintptr_t alignment = (uintptr_t)base | size;
  if (alignment % WORD == 0) return size == WORD ? merge_word : merge_words;
  if (alignment % sizeof(HalfWord) != 0) return merge_bytes;
  return size == sizeof(HalfWord) ? merge_half_word : merge_half_words;
}

static void swap(Byte* left, Byte* right, size_t size) {
  for (size_t at = 0; at < size; ++at) {
    const Byte held = left[at];
    left[at] = right[at];
    right[at] = held;
  }
}

// For when there is no memory to spare. Equal elements may change places, as C allows.
static void heap_sort(const Sort* sort, Byte* base, size_t count) {
  const size_t size = sort->size;
  for (size_t unbuilt = count / 2; count > 1;) {
    if (unbuilt > 0) {
      --unbuilt;
    } else {
      swap(base, base + --count * size, size);
    }
    for (size_t parent = unbuilt, child; (child = 2 * parent + 1) < count; parent = child) {
      Byte* const first = base + child * size;
      child += child + 1 < count && sort->compare(first, first + size, sort->context) < 0;
      if (sort->compare(base + parent * size, base + child * size, sort->context) >= 0) break;
      swap(base + parent * size, base + child * size, size);
    }
  }
}

static void merge_sort(const Sort* sort, Byte* base, size_t count) {
  Byte* const right = base + count / 2 * sort->size;
  if (count / 2 > 1) merge_sort(sort, base, count / 2);
  if (count - count / 2 > 1) merge_sort(sort, right, count - count / 2);
  sort->merge(sort, base, right, base + count * sort->size);
}

// `sort.spare` has room for two addresses of each element, and for one element.
static void sort_by_address(Sort sort, Byte* base, size_t count) {
  const size_t size = sort.size;
  Byte** const order = (Byte**)sort.spare;
  for (size_t i = 0; i < count; ++i) order[i] = base + i * size;
  sort = (Sort){WORD, merge_addresses, sort.compare, sort.context, (Byte*)(order + count)};
  merge_sort(&sort, (Byte*)order, count);
  for (size_t i = 0; i < count; ++i) {  // Follows each cycle of the permutation.
    Byte* const first = base + i * size;
    if (order[i] == first) continue;
    memcpy(sort.spare, first, size);
    size_t hole = i;
    while (order[hole] != first) {
      Byte* const from = order[hole];
      order[hole] = memcpy(base + hole * size, from, size);
      hole = (from - base) / size;
    }
    order[hole] = memcpy(base + hole * size, sort.spare, size);
  }
}

OUTLINE void sort_array(void* base, size_t count, size_t size, Compare* compare, void* context) {
  if (count < 2 || size == 0) return;
  const size_t room = size > LARGEST_MOVED ? 2 * count * WORD + size : count * size;
  _Alignas(Word) Byte on_stack[ROOM_ON_STACK];
  const int old_errno = errno;
  Byte* const allocated = room > ROOM_ON_STACK ? malloc(room) : NULL;
  errno = old_errno;
  const Sort sort = {size, merge_for(base, size), compare, context,
                     room > ROOM_ON_STACK ? allocated : on_stack};
  if (sort.spare == NULL) {
    heap_sort(&sort, base, count);
  } else if (size > LARGEST_MOVED) {
    sort_by_address(sort, base, count);
  } else {
    merge_sort(&sort, base, count);
  }
  free(allocated);
}
PUBLIC_ALIAS(qsort_r, sort_array);

// RISC-V's calling convention lets a function ignore a further argument.
PUBLIC void qsort(void* base, size_t count, size_t size, int (*compare)(const void*, const void*)) {
  sort_array(base, count, size, (Compare*)(void (*)(void))compare, NULL);
}
