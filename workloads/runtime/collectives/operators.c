// The runtime is compiled with -fwrapv, so integer sums and products wrap.
#include "operators.h"

#define APPLY_and(left, right) ((left) & (right))
#define APPLY_or(left, right) ((left) | (right))
#define APPLY_xor(left, right) ((left) ^ (right))
#define APPLY_min(left, right) ((right) < (left) ? (right) : (left))
#define APPLY_max(left, right) ((right) > (left) ? (right) : (left))
#define APPLY_sum(left, right) ((left) + (right))
#define APPLY_prod(left, right) ((left) * (right))

// A group's loads come before its stores, which hides the latency of each load and operation.
enum { GROUP = 4 };
#define DEFINE_COMBINER(name, T, op)                                                         \
  void farside_##name##op(void* result, const void* left, const void* right, size_t bytes) { \
    T* out = result;                                                                         \
    const T *a = left, *b = right;                                                           \
    for (; bytes >= GROUP * sizeof(T);                                                       \
         bytes -= GROUP * sizeof(T), out += GROUP, a += GROUP, b += GROUP) {                 \
      T values[GROUP];                                                                       \
      for (int i = 0; i < GROUP; ++i) values[i] = APPLY##op(a[i], b[i]);                     \
      for (int i = 0; i < GROUP; ++i) out[i] = values[i];                                    \
    }                                                                                        \
    for (; bytes != 0; bytes -= sizeof(T), ++a, ++b) *out++ = APPLY##op(*a, *b);             \
  }
EACH_COMBINER(DEFINE_COMBINER)
