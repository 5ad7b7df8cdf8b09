// Comparing memory and strings. Each routine skips the words that are equal, and then finds the
// answer byte by byte.
#include "libc.h"
//
#include <string.h>

#include "words.h"

// Skips steps of `count` equal words. `right` is `shift` bits past an aligned word, `left` none.
INLINE size_t equal_words(const Byte* left, const Byte* right, size_t bytes, int count,
                          size_t shift) {
  const Word* ours = (const Word*)left;
  const Word* theirs = word_around(right);
  const Word* const end = (const Word*)(left + (bytes & -(count * WORD)));
  for (; ours != end; ours += count, theirs += count) {
    Word difference = 0;
    for (int i = 0; i < count; ++i) {
      difference |= ours[i] ^ (shift == 0 ? theirs[i] : spanning(theirs[i], theirs[i + 1], shift));
    }
    __asm__("" : "+r"(difference));  // Or the compiler would load, wait and branch for each word.
    if (difference != 0) break;
  }
  return (const Byte*)ours - left;
}

INLINE size_t equal_prefix(const Byte* left, const Byte* right, size_t bytes, size_t shift) {
  const size_t equal = bytes < 4 * WORD ? 0 : equal_words(left, right, bytes, 4, shift);
  return equal + equal_words(left + equal, right + equal, bytes - equal, 1, shift);
}

PUBLIC int memcmp(const void* first, const void* second, size_t bytes) {
  const Byte *left = first, *right = second;
  const Byte* const end = left + bytes;
  if (bytes >= 2 * WORD) {
    for (; offset_in_word(left) != 0; ++left, ++right) {
      if (*left != *right) return *left - *right;
    }
    const size_t shift = 8 * offset_in_word(right);
    const size_t equal = shift == 0 ? equal_prefix(left, right, end - left, 0)
                                    : equal_prefix(left, right, end - left, shift);
    left += equal;
    right += equal;
  }
  for (; left != end; ++left, ++right) {
    if (*left != *right) return *left - *right;
  }
  return 0;
}
PUBLIC_ALIAS(bcmp, memcmp);

// Without `bounded`, `most` is ignored. Most strings differ at once, so the first byte goes first.
INLINE int compare_strings(const Byte* left, const Byte* right, bool bounded, size_t most) {
  if (bounded && most == 0) return 0;
  if (*left != *right) return *left - *right;
  if (offset_in_word(left) == offset_in_word(right)) {
    for (; offset_in_word(left) != 0; ++left, ++right) {
      if (*left != *right || *left == 0 || (bounded && --most == 0)) return *left - *right;
    }
    for (; !bounded || most > WORD; left += WORD, right += WORD, most -= WORD) {
      const Word word = *(const Word*)left;
      if (word != *(const Word*)right || zero_bytes(word) != 0) break;
    }
  }
  // Counting four bytes at once saves a test for each.
  for (; bounded && most > 4; left += 4, right += 4, most -= 4) {
    for (int i = 0; i < 4; ++i) {
      const int ours = left[i], theirs = right[i];
      if (ours != theirs || ours == 0) return ours - theirs;
    }
  }
  for (;; ++left, ++right) {
    const int ours = *left, theirs = *right;
    if (ours != theirs || ours == 0 || (bounded && --most == 0)) return ours - theirs;
  }
}

PUBLIC int strcmp(const char* left, const char* right) {
  return compare_strings((const Byte*)left, (const Byte*)right, false, 0);
}
PUBLIC_ALIAS(strcoll, strcmp);  // musl collates by code point in every locale.

PUBLIC int strncmp(const char* left, const char* right, size_t most) {
  return compare_strings((const Byte*)left, (const Byte*)right, true, most);
}
