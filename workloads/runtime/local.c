#include "local.h"

ALWAYS_INLINE void copy_run(struct Strided run, size_t width) {
  for (; run.count > 0; --run.count, run.to += run.to_step, run.from += run.from_step) {
    write_value(run.to, read_value(run.from, width), width);
  }
}

void farside_copy_strided(const struct Strided* elements) { EACH_RUN(copy_run, *elements); }
