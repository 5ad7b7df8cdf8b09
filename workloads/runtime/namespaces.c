#include "namespaces.h"

#include <farside.h>
#include <stdlib.h>

static uint64_t* spare_runs;  // A stack of those that were given back.
static size_t spare_count, spare_capacity, runs_made;

uint64_t farside_take_namespaces(void) {
  const struct Machine* machine = &farside_machine;
  const uint64_t pes = machine->pes;
  if (machine->settings.rdma) return NODE_SPACE;
  if (spare_count == 0 && (runs_made + 1) * pes > machine->settings.namespaces) return NODE_SPACE;
  const uint64_t space =
      spare_count != 0 ? spare_runs[--spare_count] : NODE_SPACE + ++runs_made * pes;
  farside_set_namespaces(space, pes, 0);
  return space;
}

void farside_give_back_namespaces(uint64_t space) {
  farside_set_namespaces(space, farside_machine.pes, -1);
  spare_runs = farside_make_room(spare_runs, spare_count, &spare_capacity, sizeof space);
  spare_runs[spare_count++] = space;
}

// The functions below take a level of the tree as a pointer into this.
static const int shifts[] = {MIB_SHIFT, PAGE_SHIFT, LINE_SHIFT};

static size_t entries_below(const int* shift) { return (size_t)1 << (shift[0] - shift[1]); }

static TreeEntry* filled_table(size_t count, TreeEntry leaf) {
  TreeEntry* table = farside_private(count * sizeof leaf);
  for (size_t i = 0; i < count; ++i) table[i] = leaf;
  return table;
}

// Frees what lies below an entry that is not a leaf.
static void prune(TreeEntry entry, const int* shift) {
  TreeEntry* table = (TreeEntry*)entry;
  for (size_t i = 0; shift[1] != LINE_SHIFT && i < entries_below(shift); ++i) {
    if (table[i] > 0) prune(table[i], shift + 1);
  }
  free(table);
}

// `begin` and `end` are offsets into what the table covers.
static void set_range(TreeEntry* table, const int* shift, size_t begin, size_t end,
                      TreeEntry leaf) {
  const size_t span = (size_t)1 << *shift;
  while (begin < end) {
    TreeEntry* entry = &table[begin >> *shift];
    const size_t within = begin & (span - 1), part = smaller(end - begin, span - within);
    if (part == span) {
      for (const TreeEntry* last = &table[end >> *shift]; entry != last; ++entry) {
        if (__builtin_expect(*entry > 0, 0)) prune(*entry, shift);
        *entry = leaf;
      }
      begin = end & -span;
    } else {
      if (*entry <= 0) {
        const TreeEntry below = (TreeEntry)filled_table(entries_below(shift), *entry);
        __atomic_store_n(entry, below, __ATOMIC_RELEASE);
      }
      set_range((TreeEntry*)*entry, shift + 1, within, within + part, leaf);
      begin += part;
    }
  }
}

// The old root is not freed, since another thread may be reading it.
static void grow_root(size_t bytes) {
  struct Machine* machine = &farside_machine;
  const size_t count = 2 * (bytes >> MIB_SHIFT) + 16;
  TreeEntry* root = filled_table(count, 0);
  for (size_t i = 0; i < machine->tree_bytes >> MIB_SHIFT; ++i) root[i] = machine->tree[i];
  __atomic_store_n(&machine->tree, root, __ATOMIC_RELEASE);
  __atomic_store_n(&machine->tree_bytes, count << MIB_SHIFT, __ATOMIC_RELEASE);
}

void farside_map_namespaces(uintptr_t begin, size_t bytes, uint64_t space) {
  struct Machine* machine = &farside_machine;
  const size_t mib = 1 << MIB_SHIFT, first = begin - machine->heap, end = first + bytes;
  const TreeEntry leaf = NODE_SPACE - (TreeEntry)space;
  set_range(machine->first_mib, shifts + 1, first, smaller(end, mib), leaf);
  if (end <= mib) return;
  if (end > machine->tree_bytes) grow_root(end);
  set_range(machine->tree, shifts, first < mib ? mib : first, end, leaf);
}
