// A four-way segment whose tags are the leaves of a four-way Merkle tree. Each use of a set checks
// its path to the root, which stands for a register inside the engine, and a mismatch ends the run.
//
// The hash is a keyed multiply and shift. It detects any change to one word, but a real design
// would need a cryptographic one, and hardware for it.
//
//   key  of the hash
#include "sets.h"

static struct Sets sets;
static uint64_t* levels[16];  // The tags, then each level's hashes of four words of the one before.
static unsigned depth;
static uint64_t root, key, first_frame;

// Four zeros give zero, so an empty tree needs no setting up.
static inline uint64_t hash(const uint64_t* words) {
  uint64_t mixed = 0;
  for (unsigned i = 0; i < WAYS; ++i) {
    mixed = (mixed ^ words[i]) * key;
    mixed ^= mixed >> 32;
  }
  return mixed;
}

static inline uint64_t* parent(unsigned level, uint64_t group) {
  return level + 1 == depth ? &root : &levels[level + 1][group];
}

static void verify(uint64_t page) {
  uint64_t group = set_of(&sets, page);
  for (unsigned level = 0; level < depth; ++level, group /= WAYS) {
    if (hash(&levels[level][group * WAYS]) != *parent(level, group)) {
      alloc_reject("a tag does not match its Merkle tree, so it has been tampered with");
    }
  }
}

static void commit(uint64_t page) {
  uint64_t group = set_of(&sets, page);
  for (unsigned level = 0; level < depth; ++level, group /= WAYS) {
    *parent(level, group) = hash(&levels[level][group * WAYS]);
  }
}

alloc_entry alloc_translate(uint64_t page) {
  verify(page);
  uint64_t slot;
  const uint64_t permissions = sets_look_up(&sets, page, &slot);
  return permissions == 0 ? 0 : alloc_entry_for(first_frame + slot, permissions);
}

alloc_entry alloc_fault(uint64_t page, uint64_t permissions) {
  verify(page);  // Or the new hashes would vouch for a tampered neighbour.
  uint64_t slot;
  if (!sets_add(&sets, page, permissions, &slot)) return 0;
  commit(page);
  return alloc_entry_for(first_frame + slot, permissions);
}

void alloc_free(uint64_t first, uint64_t end) {
  for (uint64_t page = first; page < end; ++page) {
    verify(page);
    if (sets_remove(&sets, page)) commit(page);
  }
}

long alloc_ioctl(uint64_t command, uint64_t) {
  if (command != ALLOC_INSTALL) return ALLOC_UNKNOWN_COMMAND;
  key = alloc_parameter("key", 0x9e3779b97f4a7c15) | 1;
  first_frame = alloc_first_frame();
  sets = sets_new(alloc_frames());
  levels[depth++] = sets.tags;
  for (uint64_t hashes = sets.count; hashes > 1; hashes = (hashes + WAYS - 1) / WAYS) {
    levels[depth++] = alloc_table(hashes + WAYS, sizeof(uint64_t));
  }
  return 0;
}
