// Vector accesses at their edges, and how they meet scalar ones. The first argument names a case.
#include <farside.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#define RVV(text) ".option push\n.option arch, +v\n" text "\n.option pop"

enum { PAGE = 4096, ELEMENTS = 32, ABSENT = 20 };

static char* pages;

static char* page(size_t number) { return pages + number * PAGE; }

static size_t first_only(const char* from) {
  size_t vl;
  __asm__ volatile(RVV("vsetivli zero, 16, e8, m1, ta, ma\nvle8ff.v v1, (%1)\ncsrr %0, vl")
                   : "=r"(vl)
                   : "r"(from)
                   : "memory");
  return vl;
}

static void guard(void) {
  *page(0) = 1;
  mprotect(page(1), PAGE, PROT_NONE);
  farside_region_begin("case");
  const size_t whole = first_only(page(1) - 16), cut = first_only(page(1) - 5);
  farside_region_end("case");
  printf("%zu %zu\n", whole, cut);
  fflush(stdout);
  first_only(page(1));
}

// No element is active, through the length and then through the mask.
static void nothing(void) {
  farside_region_begin("case");
  __asm__ volatile(
      RVV("vsetivli zero, 0, e64, m1, ta, ma\n"
          "vle64.v v1, (zero)\nvse64.v v1, (%0)\nvlse64.v v1, (%0), %0\nvsuxei64.v v1, (%0), v2\n"
          "vsetivli zero, 2, e64, m1, ta, ma\nvmv.v.i v0, 0\n"
          "vle64.v v1, (zero), v0.t\nvse64.v v1, (%0), v0.t\nvluxei64.v v1, (%0), v2, v0.t")::
          "r"(pages)
      : "memory");
  farside_region_end("case");
}

// A gather that began again would see the changed first element.
static void allow(int signal) {
  (void)signal;
  *page(0) = 100;
  // NOLINTNEXTLINE(bugprone-signal-handler): it is a bare system call.
  mprotect(page(ABSENT), PAGE, PROT_READ);
}

// One element from each page. Page ABSENT is "resident", "untouched" or "protected".
static void gather(const char* state) {
  uint64_t offsets[ELEMENTS], values[ELEMENTS] = {0}, sum = 0;
  for (size_t i = 0; i < ELEMENTS; ++i) {
    offsets[i] = i * PAGE;
    if (i != ABSENT) *page(i) = (char)i;
  }
  if (strcmp(state, "untouched") != 0) *page(ABSENT) = 0;
  if (strcmp(state, "protected") == 0) mprotect(page(ABSENT), PAGE, PROT_NONE);
  signal(SIGSEGV, allow);
  __asm__ volatile(RVV("vsetvli zero, %0, e64, m1, ta, ma\nvle64.v v2, (%1)")::"r"(ELEMENTS),
                   "r"(offsets)
                   : "memory");
  const void* base = pages;
  __asm__ volatile("" : "+r"(base));  // So that the region holds no scalar load.
  farside_region_begin("case");
  __asm__ volatile(RVV("vluxei64.v v1, (%0), v2")::"r"(base) : "memory");
  farside_region_end("case");
  __asm__ volatile(RVV("vse64.v v1, (%0)")::"r"(values) : "memory");
  for (size_t i = 0; i < ELEMENTS; ++i) sum += values[i];
  printf("%d\n", (int)sum);
}

// The cycles of some instructions, on their second run. %2 is a line that the L1 held beforehand,
// and %3 lies in other sets. Reading vl waits until the vector unit is idle.
#define TIME(name, text)                                                                \
  _Pragma("nounroll") for (int pass = 0; pass < 2; ++pass) {                            \
    uint64_t begin, end;                                                                \
    __asm__ volatile(                                                                   \
        RVV("csrr t0, vl\nfence\nld t0, (%2)\nfence\nrdcycle %0\n" text "\nrdcycle %1") \
        : "=&r"(begin), "=&r"(end)                                                      \
        : "r"(pages), "r"(pages + 1024)                                                 \
        : "t0", "t1", "memory");                                                        \
    if (pass == 1) printf(name " %d\n", (int)(end - begin - 1));                        \
  }
#define VECTOR_STORE "vse64.v v1, (%3)\ncsrr t0, vl\n"

static void order(void) {
  memset(pages, 1, PAGE);
  __asm__ volatile(RVV("vsetvli zero, %0, e64, m1, ta, ma")::"r"(ELEMENTS));
  TIME("load", "vle64.v v1, (%3)")
  TIME("load_then_scalar_load", "vle64.v v1, (%3)\nld t0, (%2)")
  TIME("load_then_scalar_store", "vle64.v v1, (%3)\nsd t0, (%2)")
  TIME("store_then_scalar_load", "vse64.v v1, (%3)\nld t0, (%2)")
  TIME("store_then_fence", "vse64.v v1, (%3)\nfence")
  TIME("scalar_store_then_load", "sd t0, (%2)\nvle64.v v1, (%3)")
  TIME("store_elsewhere", VECTOR_STORE "ld t0, (%2)\nmv t0, t0")
  TIME("store_there", "vse64.v v1, (%2)\ncsrr t0, vl\nld t0, (%2)\nmv t0, t0")
  TIME("miss_then_hit", VECTOR_STORE "ld t0, (%3)\nld t1, (%2)")
  TIME("miss_then_arithmetic", VECTOR_STORE "ld t0, (%3)\nvadd.vv v1, v1, v1")
  TIME("store_then_reload", VECTOR_STORE "sd t0, (%3)\nfence\nld t0, (%3)\nmv t0, t0")
}

int main(int argc, char** argv) {
  pages = mmap(NULL, (size_t)ELEMENTS * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
               -1, 0);
  if (argc == 3) {
    gather(argv[2]);
  } else if (strcmp(argv[1], "guard") == 0) {
    guard();
  } else if (strcmp(argv[1], "nothing") == 0) {
    nothing();
  } else {
    order();
  }
  return 0;
}
