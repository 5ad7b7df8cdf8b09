// The symmetric heap: first fit, with its records in private memory where no put can reach them.
#include <sys/mman.h>
#include <xbrtime.h>

#include "machine.h"

enum { ALIGNMENT = 64, PAGE = 4096 };

struct Object {
  size_t begin, end;
  struct Object* next;
};

static struct Object* objects;  // In order of address.

void* xbrtime_malloc(size_t bytes) {
  if (bytes == 0 || bytes > farside_machine.heap_size) return NULL;
  bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  size_t begin = 0;
  struct Object** link = &objects;
  for (; *link != NULL && (*link)->begin - begin < bytes; link = &(*link)->next)
    begin = (*link)->end;
  if (bytes > farside_machine.heap_size - begin) return NULL;
  struct Object* object = malloc(sizeof *object);
  if (object == NULL) return NULL;
  *object = (struct Object){begin, begin + bytes, *link};
  *link = object;
  madvise(farside_machine.heap + begin / PAGE * PAGE, bytes + begin % PAGE, MADV_WILLNEED);
  return farside_machine.heap + begin;
}

void xbrtime_free(void* object) {
  for (struct Object** link = &objects; *link != NULL; link = &(*link)->next) {
    struct Object* found = *link;
    if (farside_machine.heap + found->begin != object) continue;
    *link = found->next;
    free(found);
    return;
  }
}

int xbrtime_addr_accessible(const void* address, int pe) {
  return pe >= 0 && pe < farside_machine.pes &&
         (uintptr_t)address - (uintptr_t)farside_machine.heap < farside_machine.heap_size;
}
