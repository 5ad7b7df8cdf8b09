// Finding one string in another, by Horspool's algorithm on pairs of bytes.
#include "libc.h"
//
#include <string.h>

#include "words.h"

#define PAIRS 256
#define LONGEST_SHIFT UINT8_MAX

// The slot of the pair of bytes that ends at `at`.
INLINE size_t pair_at(const Byte* at) { return (at[0] ^ at[-1] << 3) % PAIRS; }

// For a haystack too short to repay a table, or a needle too short to have two pairs.
INLINE void* search_by_first_byte(const Byte* at, size_t bytes, const Byte* needle, size_t length) {
  const Byte* const end = at + bytes - length + 1;
  for (; (at = memchr(at, needle[0], end - at)) != NULL; ++at) {
    if (at[length - 1] == needle[length - 1] && memcmp(at, needle, length) == 0) return (void*)at;
  }
  return NULL;
}

OUTLINE void* search(const void* haystack, size_t bytes, const void* wanted, size_t length) {
  const Byte* const needle = wanted;
  if (length == 0) return (void*)haystack;
  if (length > bytes) return NULL;
  if (length < 3 || bytes < 64) return search_by_first_byte(haystack, bytes, needle, length);

  // How far the needle may move when a pair lies under its end. Only its last bytes are entered.
  const size_t last = length - 1;
  const size_t longest = last < LONGEST_SHIFT ? last : LONGEST_SHIFT;
  _Alignas(Word) uint8_t shifts[PAIRS];
  memset(shifts, (int)longest, sizeof shifts);
  for (size_t shift = longest - 1; shift > 0; --shift)
    shifts[pair_at(needle + last - shift)] = shift;
  const size_t final_pair = pair_at(needle + last);

  const Byte* const end = (const Byte*)haystack + bytes;
  for (const Byte* at = (const Byte*)haystack + last; at < end;) {
    const size_t pair = pair_at(at);
    if (pair == final_pair && memcmp(at - last, needle, length) == 0) return (void*)(at - last);
    at += shifts[pair];
  }
  return NULL;
}
PUBLIC_ALIAS(memmem, search);

// It measures the haystack in windows that double, so an early match costs little in a long text.
PUBLIC char* strstr(const char* haystack, const char* needle) {
  if (needle[0] == 0) return (char*)haystack;
  haystack = strchr(haystack, needle[0]);
  if (haystack == NULL) return NULL;
  const size_t length = strlen(needle);
  if (strncmp(haystack, needle, length) == 0) return (char*)haystack;
  for (size_t window = 256 + length;; window *= 2) {
    const size_t bytes = strnlen(haystack, window);
    char* const found = search(haystack, bytes, needle, length);
    if (found != NULL || bytes < window) return found;
    haystack += bytes - length + 1;
  }
}
