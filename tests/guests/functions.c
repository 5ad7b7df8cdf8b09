// Calls of 1,024 functions between region markers: functions FUNCTIONS_BEFORE ROUNDS
#include <farside.h>
#include <stdlib.h>

static volatile long sink = 7;

#define FOUR(make, name) make(name##0) make(name##1) make(name##2) make(name##3)
#define SIXTEEN(make, name) \
  FOUR(make, name##0) FOUR(make, name##1) FOUR(make, name##2) FOUR(make, name##3)
#define SIXTY_FOUR(make, name) \
  SIXTEEN(make, name##0) SIXTEEN(make, name##1) SIXTEEN(make, name##2) SIXTEEN(make, name##3)
#define MANY(make, name)    \
  SIXTY_FOUR(make, name##0) \
  SIXTY_FOUR(make, name##1) SIXTY_FOUR(make, name##2) SIXTY_FOUR(make, name##3)
#define ALL(make) MANY(make, f0) MANY(make, f1) MANY(make, f2) MANY(make, f3)

// Each waits for one divide.
#define DEFINE(name) \
  static void name(void) { sink = 0x##name / sink + 1; }
#define LIST(name) name,

ALL(DEFINE)
static void (*volatile const functions[])(void) = {ALL(LIST)};

int main(int argc, char** argv) {
  const long before = strtol(argv[1], NULL, 10), rounds = strtol(argv[2], NULL, 10);
  farside_region_begin("early");
  for (long index = 0; index < before; ++index) functions[index]();
  for (long round = 0; round < rounds; ++round) {
    farside_region_begin("round");
    functions[round % 2]();
    if (round == 0) farside_region_end("early");
    if (round == rounds - 1) farside_region_begin("unended");
    farside_region_end("round");
    functions[2]();
  }
  return 0;
}
