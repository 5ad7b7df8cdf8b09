// Copying and filling memory.
#include "libc.h"
//
#include <string.h>

#include "words.h"

// Anything shorter goes byte by byte.
#define SHORT (2 * WORD)

// A copy that goes up points at its next bytes, and one that goes down points just past them.
typedef struct {
  Byte* to;
  const Byte* from;
  size_t left;
  bool up;
} Copy;

INLINE ptrdiff_t index_of(const Copy* copy, ptrdiff_t nth) { return copy->up ? nth : -1 - nth; }

INLINE void advance(Copy* copy, size_t bytes) {
  copy->to += copy->up ? bytes : -bytes;
  copy->from += copy->up ? bytes : -bytes;
}

// Where `to` will be once as many whole steps as fit have been copied. It takes them off `left`.
INLINE Byte* end_of_steps(Copy* copy, size_t step) {
  const size_t bytes = copy->left & -step;
  copy->left -= bytes;
  return copy->up ? copy->to + bytes : copy->to - bytes;
}

INLINE void copy_byte(Copy* copy) {
  copy->to[index_of(copy, 0)] = copy->from[index_of(copy, 0)];
  advance(copy, 1);
}

// Each step loads `count` words before it stores any, which hides the loads' latency.
INLINE void copy_aligned(Copy* copy, int count) {
  for (const Byte* end = end_of_steps(copy, count * WORD); copy->to != end;) {
    Word words[8];
    for (int i = 0; i < count; ++i) words[i] = ((const Word*)copy->from)[index_of(copy, i)];
    for (int i = 0; i < count; ++i) ((Word*)copy->to)[index_of(copy, i)] = words[i];
    advance(copy, count * WORD);
  }
}

// The same from a misaligned source. `last` is the aligned word that `from` points into.
INLINE void copy_shifted(Copy* copy, int count, Word* last, size_t shift) {
  const Word* source = word_around(copy->from) + copy->up;
  for (const Byte* end = end_of_steps(copy, count * WORD); copy->to != end;) {
    Word words[4];
    for (int i = 0; i < count; ++i) words[i] = source[index_of(copy, i)];
    for (int i = 0; i < count; ++i) {
      ((Word*)copy->to)[index_of(copy, i)] =
          copy->up ? spanning(*last, words[i], shift) : spanning(words[i], *last, shift);
      *last = words[i];
    }
    source += copy->up ? count : -count;
    advance(copy, count * WORD);
  }
}

INLINE void copy_all(Copy copy) {
  if (copy.left >= SHORT) {
    for (; offset_in_word(copy.to) != 0; --copy.left) copy_byte(&copy);
    const size_t shift = 8 * offset_in_word(copy.from);
    if (shift == 0) {
      copy_aligned(&copy, 8);
      copy_aligned(&copy, 1);
    } else {
      Word last = *word_around(copy.from);
      copy_shifted(&copy, 4, &last, shift);
      copy_shifted(&copy, 1, &last, shift);
    }
  }
  for (const Byte* end = end_of_steps(&copy, 1); copy.to != end;) copy_byte(&copy);
}

// It serves memmove too, so `to` may overlap `from` from below.
OUTLINE void* copy_upwards(void* to, const void* from, size_t bytes) {
  copy_all((Copy){to, from, bytes, true});
  return to;
}
PUBLIC_ALIAS(memcpy, copy_upwards);

PUBLIC void* memmove(void* to, const void* from, size_t bytes) {
  if ((uintptr_t)to - (uintptr_t)from >= bytes) return copy_upwards(to, from, bytes);
  copy_all((Copy){(Byte*)to + bytes, (const Byte*)from + bytes, bytes, false});
  return to;
}

INLINE Byte* fill_words(Byte* at, const Byte* end, int count, Word pattern) {
  for (const Byte* stop = at + ((end - at) & -(count * WORD)); at != stop; at += count * WORD) {
    for (int i = 0; i < count; ++i) ((Word*)at)[i] = pattern;
  }
  return at;
}

PUBLIC void* memset(void* to, int byte, size_t bytes) {
  Byte* at = to;
  const Byte* const end = at + bytes;
  if (bytes >= WORD) {
    while (offset_in_word(at) != 0) *at++ = (Byte)byte;
    at = fill_words(at, end, 8, repeated(byte));
    at = fill_words(at, end, 1, repeated(byte));
  }
  while (at != end) *at++ = (Byte)byte;
  return to;
}
