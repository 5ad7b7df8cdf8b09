// Reductions. A rank reads its partner's partial result, so no symmetric scratch space is needed.
// Every rank ends with the same bits, whatever the rounding.
#include "steps.h"

enum { CHUNK = 4096 };

struct Job {
  const struct Group* group;
  char* data;
  Combine* combine;
  size_t bytes, width;
  int place;  // The rank, counted from the root.
  // Ranks past the largest power of two hand their data 2^top DOWN, and sit out the exchanges.
  int top;
};

static bool sits_out(const struct Job* job) { return job->place >= 1 << job->top; }
static bool stands_in(const struct Job* job) {
  return job->place + (1 << job->top) < job->group->size;
}
static enum Direction partner(const struct Job* job, int level) {
  return (job->place >> level & 1) != 0 ? DOWN : UP;
}

// Waits for a neighbour's signal, and folds in part of its data. Each chunk is fetched while the
// one before it is folded in.
static void absorb(const struct Job* job, enum Direction direction, int level, size_t begin,
                   size_t end) {
  _Alignas(64) char chunks[2][CHUNK];
  const int pe = neighbour(job->group, direction, level);
  await(job->group, direction, level);
  size_t bytes = smaller(CHUNK, end - begin);
  if (bytes != 0) farside_get(chunks[0], job->data + begin, bytes, pe, UNTIL_RETURN);
  for (int turn = 0; bytes != 0; turn ^= 1) {
    char* own = job->data + begin;
    begin += bytes;
    const size_t next = smaller(CHUNK, end - begin);
    if (next != 0) farside_get(chunks[turn ^ 1], job->data + begin, next, pe, UNTIL_QUIET);
    job->combine(own, own, chunks[turn], bytes);
    if (next != 0) farside_quiet();
    bytes = next;
  }
}

static void fold_in(const struct Job* job) {
  if (sits_out(job)) notify(job->group, DOWN, job->top);
  if (stands_in(job)) absorb(job, UP, job->top, 0, job->bytes);
}

static void hand_back(const struct Job* job) {
  if (sits_out(job)) await(job->group, DOWN, job->top);
  if (stands_in(job)) deliver(job->group, UP, job->top, job->data, job->data, 0, job->bytes);
  farside_sent();
}

// The lower rank's data is always the left operand, since min and max of NaNs do not commute.
static void combine_in_order(const struct Job* job, enum Direction direction, char* own,
                             const char* theirs, size_t bytes) {
  job->combine(own, direction == UP ? own : theirs, direction == UP ? theirs : own, bytes);
}

// There is one for each level, up to `top`.
static size_t mailbox_bytes(const struct Job* job) { return (job->bytes + 63) & -64; }

// Recursive doubling at one message a round. A rank cannot be two reductions ahead of another, so
// two sets of mailboxes are enough.
static void by_mail(const struct Job* job, char* mailboxes) {
  char (*mail)[mailbox_bytes(job)] = (void*)mailboxes;
  const struct Group* group = job->group;
  if (sits_out(job)) deliver(group, DOWN, job->top, mail[job->top], job->data, 0, job->bytes);
  if (stands_in(job)) {
    await(group, UP, job->top);
    combine_in_order(job, UP, job->data, mail[job->top], job->bytes);
  }
  for (int level = 0; level < job->top && !sits_out(job); ++level) {
    deliver(group, partner(job, level), level, mail[level], job->data, 0, job->bytes);
    await(group, partner(job, level), level);
    farside_sent();
    combine_in_order(job, partner(job, level), job->data, mail[level], job->bytes);
  }
  hand_back(job);
}

static void by_doubling(const struct Job* job) {
  _Alignas(64) char chunk[CHUNK];
  const struct Group* group = job->group;
  fold_in(job);
  for (int level = 0; level < job->top && !sits_out(job); ++level) {
    const enum Direction direction = partner(job, level);
    notify(group, direction, level);
    await(group, direction, level);
    for (size_t begin = 0; begin < job->bytes; begin += CHUNK) {
      const size_t bytes = smaller(CHUNK, job->bytes - begin);
      farside_get(chunk, job->data + begin, bytes, neighbour(group, direction, level),
                  UNTIL_RETURN);
      notify(group, direction, level);  // Both must have read a chunk before either changes it.
      await(group, direction, level);
      combine_in_order(job, direction, job->data + begin, chunk, bytes);
    }
  }
  hand_back(job);
}

// Recursive halving leaves each rank one finished block, and then the blocks are gathered.
static void by_rabenseifner(const struct Job* job, int root) {
  const struct Group* group = job->group;
  const size_t each = (job->bytes / job->width + (1 << job->top) - 1) >> job->top;
  const struct Blocks blocks = {each * job->width, job->bytes, NULL};
  fold_in(job);
  for (int level = job->top - 1; level >= 0 && !sits_out(job); --level) {
    const int first = job->place >> level << level;
    notify(group, partner(job, level), level);
    absorb(job, partner(job, level), level, bound(&blocks, first),
           bound(&blocks, first + (1 << level)));
  }
  if (root != EVERY_RANK) return farside_gather(group, job->data, &blocks, root);
  for (int level = 0; level < job->top && !sits_out(job); ++level) {
    const int first = job->place >> level << level;
    deliver(group, partner(job, level), level, job->data, job->data, bound(&blocks, first),
            bound(&blocks, first + (1 << level)));
    await(group, partner(job, level), level);
  }
  hand_back(job);
}

static void by_tree(const struct Job* job, int root) {
  const struct Group* group = job->group;
  const int top = parent_level(group, job->place);
  for (int level = 0; level < top && job->place + (1 << level) < group->size; ++level) {
    absorb(job, UP, level, 0, job->bytes);
  }
  if (job->place != 0) notify(group, DOWN, top);
  if (root == EVERY_RANK) {
    farside_broadcast(group, job->data, job->data, job->bytes, 0, BROADCAST_TREE);
  }
}

void farside_reduce(struct Group* group, char* data, const struct Reduction* reduction, int root,
                    enum ReduceAlgorithm algorithm) {
  enum { LONGEST_UNSPLIT = 256 };  // Past the mailboxes, splitting takes no more messages.
  struct Job job = {
      group,       data, reduction->combine, reduction->count * reduction->width, reduction->width,
      group->rank, 0};
  if (job.bytes == 0) return;
  if (root != EVERY_RANK) job.place = around(group, group->rank - root);
  while (2 << job.top <= group->size) ++job.top;
  if (algorithm == REDUCE_AUTO) {
    algorithm = job.bytes > LONGEST_UNSPLIT ? REDUCE_RABENSEIFNER
                : root == EVERY_RANK        ? REDUCE_DOUBLING
                                            : REDUCE_TREE;
  }
  if (algorithm == REDUCE_RABENSEIFNER) return by_rabenseifner(&job, root);
  if (algorithm == REDUCE_TREE) return by_tree(&job, root);
  if (group->workspace == NULL || (job.top + 1) * mailbox_bytes(&job) > MAIL_BYTES)
    return by_doubling(&job);
  group->odd_mail = !group->odd_mail;
  by_mail(&job, group->workspace->mail[group->odd_mail]);
}
