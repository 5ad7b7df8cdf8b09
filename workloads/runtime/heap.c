// First fit, with the records in private memory where no put can reach them.
//
// On xBGAS each object gets a run of namespaces, one for each node, while shmem.namespaces lasts.
// Other objects, and all of a program whose threads share the runtime, use the nodes' own.
#include "heap.h"

#include <farside.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 64 };

static struct Object* objects;  // In order of address.
static size_t count, capacity;
static size_t packed;        // No gap lies before the object of this index.
static uintptr_t announced;  // The OS has been told of the heap up to here.

static uint64_t* spare_spaces;  // A stack of runs that were given back.
static size_t spare_count, runs_made;

static uintptr_t align_up(uintptr_t value, size_t alignment) {
  return (value + alignment - 1) & -alignment;
}

static uint64_t take_spaces(void) {
  const struct Machine* machine = &farside_machine;
  const uint64_t pes = machine->pes, most_runs = machine->settings.namespaces / pes;
  if (machine->settings.rdma || machine->threaded) return NODE_SPACE;
  if (spare_count == 0 && runs_made == most_runs) return NODE_SPACE;
  const uint64_t space =
      spare_count != 0 ? spare_spaces[--spare_count] : NODE_SPACE + ++runs_made * pes;
  farside_set_namespaces(space, pes, 0);
  return space;
}

static void give_back_spaces(uint64_t space) {
  const struct Machine* machine = &farside_machine;
  if (space == NODE_SPACE) return;
  farside_set_namespaces(space, machine->pes, -1);
  if (spare_spaces == NULL) {
    spare_spaces = farside_private(machine->settings.namespaces / machine->pes * sizeof space);
  }
  spare_spaces[spare_count++] = space;
}

static uintptr_t gap_begin(size_t index) {
  return index == 0 ? farside_machine.heap : objects[index - 1].begin + objects[index - 1].size;
}

static uintptr_t gap_end(size_t index) {
  return index == count ? farside_machine.heap + farside_machine.heap_size : objects[index].begin;
}

// With os.paging=eager, this is what maps the pages.
static void announce(uintptr_t begin, size_t bytes) {
  if (begin + bytes <= announced) return;
  if (announced == 0) announced = farside_machine.heap;
  const uintptr_t end = align_up(begin + bytes, PAGE);
  madvise((void*)announced, end - announced, MADV_WILLNEED);
  announced = end;
}

static struct Object* insert(size_t index, struct Object object) {
  if (count == capacity) {
    capacity = 2 * capacity + 16;
    struct Object* grown = farside_private(capacity * sizeof object);
    if (count != 0) memcpy(grown, objects, count * sizeof object);
    free(objects);
    objects = grown;
  }
  memmove(&objects[index + 1], &objects[index], (count++ - index) * sizeof object);
  objects[index] = object;
  announce(object.begin, object.size);
  return &objects[index];
}

static struct Object* place(size_t bytes, size_t alignment) {
  if (bytes == 0 || bytes > farside_machine.heap_size) return NULL;
  bytes = align_up(bytes, LINE);
  while (packed < count && gap_begin(packed) == gap_end(packed)) ++packed;
  for (size_t index = packed; index <= count; ++index) {
    const uintptr_t begin = align_up(gap_begin(index), alignment);
    if (begin + bytes <= gap_end(index)) {
      return insert(index, (struct Object){begin, bytes, NODE_SPACE});
    }
  }
  return NULL;
}

// The index of the first object that ends after `address`.
static size_t search(uintptr_t address) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = (low + high) / 2;
    if (objects[middle].begin + objects[middle].size <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

static size_t index_of(const void* object) {
  const size_t index = search((uintptr_t)object);
  if (index == count || objects[index].begin != (uintptr_t)object) {
    farside_misuse("%p is not an object of the symmetric heap, or is already free", object);
  }
  return index;
}

void* farside_allocate(size_t bytes, size_t alignment) {
  struct Object* object = place(bytes, alignment);
  if (object == NULL) return NULL;
  object->space = take_spaces();
  return (void*)object->begin;
}

void* farside_allocate_scratch(size_t bytes) {
  const struct Object* object = place(bytes, LINE);
  return object == NULL ? NULL : (void*)object->begin;
}

void* farside_reallocate(void* object, size_t bytes) {
  const size_t index = index_of(object), old_size = objects[index].size;
  if (bytes <= gap_end(index + 1) - (uintptr_t)object) {
    objects[index].size = align_up(bytes, LINE);
    packed = smaller(packed, index);
    if (!farside_machine.threaded) farside_machine.recent.size = 0;
    announce((uintptr_t)object, bytes);
    return object;
  }
  void* moved = farside_allocate(bytes, LINE);
  if (moved == NULL) return NULL;
  memcpy(moved, object, old_size);
  farside_release(object);
  return moved;
}

void farside_release(void* object) {
  if (object == NULL) return;
  const size_t index = index_of(object);
  if (!farside_machine.threaded) farside_machine.recent.size = 0;
  give_back_spaces(objects[index].space);
  memmove(&objects[index], &objects[index + 1], (--count - index) * sizeof *objects);
  packed = smaller(packed, index);
}

uint64_t farside_find_space(uintptr_t address) {
  if (address - farside_machine.heap >= farside_machine.heap_size) return NODE_SPACE;
  const size_t index = search(address);
  if (index == count || address < objects[index].begin) return NODE_SPACE;
  farside_machine.recent = objects[index];
  return objects[index].space;
}
