// C = A * B in doubles. N = 32, 64 and 128 fill 6, 24 and 96 pages, the sizes of the AraOS paper.
//
//   matmul [vector|scalar [N [ROUNDS]]]
//
// The vector form keeps a block of C's rows in registers. It adds a row of B, times one scalar of
// A, to each, and loads the next row and scalars meanwhile. Its block shapes are those of Ara's
// fmatmul.
#include "vector_workload.h"

#define RVV(text) ".option push\n.option arch, +v\n" text "\n.option pop"
#define INLINED static inline __attribute__((always_inline))

enum { MOST_ROWS = 16, EVEN_B = 16, ODD_B = 24 };  // The last two are vector registers.

typedef struct {
  int rows, lmul;
} Shape;

// One step along k. Every statement is volatile, to keep scalar loads between the multiplies.
INLINED void step(Shape shape, int this_b, int next_b, double* scalars, const double* a,
                  const double* b, size_t n) {
#pragma unroll
  for (int row = 0; row < shape.rows; ++row, a += n) {
    __asm__ volatile(RVV("vfmacc.vf v%0, %1, v%2")::"i"(row * shape.lmul), "f"(scalars[row]),
                     "i"(this_b));
    if (row == 0) __asm__ volatile(RVV("vle64.v v%0, (%1)")::"i"(next_b), "r"(b));
    scalars[row] = *(const volatile double*)a;
  }
}

INLINED void multiply_block(Shape shape, double* c, const double* a, const double* b, size_t n) {
  double scalars[MOST_ROWS];
  __asm__ volatile(RVV("vle64.v v%0, (%1)")::"i"(EVEN_B), "r"(b) : "memory");
#pragma unroll
  for (int row = 0; row < shape.rows; ++row) {
    __asm__ volatile(RVV("vmv.v.i v%0, 0")::"i"(row * shape.lmul));
    scalars[row] = a[row * n];
  }
  for (size_t k = 1;; k += 2) {
    step(shape, EVEN_B, ODD_B, scalars, a + k, b + k * n, n);
    if (k + 1 == n) break;
    step(shape, ODD_B, EVEN_B, scalars, a + k + 1, b + (k + 1) * n, n);
  }
#pragma unroll
  for (int row = 0; row < shape.rows; ++row, c += n) {
    __asm__ volatile(RVV("vfmacc.vf v%0, %1, v%2\nvse64.v v%0, (%3)")::"i"(row * shape.lmul),
                     "f"(scalars[row]), "i"(ODD_B), "r"(c)
                     : "memory");
  }
}

INLINED void multiply_in_blocks(Shape shape, double* c, const double* a, const double* b,
                                size_t n) {
  for (size_t column = 0, columns; column < n; column += columns) {
    __asm__ volatile(RVV("vsetvli %0, %1, e64, m%2, ta, ma")
                     : "=r"(columns)
                     : "r"(n - column), "i"(shape.lmul));
    for (size_t row = 0; row < n; row += shape.rows) {
      multiply_block(shape, c + row * n + column, a + row * n, b + column, n);
    }
  }
}

__attribute__((noinline)) static void multiply_vector(double* c, const double* a, const double* b,
                                                      size_t n) {
  if (n <= 64) {
    multiply_in_blocks((Shape){16, 1}, c, a, b, n);
  } else if (n <= 128) {
    multiply_in_blocks((Shape){8, 2}, c, a, b, n);
  } else {
    multiply_in_blocks((Shape){4, 4}, c, a, b, n);
  }
}

__attribute__((noinline)) static void multiply_scalar(double* c, const double* a, const double* b,
                                                      size_t n) {
  enum { TILE = 4 };
  for (size_t row = 0; row < n; row += TILE) {
    for (size_t column = 0; column < n; column += TILE) {
      double sums[TILE * TILE] = {0};
      for (size_t k = 0; k < n; ++k) {
#pragma unroll
        for (int i = 0; i < TILE * TILE; ++i) {
          sums[i] += a[(row + i / TILE) * n + k] * b[k * n + column + i % TILE];
        }
      }
#pragma unroll
      for (int i = 0; i < TILE * TILE; ++i) c[(row + i / TILE) * n + column + i % TILE] = sums[i];
    }
  }
}

int main(int argc, char** argv) {
  const bool vector = wants_vectors(argc, argv);
  const size_t n = size_argument(argc, argv, 2, "N", 64, MOST_ROWS, 4096);
  uint64_t rounds = size_argument(argc, argv, 3, "ROUNDS", 1, 1, 1e9);
  if (n % MOST_ROWS != 0) {
    fprintf(stderr, "%s: N is %zu, but must be a multiple of %d\n", argv[0], n, MOST_ROWS);
    return 2;
  }
  double* const a = pages_for(3 * n * n, sizeof *a);
  double* const b = a + n * n;
  double* const c = b + n * n;
  fill_with_digits(a, 2 * n * n);
  farside_region_begin("kernel");
  for (; rounds > 0; --rounds) (vector ? multiply_vector : multiply_scalar)(c, a, b, n);
  farside_region_end("kernel");
  const bool correct = is_product(c, a, b, n);
  free(a);
  return lone_verdict(correct);
}
