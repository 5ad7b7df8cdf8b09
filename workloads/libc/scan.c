// Finding a byte in memory or in a string.
#include "libc.h"
//
#include <string.h>

#include "words.h"

// Like zero_bytes(), for bytes that equal `byte` or, if `or_zero`, 0. Those in `ignored` do not.
INLINE Word matches(Word word, Byte byte, bool or_zero, Word ignored) {
  return zero_bytes((word ^ repeated(byte)) | ignored) | (or_zero ? zero_bytes(word | ignored) : 0);
}

INLINE Word bytes_before(const void* address) {
  return ((Word)1 << 8 * offset_in_word(address)) - 1;
}

// The first match from `begin`. If there is none up to the word `last`, an address past it.
INLINE char* find(const void* begin, Byte byte, bool or_zero, bool bounded, const Word* last) {
  const Word* word = word_around(begin);
  Word found = matches(*word, byte, or_zero, bytes_before(begin));
  // Two words to a test of the bound. The second is read only if the first has no match.
  while (bounded && found == 0 && word + 1 < last) {
    found = matches(*++word, byte, or_zero, 0);
    if (found == 0) found = matches(*++word, byte, or_zero, 0);
  }
  while (found == 0 && (!bounded || word != last)) found = matches(*++word, byte, or_zero, 0);
  return (char*)word + first_byte(found);
}

// The index of the first `byte`, or at least `bytes`. A caller that is sure of a match may
// give a size that runs past the end of memory.
INLINE size_t index_within(const void* begin, Byte byte, size_t bytes) {
  if (bytes == 0) return 0;
  const size_t reach = bytes > SIZE_MAX / 2 ? SIZE_MAX / 2 : bytes - 1;
  return find(begin, byte, false, true, word_around((const Byte*)begin + reach)) - (char*)begin;
}

PUBLIC size_t strlen(const char* text) { return find(text, 0, false, false, NULL) - text; }

PUBLIC size_t strnlen(const char* text, size_t most) {
  const size_t length = index_within(text, 0, most);
  return length < most ? length : most;
}

PUBLIC void* memchr(const void* begin, int byte, size_t bytes) {
  const size_t index = index_within(begin, byte, bytes);
  return index < bytes ? (Byte*)begin + index : NULL;
}

PUBLIC char* strchrnul(const char* text, int byte) { return find(text, byte, true, false, NULL); }
PUBLIC_ALIAS(__strchrnul, strchrnul);

PUBLIC char* strchr(const char* text, int byte) {
  char* const found = find(text, byte, true, false, NULL);
  return (Byte)*found == (Byte)byte ? found : NULL;
}
PUBLIC_ALIAS(index, strchr);

OUTLINE void* find_last(const void* begin, int byte, size_t bytes) {
  const Byte* at = (const Byte*)begin + bytes;
  while (at != begin && offset_in_word(at) != 0) {
    if (*--at == (Byte)byte) return (void*)at;
  }
  const Byte* const stop = at - ((at - (const Byte*)begin) & -WORD);
  if (at != stop) {
    while (matches(((const Word*)at)[-1], byte, false, 0) == 0 && (at -= WORD) != stop) continue;
  }
  while (at != begin) {
    if (*--at == (Byte)byte) return (void*)at;
  }
  return NULL;
}
PUBLIC_ALIAS(memrchr, find_last);
PUBLIC_ALIAS(__memrchr, find_last);

PUBLIC char* strrchr(const char* text, int byte) { return find_last(text, byte, strlen(text) + 1); }
PUBLIC_ALIAS(rindex, strrchr);
