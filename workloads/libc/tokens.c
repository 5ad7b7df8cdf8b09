// Splitting a string at any of a set of bytes. No routine looks further than the token it returns.
#include "libc.h"
//
#include <string.h>

#include "words.h"

typedef union {
  bool has[256];
  Word words[256 / WORD];
} ByteSet;

INLINE void collect(ByteSet* set, const char* members) {
#pragma clang loop unroll(full)
  for (size_t i = 0; i < 256 / WORD; ++i) set->words[i] = 0;
  for (const Byte* at = (const Byte*)members; *at != 0; ++at) set->has[*at] = true;
}

// Skips the bytes that are in the set if `inside`, or else those that are not, up to the 0.
INLINE char* skip(const char* text, ByteSet* set, bool inside) {
  set->has[0] = !inside;
  const Byte* at = (const Byte*)text;
  for (; offset_in_word(at) != 0; ++at) {
    if (set->has[*at] != inside) return (char*)at;
  }
  // The four look-ups overlap, and stay within one aligned word.
  while (set->has[at[0]] + set->has[at[1]] + set->has[at[2]] + set->has[at[3]] == 4 * inside)
    at += 4;
  while (set->has[*at] == inside) ++at;
  return (char*)at;
}

OUTLINE char* find_any(const char* text, const char* members) {
  if (members[0] == 0 || members[1] == 0) return strchrnul(text, members[0]);
  ByteSet set;
  collect(&set, members);
  return skip(text, &set, false);
}

// Ends the token that stops at `end`. Returns what follows it, or NULL at the end of the string.
INLINE char* cut(char* end) {
  if (*end == 0) return NULL;
  *end = 0;
  return end + 1;
}

PUBLIC size_t strspn(const char* text, const char* members) {
  ByteSet set;
  collect(&set, members);
  return skip(text, &set, true) - text;
}

PUBLIC size_t strcspn(const char* text, const char* members) {
  return find_any(text, members) - text;
}

PUBLIC char* strpbrk(const char* text, const char* members) {
  char* const found = find_any(text, members);
  return *found != 0 ? found : NULL;
}

PUBLIC char* strsep(char** rest, const char* separators) {
  char* const token = *rest;
  if (token != NULL) *rest = cut(find_any(token, separators));
  return token;
}

OUTLINE char* next_token(char* text, const char* separators, char** rest) {
  if (text == NULL) text = *rest;
  if (text == NULL) return NULL;
  ByteSet set;
  collect(&set, separators);
  char* const token = skip(text, &set, true);
  char* const end = skip(token, &set, false);
  // Programs read `rest` to get the remainder of a line, so it stays a string as in glibc.
  *rest = cut(end) != NULL ? end + 1 : end;
  return end != token ? token : NULL;
}
PUBLIC_ALIAS(strtok_r, next_token);

PUBLIC char* strtok(char* text, const char* separators) {
  static char* rest;
  return next_token(text, separators, &rest);
}
