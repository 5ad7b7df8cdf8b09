// Local sequence alignment by Smith and Waterman, with Gotoh's affine gaps, after kernel 1 of
// SSCA1.
//
//   alignment [COLUMNS [ROWS]]
//
// A query of ROWS codons, which node 0 broadcasts, is aligned with a sequence of which each node
// holds COLUMNS. The rows pass through the nodes as a wavefront: a node finishes its part of a row,
// and puts the last cell to the next node with a signal. A copy of the query hides in the sequence.
#include "shmem_workload.h"

enum { EXACT = 5, SIMILAR = 4, DISSIMILAR = -3, GAP_START = 8, GAP_EXTEND = 1 };

// The standard genetic code. Codons for one amino acid are similar.
static const char amino_acids[] =
    "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG";

// The best scores of alignments that end at a cell: all of them, and those that end in a gap.
struct Cell {
  int32_t best, gap;
};

struct Strip {
  uint64_t width;
  uint8_t* codons;
  struct Cell* above;  // The previous row. Its gaps run down the columns.
  int32_t corner;      // The best score left of above[0].
  int32_t highest;
};

static uint64_t rows, hidden_at;

static int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }
static uint8_t query_codon(uint64_t row) { return hash(row, 1) % 64; }

static struct Strip make_strip(uint64_t first, uint64_t width) {
  struct Strip strip = {width, private_array(width, 1), private_array(width, sizeof(struct Cell)),
                        0, 0};
  for (uint64_t i = 0; i < width; ++i) {
    const uint64_t row = first + i - hidden_at;
    strip.codons[i] = row < rows ? query_codon(row) : hash(first + i, 2) % 64;
  }
  return strip;
}

// `left` is the cell before the strip, with its gap along the row. Returns the strip's last one.
static struct Cell score_row(struct Strip* strip, uint8_t codon, struct Cell left) {
  int32_t diagonal = strip->corner, highest = strip->highest;
  strip->corner = left.best;
  for (uint64_t i = 0; i < strip->width; ++i) {
    const struct Cell above = strip->above[i];
    const uint8_t other = strip->codons[i];
    const int32_t match = other == codon                             ? EXACT
                          : amino_acids[other] == amino_acids[codon] ? SIMILAR
                                                                     : DISSIMILAR;
    const int32_t down = larger(above.best - GAP_START, above.gap - GAP_EXTEND);
    left.gap = larger(left.best - GAP_START, left.gap - GAP_EXTEND);
    left.best = larger(larger(diagonal + match, 0), larger(down, left.gap));
    strip->above[i] = (struct Cell){left.best, down};
    diagonal = above.best;
    highest = larger(highest, left.best);
  }
  strip->highest = highest;
  return left;
}

// Recomputes the strip alone. No alignment can afford gaps of more than EXACT columns a row, so
// starting that much further left gives the same scores.
static uint64_t count_errors(const struct Strip* strip, uint64_t first, const struct Cell* edges) {
  const uint64_t reach = rows * (1 + EXACT / GAP_EXTEND);
  const uint64_t margin = first < reach ? first : reach;
  struct Strip alone = make_strip(first - margin, margin + strip->width);
  uint64_t errors = 0;
  for (uint64_t row = 0; row < rows; ++row) {
    score_row(&alone, query_codon(row), (struct Cell){0, 0});
    errors += margin > 0 && alone.above[margin - 1].best != edges[row].best;
  }
  for (uint64_t i = 0; i < strip->width; ++i) {
    errors += alone.above[margin + i].best != strip->above[i].best;
  }
  return errors;
}

int main(int argc, char** argv) {
  static uint64_t rows_ready;
  static int32_t my_highest, highest;
  const uint64_t columns = size_argument(argc, argv, 1, "COLUMNS", 64, 1, 1e9);
  rows = size_argument(argc, argv, 2, "ROWS", 16, 1, 1e8);
  shmem_init();
  const int me = shmem_my_pe(), nodes = shmem_n_pes();
  const uint64_t hidden = rows < nodes * columns ? rows : nodes * columns;
  hidden_at = (nodes * columns - hidden) / 2;
  struct Strip strip = make_strip(me * columns, columns);
  struct Cell* edges = shared_array(rows, sizeof *edges);
  uint8_t* original = shared_array(rows, 1);
  uint8_t* query = shared_array(rows, 1);
  for (uint64_t row = 0; me == 0 && row < rows; ++row) original[row] = query_codon(row);

  const uint64_t began = region_begin("align");
  shmem_broadcastmem(SHMEM_TEAM_WORLD, query, original, rows, 0);
  for (uint64_t row = 0; row < rows; ++row) {
    if (me > 0) shmem_signal_wait_until(&rows_ready, SHMEM_CMP_GT, row);
    const struct Cell last = score_row(&strip, query[row], edges[row]);
    if (me + 1 == nodes) continue;
    shmem_putmem_signal(&edges[row], &last, sizeof last, &rows_ready, row + 1, SHMEM_SIGNAL_SET,
                        me + 1);
    shmem_fence();  // A later signal must not overtake this row.
  }
  my_highest = strip.highest;
  shmem_int32_max_reduce(SHMEM_TEAM_WORLD, &highest, &my_highest, 1);
  const uint64_t nanoseconds = region_end("align", began);

  if (me == 0) printf("best score %" PRId32 "\n", highest);
  const bool found_the_copy = (uint64_t)highest == hidden * EXACT;
  return conclude(count_errors(&strip, me * columns, edges) + !found_the_copy,
                  rows * nodes * columns, "cells scored", nanoseconds);
}
