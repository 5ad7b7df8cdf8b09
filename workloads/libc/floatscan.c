// The conversion behind strtod, atof, scanf and C++'s streams. musl's works in long double, which
// is software on RISC-V, so a number of up to 19 digits with a modest exponent is converted here,
// exactly, in integers. Any other goes to musl's.
#include "musl.h"
//
#include <math.h>

#include "math/bits.h"

#define __floatscan farside_scan_any_number  // NOLINT(bugprone-reserved-identifier)
#include <internal/floatscan.c>              // NOLINT(bugprone-suspicious-include)
#undef __floatscan

#define MOST_DIGITS 19    // 10^19 < 2^64
#define MOST_EXPONENT 27  // 5^27 < 2^63

typedef unsigned __int128 Wide;

typedef struct {
  bool negative;
  uint64_t digits;
  int64_t exponent;  // Of ten.
} Decimal;

// The bytes that are buffered and within the field's width.
typedef struct {
  unsigned char *at, *end;
} Text;

INLINE int peek(const Text* text) { return text->at != text->end ? *text->at : EOF; }

INLINE bool take_sign(Text* text) {
  const int sign = peek(text);
  text->at += sign == '-' || sign == '+';
  return sign == '-';
}

// Appends the digits that follow to `value`, and returns their number.
INLINE int64_t take_digits(Text* text, uint64_t* value) {
  const unsigned char* const first = text->at;
  for (; isdigit(peek(text)); ++text->at) *value = 10 * *value + (*text->at - '0');
  return text->at - first;
}

// Says whether the text starts with a number that to_binary() can take, and holds its end.
INLINE bool parse(Text* text, Decimal* number) {
  while (isspace(peek(text))) ++text->at;
  number->negative = take_sign(text);
  const bool starts_with_zero = peek(text) == '0';
  int64_t count = take_digits(text, &number->digits);
  if (peek(text) == '.') {
    ++text->at;
    number->exponent = -take_digits(text, &number->digits);
    count -= number->exponent;
  }
  if (count == 0 || count - starts_with_zero > MOST_DIGITS) return false;
  if (peek(text) == 'e' || peek(text) == 'E') {
    ++text->at;
    const bool negative = take_sign(text);
    uint64_t power = 0;
    count = take_digits(text, &power);
    if (count == 0 || count > 4) return false;
    number->exponent += (int64_t)(negative ? -power : power);
  }
  const int next = peek(text);
  return next != EOF && next != 'x' && next != 'X' && number->exponent >= -MOST_EXPONENT &&
         number->exponent <= MOST_EXPONENT;
}

// The value is `significand` * 2^`exponent`. Lost bits are or-ed into the lowest, which lies below
// a double's precision, so that converting it rounds once and rightly in every mode.
typedef struct {
  int64_t significand;
  int64_t exponent;
} Binary;

INLINE Binary to_binary(Decimal number) {
  uint64_t fives = 1;
  for (int64_t left = __builtin_labs(number.exponent); left > 0; --left) fives *= 5;
  Wide value = (Wide)number.digits * fives;
  int64_t exponent = number.exponent;
  if (exponent < 0) {
    const int shift = 63 + __builtin_clzl(number.digits);
    const Wide scaled = (Wide)number.digits << shift;
    value = scaled / fives;
    value |= value * fives != scaled;
    exponent -= shift;
  }
  const int excess = value >> 63 == 0 ? 0 : 64 - __builtin_clzl((uint64_t)(value >> 63));
  const int64_t kept = (int64_t)(value >> excess) | (value >> excess << excess != value);
  return (Binary){number.negative ? -kept : kept, exponent + excess};
}

// `precision` is 0 for a float, 1 for a double and 2 for a long double.
OUTLINE long double scan_number(FILE* file, int precision, int may_back_up) {
  Text text = {file->rpos, file->shend};
  Decimal number = {};
  if (precision < 2 && parse(&text, &number)) {
    double value = number.negative ? -0.0 : 0.0;
    if (number.digits != 0) {
      const Binary binary = to_binary(number);
      value = precision == 0 ? (float)binary.significand : (double)binary.significand;
      value *= power_of_two(binary.exponent);
    }
    if (precision == 1 || __builtin_fabs(value) <= FLT_MAX) {
      file->rpos = text.at;
      return value;
    }
  }
  return farside_scan_any_number(file, precision, may_back_up);
}
PUBLIC_ALIAS(__floatscan, scan_number);
