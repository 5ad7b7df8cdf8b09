// First fit, with the records in private memory where no put can reach them.
#include "heap.h"

#include <string.h>
#include <sys/mman.h>

#include "exit.h"
#include "namespaces.h"

enum { LINE = 1 << LINE_SHIFT };

// Node p serves it as namespace `space + p`.
struct Object {
  uintptr_t begin;
  size_t size;
  uint64_t space;
};

static struct Object* objects;  // In order of address.
static size_t count, capacity;
static size_t packed;        // No gap lies before the object of this index.
static uintptr_t announced;  // The OS has been told of the heap up to here.

static uintptr_t align_up(uintptr_t value, size_t alignment) {
  return (value + alignment - 1) & -alignment;
}

// Says whether the bytes of an object are reached through its namespaces, or else the nodes' own.
static void map_object(const struct Object* object, bool mapped) {
  if (object->space == NODE_SPACE) return;
  farside_map_namespaces(object->begin, object->size, mapped ? object->space : NODE_SPACE);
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
  objects = farside_make_room(objects, count, &capacity, sizeof object);
  if (index != count)
    memmove(&objects[index + 1], &objects[index], (count - index) * sizeof object);
  ++count;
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
  object->space = farside_take_namespaces();
  map_object(object, true);
  return (void*)object->begin;
}

void* farside_allocate_scratch(size_t bytes) {
  const struct Object* object = place(bytes, LINE);
  return object == NULL ? NULL : (void*)object->begin;
}

void* farside_reallocate(void* object, size_t bytes) {
  const size_t index = index_of(object), old_size = objects[index].size;
  if (bytes <= gap_end(index + 1) - (uintptr_t)object) {
    map_object(&objects[index], false);
    objects[index].size = align_up(bytes, LINE);
    map_object(&objects[index], true);
    packed = smaller(packed, index);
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
  // A global exit may have interrupted a change to the records, or left other threads running.
  if (object == NULL || is_exiting()) return;
  const size_t index = index_of(object);
  map_object(&objects[index], false);
  if (objects[index].space != NODE_SPACE) farside_give_back_namespaces(objects[index].space);
  if (index != --count)
    memmove(&objects[index], &objects[index + 1], (count - index) * sizeof *objects);
  packed = smaller(packed, index);
}
