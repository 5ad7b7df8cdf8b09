// Teams and contexts. A team's members agree on a workspace that is free on all of them.
#include <pthread.h>
#include <stdlib.h>

#include "../collectives/operators.h"
#include "face.h"

enum { TEAMS = 128, MASK_WORDS = TEAMS / 64 };

static struct Workspace workspaces[TEAMS];
static struct Group groups[TEAMS];
static struct FarsideTeam teams[TEAMS];
static uint64_t taken[MASK_WORDS];
// What the members of a parent team reduce: one for each team, and the two that are predefined.
static uint64_t votes[TEAMS + 2][MASK_WORDS];

static struct Group shared_group;
struct FarsideTeam farside_world_team = {&farside_world, {0}};
struct FarsideTeam farside_shared_team = {&shared_group, {0}};
struct FarsideContext farside_default_context;

static struct FarsideContext* contexts;
static pthread_mutex_t contexts_lock;

static struct FarsideContext context_of(shmem_team_t team, struct FarsideContext* next) {
  const struct Group* group = team->group;
  return (struct FarsideContext){team, group->start, group->stride, group->size, next};
}

// A node has one PE, so it shares memory with no other. A group of one never uses its workspace.
__attribute__((constructor(102))) static void make_predefined(void) {
  farside_default_context = context_of(SHMEM_TEAM_WORLD, NULL);
  shared_group = group_at(farside_world.workspace, farside_machine.pe, 1, 1);
}

// The bits that every member of `parent` has set.
static const uint64_t* agree(shmem_team_t parent, const uint64_t own[MASK_WORDS]) {
  uint64_t* vote = votes[parent == SHMEM_TEAM_WORLD    ? TEAMS
                         : parent == SHMEM_TEAM_SHARED ? TEAMS + 1
                                                       : parent - teams];
  memcpy(vote, own, sizeof votes[0]);
  const struct Reduction all = {COMBINER(_and, uint64_t), MASK_WORDS, sizeof *vote};
  farside_reduce(parent->group, (char*)vote, &all, EVERY_RANK, REDUCE_DOUBLING);
  return vote;
}

static bool claim(int slot) {
  const uint64_t bit = UINT64_C(1) << slot % 64;
  return (__atomic_fetch_or(&taken[slot / 64], bit, __ATOMIC_ACQUIRE) & bit) == 0;
}

static void unclaim(int slot) {
  __atomic_fetch_and(&taken[slot / 64], ~(UINT64_C(1) << slot % 64), __ATOMIC_RELEASE);
}

// Returns -1 on every PE of the parent if some member has no slot to spare.
static int choose_slot(shmem_team_t parent, bool member) {
  while (true) {
    uint64_t spare[MASK_WORDS];
    for (int word = 0; word < MASK_WORDS; ++word) spare[word] = member ? ~taken[word] : UINT64_MAX;
    const uint64_t* common = agree(parent, spare);
    int word = 0;
    while (word < MASK_WORDS && common[word] == 0) ++word;
    if (word == MASK_WORDS) return -1;
    const int slot = 64 * word + __builtin_ctzll(common[word]);
    // Another thread, splitting another parent, may have chosen the same one meanwhile.
    const bool claimed = !member || claim(slot);
    if (!farside_machine.threaded || *agree(parent, (uint64_t[MASK_WORDS]){claimed}) != 0)
      return slot;
    if (member && claimed) unclaim(slot);
  }
}

// PEs of the parent may give different ranges, if those do not overlap.
static int split(shmem_team_t parent, int start, int stride, int size,
                 const shmem_team_config_t* config, long mask, shmem_team_t* team) {
  const struct Group* old = parent->group;
  const int first = pe_of(old, start), step = size == 1 ? 1 : stride * old->stride;
  const bool member = group_at(NULL, first, step, size).rank >= 0;
  const int slot = choose_slot(parent, member);
  if (slot < 0) return -1;
  if (!member) return 0;
  groups[slot] = group_at(&workspaces[slot], first, step, size);
  teams[slot] = (struct FarsideTeam){&groups[slot], {0}};
  if ((mask & SHMEM_TEAM_NUM_CONTEXTS) != 0 && config != NULL) teams[slot].config = *config;
  *team = &teams[slot];
  return 0;
}

ROUTINE(int, team_split_strided, shmem_team_t parent, int start, int stride, int size,
        const shmem_team_config_t* config, long mask, shmem_team_t* team) {
  *team = SHMEM_TEAM_INVALID;
  if (parent == SHMEM_TEAM_INVALID || size < 1 || (stride == 0 && size != 1)) return -1;
  const long last = start + (long)stride * (size - 1), pes = parent->group->size;
  if (start < 0 || start >= pes || last < 0 || last >= pes) return -1;
  return split(parent, start, stride, size, config, mask, team);
}

ROUTINE(int, team_split_2d, shmem_team_t parent, int xrange, const shmem_team_config_t* x_config,
        long x_mask, shmem_team_t* x_team, const shmem_team_config_t* y_config, long y_mask,
        shmem_team_t* y_team) {
  *x_team = *y_team = SHMEM_TEAM_INVALID;
  if (parent == SHMEM_TEAM_INVALID || xrange < 1) return -1;
  const int size = parent->group->size, width = (int)smaller(xrange, size);
  const int x = parent->group->rank % width, row = parent->group->rank - x;
  if (split(parent, row, 1, (int)smaller(width, size - row), x_config, x_mask, x_team) == 0 &&
      split(parent, x, width, (size - x + width - 1) / width, y_config, y_mask, y_team) == 0) {
    return 0;
  }
  pshmem_team_destroy(*x_team);
  *x_team = SHMEM_TEAM_INVALID;
  return -1;
}

// Frees one context, or every context of a team.
static void drop_contexts(shmem_ctx_t context, shmem_team_t team) {
  farside_quiet();
  pthread_mutex_lock(&contexts_lock);
  for (struct FarsideContext** link = &contexts; *link != NULL;) {
    struct FarsideContext* found = *link;
    if (found != context && found->team != team) {
      link = &found->next;
      continue;
    }
    *link = found->next;
    free(found);
  }
  pthread_mutex_unlock(&contexts_lock);
}

ROUTINE(void, team_destroy, shmem_team_t team) {
  if (team == SHMEM_TEAM_INVALID) return;
  if (team == SHMEM_TEAM_WORLD || team == SHMEM_TEAM_SHARED) {
    farside_misuse("a predefined team cannot be destroyed");
  }
  drop_contexts(SHMEM_CTX_INVALID, team);
  memset(team->group->workspace, 0, offsetof(struct Workspace, mail));
  unclaim((int)(team - teams));
}

ROUTINE(int, team_my_pe, shmem_team_t team) { return team == NULL ? -1 : team->group->rank; }
ROUTINE(int, team_n_pes, shmem_team_t team) { return team == NULL ? -1 : team->group->size; }

ROUTINE(int, team_get_config, shmem_team_t team, long mask, shmem_team_config_t* config) {
  if (team == SHMEM_TEAM_INVALID) return -1;
  if ((mask & SHMEM_TEAM_NUM_CONTEXTS) != 0) config->num_contexts = team->config.num_contexts;
  return 0;
}

ROUTINE(int, team_translate_pe, shmem_team_t from, int pe, shmem_team_t to) {
  if (to == SHMEM_TEAM_INVALID || pe < 0 || pe >= pshmem_team_n_pes(from)) return -1;
  return rank_of(to->group, pe_of(from->group, pe));
}

ROUTINE(void*, team_ptr, shmem_team_t team, const void* address, int pe) {
  return pshmem_ptr(address, pshmem_team_translate_pe(team, pe, SHMEM_TEAM_WORLD));
}

ROUTINE(int, team_create_ctx, shmem_team_t team, long options, shmem_ctx_t* context) {
  (void)options;
  *context = team == SHMEM_TEAM_INVALID ? SHMEM_CTX_INVALID : malloc(sizeof **context);
  if (*context == SHMEM_CTX_INVALID) return -1;
  pthread_mutex_lock(&contexts_lock);
  **context = context_of(team, contexts);
  contexts = *context;
  pthread_mutex_unlock(&contexts_lock);
  return 0;
}

ROUTINE(int, ctx_create, long options, shmem_ctx_t* context) {
  return pshmem_team_create_ctx(SHMEM_TEAM_WORLD, options, context);
}

ROUTINE(void, ctx_destroy, shmem_ctx_t context) {
  if (context == SHMEM_CTX_DEFAULT) farside_misuse("the default context cannot be destroyed");
  if (context != SHMEM_CTX_INVALID) drop_contexts(context, SHMEM_TEAM_INVALID);
}

ROUTINE(int, ctx_get_team, shmem_ctx_t context, shmem_team_t* team) {
  *team = context == SHMEM_CTX_INVALID ? SHMEM_TEAM_INVALID : context->team;
  return context == SHMEM_CTX_INVALID ? -1 : 0;
}

void farside_bad_context(shmem_ctx_t context, int pe) {
  if (context == SHMEM_CTX_INVALID) farside_misuse("an operation was given SHMEM_CTX_INVALID");
  farside_misuse("there is no PE %d in the context's team of %d", pe, context->size);
}
