// Calls the C library on many inputs, and prints what it answers or a digest of that, for comparing
// with another C library's. Build it with -fno-builtin.
#define _GNU_SOURCE
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <sys/mman.h>

#include "os_cases.h"

// NOLINTBEGIN(bugprone-*): odd arguments and old functions are the point.

#define PAGE 4096L

static uint64_t state = 1, digest;

static uint64_t draw(uint64_t below) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (state >> 11 ^ state << 53) % below;
}

static void note(int64_t value) { digest = (digest ^ value ^ digest >> 29) * 0x100000001b3; }
static void note_sign(int value) { note((value > 0) - (value < 0)); }
static void note_place(const void* found, const char* base) {
  note(found != NULL ? (const char*)found - base : INT32_MIN);
}
static void report(const char* name, long size) { printf("%s %ld %016lx\n", name, size, digest); }

// A page between two that fault.
static char* guarded_page(void) {
  char* const pages = mmap(NULL, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages + PAGE, PAGE, PROT_READ | PROT_WRITE) == 0);
  return pages + PAGE;
}

// `size` bytes that lie 0 to 7 bytes from the page's start or, for 8 to 15, from its end.
static char* place(char* page, long size, long way) {
  return way < 8 ? page + way : page + PAGE - size - way % 8;
}

// The bytes, and those around them that a stray store would hit.
static void note_around(const char* at, long size) {
  const char* const page = at - (uintptr_t)at % PAGE;
  if (size == 0 && at == page) return;  // It may be the page after.
  for (long i = -9; i < size + 9; ++i) note(at + i >= page && at + i < page + PAGE ? at[i] : 0);
}

// No byte is 0. They lie where the arithmetic on words carries, borrows or changes sign.
static void scramble(char* at, long size) {
  for (long i = 0; i < size; ++i) at[i] = "\x01\x02\x7f\x80\x81\xff"[draw(6)];
}

static void copies_of(char* to, char* from, long size) {
  scramble(from, size);
  note_place(memset(to, 0x1a5, size), to);
  note_around(to, size);
  note_place(memcpy(to, from, size), to);
  note_around(to, size);
  note_sign(memcmp(to, from, size));
  for (long i = 0; i < size; i += size < 40 ? 1 : 1 + (long)draw(size / 4)) {
    to[size - 1 - i] ^= (char)(1 + draw(255));
    note_sign(memcmp(to, from, size));
    note(bcmp(from, to, size) != 0);
  }
  note_place(memccpy(to, from, 0x180, size), to);
  note_around(to, size);
}

static void searches_of(char* text, long size) {
  for (long marked = -1; marked < size; marked += size < 40 ? 1 : 1 + (long)draw(size / 4)) {
    scramble(text, size);
    if (marked >= 0) text[marked] = (char)0xfe;
    for (const int* byte = (int[]){0xfe, -128, 0x102, 0, 1}; *byte != 1; ++byte) {
      note_place(memchr(text, *byte, size), text);
      note_place(memrchr(text, *byte, size), text);
    }
    if (marked >= 0) note_place(memchr(text, 0xfe, SIZE_MAX), text);
    note((long)strnlen(text, size));
    if (size == 0) continue;
    text[size - 1] = 0;
    note((long)(strlen(text) + 1000 * strnlen(text, SIZE_MAX) + strnlen(text, marked + 1)));
    for (const int* byte = (int[]){0xfe, -128, 0x102, 0, 1}; *byte != 1; ++byte) {
      note_place(strchr(text, *byte), text);
      note_place(strchrnul(text, *byte), text);
      note_place(strrchr(text, *byte), text);
    }
    note((long)strspn(text, "\x01\x02\x7f\x80\x81\xff"));
    note((long)(strspn(text, "") + strcspn(text, "") + 1000 * strcspn(text, "\xfe")));
    note_place(strpbrk(text, "ab\xfe"), text);
  }
}

static void strings_of(char* to, char* from, long size) {
  scramble(from, size);
  note_place(stpncpy(to, from, size), to);
  note_sign(strncmp(to, from, size));
  from[size - 1] = 0;
  note_place(stpcpy(to, from), to);
  note_around(to, size);
  note_sign(strcmp(to, from));
  note_sign(strncmp(to, from, SIZE_MAX));
  for (long at = size - 2; at >= 0; at -= size < 24 ? 1 : 1 + (long)draw(size / 3)) {
    to[at] = "\x00\x03\xfe"[draw(3)];
    note_sign(strcmp(to, from));
    note_sign(strcoll(from, to));
    for (long most = at; most < at + 3; ++most) note_sign(strncmp(to, from, most));
  }
  const long cut = (long)draw(size);
  note_place(strncpy(to, from + cut, size), to);
  note_around(to, size);
  note_place(strcat(to, from + size - 1 - cut), to);
  note_around(to, size);
  note_place(strncat(strcpy(to, from + cut), from, cut), to);
  note_around(to, size);
  char* const copies[] = {strdup(from), strndup(from, cut)};
  note_sign(strcmp(copies[0], from));
  note((long)strlen(copies[1]));
  free(copies[0]);
  free(copies[1]);
}

static long next_size(long size) { return size < 80 ? size + 1 : size * 2 - 23; }

static void every_size_and_alignment(char** arguments) {
  char *const one = guarded_page(), *const other = guarded_page();
  for (long size = 0; size < 1000; size = next_size(size)) {
    for (long way = 0; way < 16; ++way) {
      char* const to = place(one, size, way);
      for (long second = 0; second < 8; ++second) {
        char* const from = place(other, size, (second + 8 * (way + size)) % 16);
        if (arguments[0][0] == 'c') copies_of(to, from, size);
        if (arguments[0][0] == 't' && size > 0) strings_of(to, from, size);
      }
      if (arguments[0][0] == 's') searches_of(to, size);
    }
    report(arguments[0], size);
  }
}

static void overlaps(char** arguments) {
  char* const page = guarded_page();
  for (long size = 0; size < 1000; size = next_size(size)) {
    for (long distance = 0; distance < 80; distance += distance < 18 ? 1 : 7) {
      for (long way = 0; way < 16; ++way) {
        char* const low = place(page, size + distance, way);
        const int upwards = (int)draw(2);
        for (long i = 0; i < size + distance; ++i) low[i] = (char)(i + way);
        note_place(memmove(low + upwards * distance, low + !upwards * distance, size), low);
        note_around(low, size + distance);
      }
    }
    report("memmove", size);
  }
}

static void letters(char* text, long length, long kinds) {
  for (long i = 0; i < length; ++i) text[i] = (char)('a' + draw(kinds));
  text[length] = 0;
}

static void substrings_and_tokens(char** arguments) {
  char *const one = guarded_page(), *const other = guarded_page();
  for (long round = 1; round <= 3000; ++round) {
    const long size = (long)draw(round % 8 == 0 ? 2000 : 130), kinds = 1 + (long)draw(6);
    const long length = (long)draw(round % 16 == 0 ? 400 : 10);
    char *const text = one + PAGE - size - 1, *const wanted = other + PAGE - length - 1;
    letters(text, size, kinds);
    letters(wanted, length, kinds + 1);
    if (length <= size && draw(2)) memcpy(text + (size - length) / (1 + draw(2)), wanted, length);
    note_place(strstr(text, wanted), text);
    note_place(memmem(text + 1, size, wanted, length), text);
    wanted[length < 3 ? length : 1 + draw(2)] = 0;
    char* rest = text;
    for (char* token = text; token != NULL;) {
      if (round % 3 == 0) token = strsep(&rest, wanted);
      if (round % 3 == 1) token = strtok_r(rest == text ? text : NULL, wanted, &rest);
      if (round % 3 == 2) token = strtok(rest, wanted), rest = NULL;
      note_place(token, text);
      note_place(rest, text);
    }
    note_around(text, size + 1);
    if (round % 100 == 0) report("round", round);
  }
}

static int by_first_byte(const void* left, const void* right) {
  return *(const unsigned char*)left - *(const unsigned char*)right;
}
static int in_direction(const void* left, const void* right, void* direction) {
  return by_first_byte(left, right) * *(int*)direction;
}

// The other bytes of an element show whether equal ones kept their order.
static void sorts(char** arguments) {
  static _Alignas(8) char items[300 * 100 + 8];
  for (long size = 1; size <= 100; size += size < 41 ? 1 : 59) {
    for (long count = 0; count < 300; count += 1 + count) {
      char* const base = items + draw(3) * 4 % 7;
      for (long i = 0; i < count * size; ++i) base[i] = (char)draw(i % size == 0 ? 20 : 256);
      qsort(base, count, size, by_first_byte);
      for (long i = 0; i < count * size; ++i) note(base[i]);
      qsort_r(base, count, size, in_direction, &(int){-1});
      for (long i = 0; i < count * size; ++i) note(base[i]);
    }
    report("qsort", size);
  }
}

static void note_real(double value) {
  int64_t bits;
  memcpy(&bits, &value, sizeof bits);
  note(isnan(value) ? 1 : bits);
}

static void convert(const char* text) {
  char* end;
  errno = 0;
  note_real(strtod(text, &end));
  note_place(end, text);
  note_real(strtof(text, &end));
  note_place(end, text);
  note(errno == ERANGE);
}

static void decimals(char** arguments) {
  for (const char* const* text = (const char*[]){"",
                                                 ".",
                                                 "-",
                                                 "0",
                                                 "-0.0",
                                                 " \n+.5",
                                                 "5.",
                                                 "1e",
                                                 "1e+",
                                                 "1.5e3x",
                                                 "0x1p3",
                                                 "0X.8",
                                                 "inf",
                                                 "-nan",
                                                 "9e26",
                                                 "99999999999999e27",
                                                 "1e400",
                                                 "1e-00001",
                                                 "9007199254740993",
                                                 "9007199254740993.001",
                                                 "16777217",
                                                 "16777217.000000001",
                                                 "1.2.3",
                                                 "09999999999999999999",
                                                 "18446744073709551616",
                                                 "0.9999999999999999999",
                                                 NULL};
       *text != NULL; ++text) {
    convert(*text);
    report(*text, 0);
  }
  char text[64];
  for (long round = 1; round <= 6000; ++round) {
    const long digits = 1 + (long)draw(21), point = (long)draw(digits + 2);
    char* at = stpcpy(text, draw(2) ? "-" : "");
    for (long i = 0; i < digits; ++i) {
      if (i == point) *at++ = '.';
      *at++ = (char)('0' + draw(10));
    }
    sprintf(at, draw(3) ? "e%d 7" : " 7", (int)draw(45) - 14);
    convert(text);
    double whole, cut;
    float narrow;
    int used;
    CHECK(sscanf(text, "%lf%n %f", &whole, &used, &narrow) == 2 && narrow == 7);
    note_real(whole);
    note(used);
    if (digits > 4 && sscanf(text, "%4lf", &cut) == 1) note_real(cut);
    if (round % 100 == 0) report("round", round);
  }
}

static void integers(char** arguments) {
  const char* const starts[] = {"",
                                "-",
                                "+",
                                " \t-",
                                "0",
                                "0x",
                                "-0X",
                                "- ",
                                "0xg",
                                "922337203685477580",
                                "-922337203685477580",
                                "1844674407370955161"};
  char text[64], *end;
  for (long round = 1; round <= 6000; ++round) {
    char* at = stpcpy(text, starts[draw(sizeof starts / sizeof *starts)]);
    const uint64_t kinds = draw(2) ? 10 : 18;
    for (long left = (long)draw(draw(2) ? 3 : 25); left > 0; --left) {
      *at++ = "0123456789aFzZ@`[\xb1"[draw(kinds)];
    }
    *at = 0;
    const int base = (int[]){0, 0, 10, 10, 16, 8, 2, 36}[draw(8)];
    errno = 0;
    note(strtoll(text, &end, base) + strtol(text, NULL, base) / 3);
    note_place(end, text);
    note(errno);
    errno = 0;
    note((int64_t)strtoul(text, &end, base));
    note_place(end, text);
    note(errno);
    if (round % 100 == 0) report("round", round);
  }
  note(strtol("1", NULL, 37) + strtol("1", NULL, -2) + errno);
  report("bad base", 0);
}

static const double special[] = {0,     1,     0.5,      2.5,    3.5,      1e-45, 1e-40, 1e-310,
                                 1e-20, 88.7,  88.8,     103.9,  149,      150,   709.7, 709.8,
                                 745.1, 745.2, 1023.999, 1024,   1074,     1075,  1e9,   0x1p52,
                                 3e38,  1e300, M_PI,     M_PI_2, INFINITY, NAN};

// Each is special, or is drawn evenly up to `range`, or has any exponent that a float can.
static double argument(size_t index, double range) {
  const double sign = index % 2 ? -1 : 1, fraction = (double)draw(1L << 53) * 0x1p-53;
  if (index / 2 < sizeof special / sizeof *special) return sign * special[index / 2];
  return sign * (index % 4 < 2 ? fraction * range : ldexp(fraction, (int)draw(270) - 145));
}

#define EXACT(function, ...)                                       \
  for (size_t i = 0; i < 300; ++i) {                               \
    const double x = argument(i, 10), y = argument(i * 7 % 90, 9); \
    (void)y, note_real((double)function(__VA_ARGS__));             \
    note_real((double)function##f(__VA_ARGS__));                   \
  }                                                                \
  report(#function, 0)

static void exact_functions(char** arguments) {
  EXACT(sqrt, x);
  EXACT(floor, x);
  EXACT(ceil, x);
  EXACT(trunc, x);
  EXACT(round, x);
  EXACT(fma, x, y, -x);
  EXACT(fmin, x, y + 20);
  EXACT(fmax, x, y + 20);
  for (const int* mode = (int[]){FE_UPWARD, FE_DOWNWARD, FE_TONEAREST, -1}; *mode >= 0; ++mode) {
    fesetround(*mode);
    // Or the compiler would count in floating point, where rounding down makes -0.
    for (volatile int quarters = -20; quarters < 20; ++quarters) {
      const double x = quarters / 4.0;
      note_real(rint(x));
      note_real(rintf((float)x));
      note(lrint(x) + 10 * lrintf((float)x) + 100 * lround(x) + 1000 * lroundf((float)x));
    }
    convert("0.1 ");
    convert("-123456789.123456789 ");
    report("rounding", *mode);
  }
  fesetround(FE_TONEAREST);
}

// Prints the result's encoding, and the exceptions that C requires of it.
#define NEAR(function, real, encoding, range)                                                 \
  for (size_t i = 0; i < 1500; ++i) {                                                         \
    const volatile real x = (real)argument(i, i % 8 < 4 ? 2 : (range));                       \
    feclearexcept(FE_ALL_EXCEPT);                                                             \
    const union {                                                                             \
      real value;                                                                             \
      encoding bits;                                                                          \
    } result = {function(x)};                                                                 \
    const int raised = fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);                 \
    printf("%s/%zu/%d %ld\n", #function, i, raised, isnan(result.value) ? -1L : result.bits); \
  }

#ifdef __GLIBC__  // Its own may be out by two units in the last place.
#define log10f(x) ((float)log10((double)(x)))
#endif

static void approximate_functions(char** arguments) {
  NEAR(exp, double, int64_t, 750)
  NEAR(exp2, double, int64_t, 1080)
  NEAR(expf, float, int32_t, 105)
  NEAR(exp2f, float, int32_t, 152)
  NEAR(logf, float, int32_t, 100)
  NEAR(log2f, float, int32_t, 100)
  NEAR(log10f, float, int32_t, 100)
  NEAR(sinf, float, int32_t, 1000)
  NEAR(cosf, float, int32_t, 1000)
}

// NOLINTEND(bugprone-*)

int main(int argc, char** argv) {
  CASE(every_size_and_alignment);
  CASE(overlaps);
  CASE(substrings_and_tokens);
  CASE(sorts);
  CASE(decimals);
  CASE(integers);
  CASE(exact_functions);
  CASE(approximate_functions);
  return 2;
}
