// faces [stages] [image rows]
//
// Viola and Jones's detector on the accelerator, with a generated image and cascade. The workers
// build the integral and squared integral images in the scratchpad. Each window then follows a
// linked list of stages in shared memory until one rejects it; the answer is how many it passed.
#include "accelerator_workload.h"

enum { WIDTH = 128, MOST_ROWS = 96, WINDOW = 24, PITCH = WIDTH + 1, ACROSS = WIDTH - WINDOW + 1 };

// Two rectangles side by side, whose difference is set against the window's deviation.
struct feature {
  int32_t corner, width, height, limit;
};

struct stage {
  const struct stage* next;
  const struct feature* features;
  uint32_t count;
};

struct local {
  uint32_t sums[(MOST_ROWS + 1) * PITCH], squares[(MOST_ROWS + 1) * PITCH];
  uint8_t image[MOST_ROWS * WIDTH];
};

struct job {
  const uint8_t* image;
  const struct stage* cascade;
  uint32_t* passed;
  uint32_t rows;
};

static void sum_rows(struct job job, struct local* local, struct share share) {
  for (uint32_t row = share.first; row <= job.rows; row += share.step) {
    uint32_t sum = 0, square = 0;
    for (uint32_t column = 0; column <= WIDTH; ++column) {
      const uint32_t pixel = row && column ? local->image[(row - 1) * WIDTH + column - 1] : 0;
      local->sums[row * PITCH + column] = sum += pixel;
      local->squares[row * PITCH + column] = square += pixel * pixel;
    }
  }
}

static void sum_columns(struct job job, struct local* local, struct share share) {
  for (uint32_t column = share.first; column <= WIDTH; column += share.step) {
    for (uint32_t at = PITCH + column; at < (job.rows + 1) * PITCH; at += PITCH) {
      local->sums[at] += local->sums[at - PITCH];
      local->squares[at] += local->squares[at - PITCH];
    }
  }
}

static inline int64_t area(const uint32_t* corner, int width, int height) {
  return corner[height * PITCH + width] - corner[height * PITCH] - corner[width] + corner[0];
}

static int64_t square_root(int64_t value) {
  int64_t root = 0;
  for (int64_t bit = 1 << 17; bit != 0; bit /= 2) {
    if ((root + bit) * (root + bit) <= value) root += bit;
  }
  return root;
}

static uint32_t stages_passed(const struct stage* stage, const struct local* local, uint32_t at) {
  const int64_t sum = area(&local->sums[at], WINDOW, WINDOW);
  const int64_t deviation =
      square_root(area(&local->squares[at], WINDOW, WINDOW) * WINDOW * WINDOW - sum * sum);
  uint32_t passed = 0;
  for (; stage != NULL; stage = stage->next, ++passed) {
    const struct stage own = *stage;
    uint32_t votes = 0;
    for (uint32_t index = 0; index < own.count; ++index) {
      const struct feature feature = own.features[index];
      const uint32_t* left = &local->sums[at + feature.corner];
      const int64_t contrast = area(left, feature.width, feature.height) -
                               area(left + feature.width, feature.width, feature.height);
      votes += contrast * 4096 > feature.limit * deviation;
    }
    if (2 * votes < own.count) break;
  }
  return passed;
}

static void detect(struct job job, const struct local* local, struct share share) {
  for (uint32_t at = share.first; at < (job.rows - WINDOW + 1) * ACROSS; at += share.step)
    job.passed[at] = stages_passed(job.cascade, local, at / ACROSS * PITCH + at % ACROSS);
}

static void kernel(void* argument) {
  const struct job job = *(struct job*)argument;
  struct local* local = farside_scratchpad();
  if (farside_worker() == 0) farside_dma(local->image, job.image, job.rows * WIDTH);
  farside_barrier();
  sum_rows(job, local, own_share());
  farside_barrier();
  sum_columns(job, local, own_share());
  farside_barrier();
  detect(job, local, own_share());
}

static const struct stage* new_stage(uint32_t count, const struct stage* next) {
  struct feature* features = allocated(malloc(count * sizeof *features));
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t bits = next_random();
    features[index] = (struct feature){bits % 8 * PITCH + (bits >> 3) % 8, 1 + (bits >> 6) % 8,
                                       1 + (bits >> 9) % 16, (int32_t)(bits >> 27) - 16};
  }
  struct stage* stage = allocated(malloc(sizeof *stage));
  *stage = (struct stage){next, features, count};
  return stage;
}

int main(int argc, char** argv) {
  const uint32_t stages = size_argument(argc, argv, 1, "stages", 20, 1, 1000);
  const uint32_t rows = size_argument(argc, argv, 2, "rows", MOST_ROWS, WINDOW, MOST_ROWS);
  const size_t windows = (size_t)(rows - WINDOW + 1) * ACROSS;
  struct local* host = resident(sizeof *host);
  for (uint32_t at = 0; at < rows * WIDTH; ++at) host->image[at] = next_random();
  const struct stage* cascade = NULL;
  for (uint32_t stage = stages; stage > 0; --stage) cascade = new_stage(6 * stage - 3, cascade);

  const struct job alone = {host->image, cascade, resident(windows * sizeof(uint32_t)), rows};
  sum_rows(alone, host, WHOLE);
  sum_columns(alone, host, WHOLE);
  detect(alone, host, WHOLE);
  struct job job = {host->image, cascade, resident(windows * sizeof(uint32_t)), rows};
  offload(kernel, &job);
  return compare(job.passed, alone.passed, windows);
}
