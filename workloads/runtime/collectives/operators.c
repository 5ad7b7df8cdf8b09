// The runtime is compiled with -fwrapv, so integer sums and products wrap.
#include "operators.h"

#define APPLY_and(left, right) ((left) & (right))
#define APPLY_or(left, right) ((left) | (right))
#define APPLY_xor(left, right) ((left) ^ (right))
#define APPLY_min(left, right) ((right) < (left) ? (right) : (left))
#define APPLY_max(left, right) ((right) > (left) ? (right) : (left))
#define APPLY_sum(left, right) ((left) + (right))
#define APPLY_prod(left, right) ((left) * (right))

#define DEFINE_COMBINER(name, T, op)                                           \
  void farside_##name##op(void* into, const void* from, size_t count) {        \
    T* left = into;                                                            \
    const T* right = from;                                                     \
    for (size_t i = 0; i < count; ++i) left[i] = APPLY##op(left[i], right[i]); \
  }
EACH_COMBINER(DEFINE_COMBINER)
