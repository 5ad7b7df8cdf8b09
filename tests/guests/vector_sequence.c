// Prints the hash that a generated vector sequence leaves. The test supplies the sequence.
#include <inttypes.h>
#include <stdio.h>

int bench(void);
extern uint64_t begin_signature;

int main(void) {
  bench();
  printf("%016" PRIx64 "\n", begin_signature);
  return 0;
}
