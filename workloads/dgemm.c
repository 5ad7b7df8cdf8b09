// C = A * B in doubles on the vector core, after the migration paper's benchmark.
//
//   dgemm [trap|hint|pin [N [CALLS [REPEATS [THREADS [FRESH]]]]]]
//
// CALLS getpid calls are spread evenly over all the repeats. C lies on pages that nothing has
// touched if FRESH is 1. The region "kernel" runs from before the migration to the last result.
// If THREADS is not 0, that many new threads each compute a C, and the region lasts until all have
// been joined.
#include "migration_workload.h"

#include <pthread.h>
#include <sys/mman.h>

enum { ROWS = 4, MOST_THREADS = 256 };
static size_t n;
static uint64_t calls, repeats;
static double *a, *b;

// ROWS rows of C from `row`, as far as one register group reaches. Returns how far that is.
VECTOR static size_t multiply_tile(double* c, size_t row, size_t column) {
  const size_t width = __riscv_vsetvl_e64m4(n - column);
  const double *left = a + row * n, *right = b + column;
  vfloat64m4_t sum0 = __riscv_vfmv_v_f_f64m4(0, width), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  for (size_t k = 0; k < n; ++k, right += n) {
    const double x0 = left[k], x1 = left[n + k], x2 = left[2 * n + k], x3 = left[3 * n + k];
    const vfloat64m4_t strip = __riscv_vle64_v_f64m4(right, width);
    sum0 = __riscv_vfmacc_vf_f64m4(sum0, x0, strip, width);
    sum1 = __riscv_vfmacc_vf_f64m4(sum1, x1, strip, width);
    sum2 = __riscv_vfmacc_vf_f64m4(sum2, x2, strip, width);
    sum3 = __riscv_vfmacc_vf_f64m4(sum3, x3, strip, width);
  }
  c += row * n + column;
  __riscv_vse64_v_f64m4(c, sum0, width);
  __riscv_vse64_v_f64m4(c + n, sum1, width);
  __riscv_vse64_v_f64m4(c + 2 * n, sum2, width);
  __riscv_vse64_v_f64m4(c + 3 * n, sum3, width);
  return width;
}

// A last block that would run past the end overlaps the one before.
static void* multiply(void* c) {
  const uint64_t work = repeats * ((n + ROWS - 1) / ROWS) * n;
  uint64_t credit = work / 2;
  go_out();
  for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
    for (size_t row = 0; row < n; row += ROWS) {
      for (size_t column = 0, width; column < n; column += width) {
        width = multiply_tile(c, row + ROWS <= n ? row : n - ROWS, column);
        for (credit += calls * width; credit >= work; credit -= work) call_getpid();
      }
    }
  }
  return NULL;
}

static bool multiply_in_threads(double** products, size_t threads) {
  pthread_t ids[MOST_THREADS];
  for (size_t index = 0; index < threads; ++index) {
    if (pthread_create(&ids[index], NULL, multiply, products[index]) != 0) return false;
  }
  for (size_t index = 0; index < threads; ++index) pthread_join(ids[index], NULL);
  return true;
}

static double* untouched_matrix(void) {
  void* pages = mmap(NULL, n * n * sizeof(double), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return allocated(pages == MAP_FAILED ? NULL : pages);
}

int main(int argc, char** argv) {
  choose_route(argc, argv);
  n = size_argument(argc, argv, 2, "N", 43, ROWS, 4096);
  calls = size_argument(argc, argv, 3, "CALLS", 0, 0, 1e9);
  repeats = size_argument(argc, argv, 4, "REPEATS", 1, 1, 1e9);
  const size_t threads = size_argument(argc, argv, 5, "THREADS", 0, 0, MOST_THREADS);
  const bool fresh = size_argument(argc, argv, 6, "FRESH", 0, 0, 1);
  a = pages_for(2 * n * n, sizeof *a);
  b = a + n * n;
  fill_with_digits(a, 2 * n * n);
  const size_t count = threads > 0 ? threads : 1;
  double* products[MOST_THREADS];
  for (size_t index = 0; index < count; ++index)
    products[index] = fresh ? untouched_matrix() : pages_for(n * n, sizeof *a);

  farside_region_begin("kernel");
  bool correct = threads > 0 ? multiply_in_threads(products, threads) : !multiply(products[0]);
  farside_region_end("kernel");
  for (size_t index = 0; index < count; ++index) correct &= is_product(products[index], a, b, n);
  return lone_verdict(correct);
}
