// Converting text to integers. Zig's stops at the digit that overflows, where C requires that all
// the digits be consumed, so a parser would read the rest as a second number.
#include "libc.h"
//
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>

#define HIGHEST_BASE 36

// HIGHEST_BASE or more if it is no digit.
INLINE unsigned digit_of(unsigned char byte) {
  if (isdigit(byte)) return byte - '0';
  return isalpha(byte) ? (byte | ('a' - 'A')) - 'a' + 10 : HIGHEST_BASE;
}

INLINE unsigned long convert(const char* text, char** end, unsigned base, bool is_signed) {
  if (end != NULL) *end = (char*)text;
  if (base == 1 || base > HIGHEST_BASE) {
    errno = EINVAL;
    return 0;
  }
  while (isspace((unsigned char)*text)) ++text;
  const bool negative = *text == '-';
  text += negative || *text == '+';
  const bool has_prefix =
      text[0] == '0' && (text[1] == 'x' || text[1] == 'X') && digit_of(text[2]) < 16;
  if (base == 0) base = has_prefix ? 16 : text[0] == '0' ? 8 : 10;
  if (base == 16 && has_prefix) text += 2;

  const char* const first = text;
  unsigned long value = 0;
  bool overflows = false;
  for (; digit_of(*text) < base; ++text) {
    overflows |= __builtin_mul_overflow(value, base, &value);
    overflows |= __builtin_add_overflow(value, digit_of(*text), &value);
  }
  if (end != NULL && text != first) *end = (char*)text;
  const unsigned long limit = is_signed ? (unsigned long)LONG_MAX + negative : ULONG_MAX;
  if (!overflows && value <= limit) return negative ? -value : value;
  errno = ERANGE;
  return limit;
}

PUBLIC long strtol(const char* text, char** end, int base) {
  return (long)convert(text, end, base, true);
}
PUBLIC_ALIAS(strtoll, strtol);
PUBLIC_ALIAS(strtoimax, strtol);

PUBLIC unsigned long strtoul(const char* text, char** end, int base) {
  return convert(text, end, base, false);
}
PUBLIC_ALIAS(strtoull, strtoul);
PUBLIC_ALIAS(strtoumax, strtoul);
