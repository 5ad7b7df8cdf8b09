// hough [trees] [levels] [image rows]
//
// A Hough forest on the accelerator, with a generated image and generated trees. The workers filter
// the image into feature channels in the scratchpad. Each patch then descends every tree in shared
// memory, comparing two pixels at each vertex, and votes where its leaf says.
#include "accelerator_workload.h"

enum { WIDTH = 96, MOST_ROWS = 64, PATCH = 16, STRIDE = 4, REACH = 2, FEATURES = 4 };
enum { PIXELS = WIDTH * MOST_ROWS, ACROSS = (WIDTH - PATCH) / STRIDE + 1 };

// 28 bytes, as in the RAB paper. A leaf votes with `limit` at `first`.
struct vertex {
  int32_t channel, first, second, limit, unused[3];
};

struct local {
  uint32_t votes[PIXELS];
  uint8_t features[FEATURES][PIXELS];  // The first is the image.
  uint8_t channels[2 * FEATURES][PIXELS];
};

struct job {
  const uint8_t* image;
  struct vertex** trees;
  uint32_t* votes;
  uint32_t count, inner, rows;
};

static void differentiate(struct job job, struct local* local, struct share share) {
  for (uint32_t at = share.first; at < job.rows * WIDTH; at += share.step) {
    const uint8_t* pixel = &local->features[0][at];
    const bool inside = at >= WIDTH && at < (job.rows - 1) * WIDTH;
    local->features[1][at] = inside ? abs(pixel[1] - pixel[-1]) : 0;
    local->features[2][at] = inside ? abs(pixel[WIDTH] - pixel[-WIDTH]) : 0;
    local->features[3][at] = inside ? abs(pixel[1] + pixel[-1] - 2 * pixel[0]) / 2 : 0;
    local->votes[at] = 0;
  }
}

// The least and the greatest value of each feature within 5 by 5 pixels.
static void filter(struct job job, struct local* local, struct share share) {
  const uint32_t margin = REACH * WIDTH + REACH, pixels = job.rows * WIDTH;
  for (uint32_t at = share.first; at < pixels; at += share.step) {
    const int reach = at >= margin && at < pixels - margin ? REACH : 0;
    for (size_t feature = 0; feature < FEATURES; ++feature) {
      uint8_t least = UINT8_MAX, most = 0;
      for (int down = -reach; down <= reach; ++down) {
        for (int right = -reach; right <= reach; ++right) {
          const uint8_t value = local->features[feature][(int)at + down * WIDTH + right];
          if (value < least) least = value;
          if (value > most) most = value;
        }
      }
      local->channels[2 * feature][at] = least;
      local->channels[2 * feature + 1][at] = most;
    }
  }
}

static void classify(struct job job, struct local* local, struct share share) {
  const uint32_t patches = ACROSS * ((job.rows - PATCH) / STRIDE + 1);
  for (uint32_t number = 0; number < job.count; ++number) {
    const struct vertex* tree = job.trees[number];
    for (uint32_t patch = share.first; patch < patches; patch += share.step) {
      const uint32_t corner = (patch / ACROSS * WIDTH + patch % ACROSS) * STRIDE;
      uint32_t at = 0;
      while (at < job.inner) {
        const uint8_t* pixels = &local->channels[tree[at].channel][corner];
        at = 2 * at + 1 + (pixels[tree[at].first] - pixels[tree[at].second] > tree[at].limit);
      }
      __atomic_fetch_add(&local->votes[corner + tree[at].first], tree[at].limit + 3,
                         __ATOMIC_RELAXED);
    }
  }
}

static void kernel(void* argument) {
  const struct job job = *(struct job*)argument;
  struct local* local = farside_scratchpad();
  if (farside_worker() == 0) farside_dma(local->features[0], job.image, job.rows * WIDTH);
  farside_barrier();
  differentiate(job, local, own_share());
  farside_barrier();
  filter(job, local, own_share());
  farside_barrier();
  classify(job, local, own_share());
  farside_barrier();
  if (farside_worker() == 0) farside_dma(job.votes, local->votes, job.rows * WIDTH * 4);
}

static int32_t in_patch(uint32_t bits) { return bits % PATCH * WIDTH + bits / PATCH % PATCH; }

int main(int argc, char** argv) {
  const uint32_t count = size_argument(argc, argv, 1, "trees", 4, 1, 64);
  const uint32_t levels = size_argument(argc, argv, 2, "levels", 16, 1, 20);
  const uint32_t rows = size_argument(argc, argv, 3, "rows", MOST_ROWS, PATCH, MOST_ROWS);
  struct local* host = resident(sizeof *host);
  for (uint32_t at = 0; at < rows * WIDTH; ++at) host->features[0][at] = next_random();
  struct vertex** trees = (struct vertex**)allocated(malloc(count * sizeof(void*)));
  for (uint32_t number = 0; number < count; ++number) {
    trees[number] = allocated(malloc(sizeof(struct vertex) << levels));
    for (uint32_t at = 0; at < 1U << levels; ++at) {
      const uint32_t bits = next_random();
      trees[number][at] = (struct vertex){bits % (2 * FEATURES),
                                          in_patch(bits >> 4),
                                          in_patch(bits >> 12),
                                          (int32_t)(bits >> 30) - 2,
                                          {0}};
    }
  }
  struct job job = {host->features[0],        trees, resident(sizeof host->votes), count,
                    (1U << (levels - 1)) - 1, rows};
  differentiate(job, host, WHOLE);
  filter(job, host, WHOLE);
  classify(job, host, WHOLE);
  offload(kernel, &job);
  return compare(job.votes, host->votes, rows * WIDTH);
}
