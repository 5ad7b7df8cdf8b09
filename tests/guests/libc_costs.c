// Times C library calls in steady state: libc_costs GROUP. Each line gives a case, a size, and the
// cycles of one call. Build it with -fno-builtin, so that every call reaches the library.
#define _GNU_SOURCE
#include <ctype.h>
#include <farside.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MOST (1L << 20)
#define PAGE 4096L
#define BATCH 200

static _Alignas(PAGE) char one[MOST + PAGE], other[MOST + PAGE];
static volatile long sink;
static volatile double real_sink;

// Runs the code twice to warm the caches and the heap, and then `repeats` times on the clock.
#define TIME(name, size, repeats, ...)                              \
  do {                                                              \
    uint64_t begin = 0;                                             \
    for (long count = 2, pass = 0; pass < 2; ++pass) {              \
      begin = farside_cycles();                                     \
      for (; count > 0; --count) {                                  \
        __VA_ARGS__;                                                \
      }                                                             \
      count = (repeats);                                            \
    }                                                               \
    const uint64_t cycles = (farside_cycles() - begin) / (repeats); \
    printf("%s,%ld,%lu\n", name, (long)(size), cycles);             \
  } while (0)
#define SIZED(name, ...) TIME(name, size, size < PAGE ? 32 : size < MOST ? 4 : 1, __VA_ARGS__)
#define KEEP(value) sink = (long)(value)

static const long sizes[] = {16, 23, 64, 256, 1024, 4096, 40960, 262144, MOST};
static const long text_sizes[] = {16, 64, 256, 4096};

static void memory(long size) {
  SIZED("memset", memset(one, 'a', size));
  SIZED("memset misaligned", memset(one + 3, 'a', size));
  SIZED("memcpy", memcpy(other, one, size));
  SIZED("memcpy misaligned", memcpy(other + 3, one + 6, size));
  SIZED("memmove", memmove(one + 8, one, size));
  SIZED("memmove misaligned", memmove(one + 6, one + 3, size));
  SIZED("memmove down", memmove(one, one + 8, size));
  SIZED("memmove down misaligned", memmove(one + 3, one + 6, size));
  memset(one, 'a', size + 8);
  memset(other, 'a', size + 8);
  SIZED("memcmp", KEEP(memcmp(one, other, size)));
  SIZED("memcmp misaligned", KEEP(memcmp(one + 3, other + 6, size)));
  one[size] = 0;
  SIZED("strlen", KEEP(strlen(one)));
  SIZED("strlen misaligned", KEEP(strlen(one + 3)));
}

static uint64_t next_random(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return *state >> 33;
}

static void strings(long size) {
  uint64_t state = 1;
  for (long at = 0; at < size; ++at) one[at] = (char)('a' + next_random(&state) % 20);
  one[size] = 0;
  char* const shifted = other + 2 * PAGE + 3;
  char* const spare = other + 4 * PAGE;
  memcpy(other, one, size + 1);
  memcpy(shifted, one, size + 1);
  SIZED("bcmp", KEEP(bcmp(one, other, size)));  // NOLINT(bugprone-unsafe-functions)
  SIZED("memchr", KEEP(memchr(one, 'z', size)));
  SIZED("memchr early", KEEP(memchr(one, one[2], size)));
  SIZED("memrchr", KEEP(memrchr(one, 'z', size)));
  SIZED("memmem", KEEP(memmem(one, size, "absent", 6)));
  SIZED("strnlen", KEEP(strnlen(one, size)));
  SIZED("strchr", KEEP(strchr(one, 'z')));
  SIZED("strchr early", KEEP(strchr(one, one[2])));
  SIZED("strrchr", KEEP(strrchr(one, 'c')));
  SIZED("strcmp", KEEP(strcmp(one, other)));
  SIZED("strcmp misaligned", KEEP(strcmp(one, shifted)));
  SIZED("strcmp early", KEEP(strcmp(one, "z")));
  SIZED("strncmp", KEEP(strncmp(one, other, size)));
  SIZED("strncmp misaligned", KEEP(strncmp(one, shifted, size)));
  SIZED("strcasecmp", KEEP(strcasecmp(one, other)));
  SIZED("strcpy", strcpy(spare, one));
  SIZED("strncpy", strncpy(spare, one, size + 8));
  SIZED("strcat", spare[5] = 0, strcat(spare, one));
  SIZED("strdup", free(strdup(one)));
  SIZED("strspn", KEEP(strspn(one, "abcdefghijklmnopqrst")));
  SIZED("strcspn", KEEP(strcspn(one, " \t\n")));
  SIZED("strstr", KEEP(strstr(one, "absent")));
  SIZED("strtok", memcpy(spare, one, size + 1);
        for (const char* token = strtok(spare, "ab"); token != NULL;) token = strtok(NULL, "ab"));
}

static void* touched(char* block, long size) {
  for (long at = 0; at < size; at += PAGE) ((volatile char*)block)[at] = 1;
  return block;
}

static void batch(long size, long count) {
  void* blocks[BATCH];
  for (long i = 0; i < count; ++i) blocks[i] = touched(malloc(size), size);
  for (long i = 0; i < count; ++i) free(blocks[i]);
}

// Replaces blocks in a random order with others of random sizes, up to `size`.
static void churn(void** blocks, long count, long size, uint64_t* state) {
  for (long i = 0; i < count; ++i) {
    void** const block = &blocks[next_random(state) % count];
    free(*block);
    const long bytes = (long)(next_random(state) % size) + 1;
    *block = touched(malloc(bytes), bytes);
  }
}

static void grow(long size) {
  char* block = NULL;
  for (long bytes = 8; bytes <= size; bytes += bytes / 2) {
    char* const grown = realloc(block, bytes);
    block = touched(grown, bytes);
  }
  free(block);
}

static void allocation(long size) {
  const long count = size <= PAGE ? BATCH : size < MOST / 4 ? 20 : 4;
  void* blocks[BATCH] = {0};
  uint64_t state = 1;
  SIZED("malloc", free(malloc(size)));
  SIZED("malloc touched", free(touched(malloc(size), size)));
  SIZED("calloc", free(calloc(size, 1)));
  SIZED("aligned_alloc", free(aligned_alloc(64, size)));
  SIZED("realloc", grow(size));
  TIME("malloc batch", size, 2, batch(size, count));
  TIME("malloc churn", size, 8, churn(blocks, count, size, &state));
  for (long i = 0; i < count; ++i) free(blocks[i]);
}

static void* allocate_in_thread(void* size) {
  for (int round = 0; round < 8; ++round) batch((long)size, (long)size <= PAGE ? BATCH : 4);
  return NULL;
}

static void four_threads(long size) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i) pthread_create(&threads[i], NULL, allocate_in_thread, (void*)size);
  for (int i = 0; i < 4; ++i) pthread_join(threads[i], NULL);
}

static int by_key(const void* left, const void* right) {
  return (*(const int*)left > *(const int*)right) - (*(const int*)left < *(const int*)right);
}

static void sort(long count, long size) {
  memcpy(other, one, count * size);
  qsort(other, count, size, by_key);
}

#define REAL(function, ...)                                           \
  TIME(#function, 0, 64, const double x = 0.3 + 0.37 * (double)count; \
       real_sink = function(__VA_ARGS__))

static void numbers(void) {
  uint64_t state = 1;
  for (int i = 0; i < 10000; ++i) ((int*)one)[i] = (int)next_random(&state);
  TIME("qsort", 4, 1, sort(1000, 4));
  TIME("qsort", 8, 1, sort(1000, 8));
  TIME("qsort", 24, 1, sort(1000, 24));
  TIME("qsort", 200, 1, sort(200, 200));
  REAL(sqrt, x);
  REAL(sqrtf, x);
  REAL(fma, x, x, x);
  REAL(fmax, x, 3);
  REAL(floor, x);
  REAL(floorf, x);
  REAL(ceil, x);
  REAL(trunc, x);
  REAL(round, x);
  REAL(rint, x);
  REAL(lrint, x);
  REAL(lround, x);
  REAL(fmod, x, 0.7);
  REAL(exp, x);
  REAL(expf, x);
  REAL(exp2, x);
  REAL(log, x);
  REAL(logf, x);
  REAL(log2, x);
  REAL(log10, x);
  REAL(pow, x, 1.7);
  REAL(powf, x, 1.7F);
  REAL(sin, x);
  REAL(sinf, x);
  REAL(cos, x);
  REAL(cosf, x);
  REAL(tan, x);
  REAL(atan, x);
  REAL(atan2, x, 3);
  REAL(acos, x / 25);
  REAL(tanh, x / 8);
  REAL(hypot, x, 3);
  REAL(cbrt, x);
  REAL(erf, x / 8);
  REAL(ldexp, x, 3);
}

static void input_and_output(void) {
  FILE* const null = fopen("/dev/null", "w");
  FILE* const zero = fopen("/dev/zero", "r");
  int number = 0;
  TIME("rand", 0, 32, KEEP(rand()));
  TIME("drand48", 0, 32, real_sink = drand48());
  TIME("strtol", 0, 32, KEEP(strtol("1234567", NULL, 10)));
  TIME("strtod", 0, 32, real_sink = strtod("1234.5678", NULL));
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  TIME("sscanf %d", 0, 32, KEEP(sscanf("1234567", "%d", &number)));
  TIME("snprintf %d", 0, 32, snprintf(one, 64, "%d", 1234567));
  TIME("snprintf %s", 0, 32, snprintf(one, 64, "a %s string", "rather short"));
  TIME("snprintf %f", 0, 32, snprintf(one, 64, "%f", 1234.5678));
  TIME("snprintf %g", 0, 32, snprintf(one, 64, "%g", 1234.5678));
  TIME("fputc", 0, 8192, fputc('a', null));
  TIME("fgetc", 0, 8192, KEEP(fgetc(zero)));
  TIME("fwrite", 64, 256, fwrite(one, 1, 64, null));
  TIME("fread", 64, 256, KEEP(fread(one, 1, 64, zero)));
}

#define EACH(size, list) \
  for (const long* size = (list); size < (list) + sizeof(list) / sizeof *(list); ++size)

int main(int argc, char** argv) {
  const char* const group = argc > 1 ? argv[1] : "";
  printf("case,size,cycles\n");
  farside_region_begin("calls");
  if (strcmp(group, "memory") == 0) EACH(size, sizes) memory(*size);
  if (strcmp(group, "strings") == 0) EACH(size, text_sizes) strings(*size);
  if (strcmp(group, "allocation") == 0) EACH(size, sizes) allocation(*size);
  if (strcmp(group, "threads") == 0) {
    EACH(size, text_sizes) TIME("malloc threads", *size, 1, four_threads(*size));
  }
  if (strcmp(group, "numbers") == 0) numbers();
  if (strcmp(group, "stdio") == 0) input_and_output();
  farside_region_end("calls");
}
