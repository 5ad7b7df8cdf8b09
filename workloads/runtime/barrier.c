// A dissemination barrier. Its words only ever count up, so no early signal can be lost.
#include <xbgas.h>
#include <xbrtime.h>

#include "machine.h"

enum { LONGEST_LINE = 128 };

void xbrtime_barrier(void) {
  static uint64_t barriers;
  const struct FarsideMachine* machine = &farside_machine;
  ++barriers;
  xbgas_fence();  // No signal may overtake this node's earlier stores to a third node.
  char* word = machine->barrier_page;
  for (int distance = 1; distance < machine->pes; distance *= 2, word += LONGEST_LINE) {
    xbgas_store64(namespace_of((machine->pe + distance) % machine->pes), word, barriers);
    xbgas_wait_for((uint64_t*)word, barriers);
  }
}
