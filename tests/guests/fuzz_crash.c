// A small program for -nostdlib, with a few frames, which ends in a crash report.
static volatile int* nowhere;
static int calls = 1;

__attribute__((noinline)) static int inner(int depth) {
  volatile char frame[40] = {0};
  ++calls;
  return (depth == 0 ? *nowhere : inner(depth - 1)) + frame[depth];
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void _start(void) { calls += inner(2); }
