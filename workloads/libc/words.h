// Handling bytes eight at a time. The byte with the lowest address is a word's least significant.
//
// An aligned word never crosses a page, so all of it may be read if any one of its bytes may.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "libc.h"

typedef uint64_t __attribute__((may_alias)) Word;
typedef unsigned char Byte;

#define WORD sizeof(Word)

INLINE size_t offset_in_word(const void* address) { return (uintptr_t)address % WORD; }
INLINE const Word* word_around(const void* address) {
  return (const Word*)((uintptr_t)address & -WORD);
}

// The word whose every byte is `byte`.
INLINE Word repeated(Byte byte) {
  Word ones = UINT64_MAX / 0xff;
  __asm__("" : "+r"(ones));  // Or the compiler would spell out each multiple, at four instructions.
  return byte * ones;
}

// The word that starts `shift` bits into `low` and ends in `high`. The shift is not 0.
INLINE Word spanning(Word low, Word high, size_t shift) {
  return low >> shift | high << (-shift % 64);
}

// Not 0 if a byte is 0. The top bit of the first such byte is the lowest bit that is set.
INLINE Word zero_bytes(Word word) { return (word - repeated(1)) & ~word & repeated(0x80); }

// The index of the first byte in a result of zero_bytes(), or 8 if that is 0.
INLINE size_t first_byte(Word zeros) {
  const Word one_in_each_before = ((zeros - 1) & ~zeros) >> 7 & repeated(1);
  return one_in_each_before * repeated(1) >> 56;
}
