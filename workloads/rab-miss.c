// rab-miss [pages] [accesses] [shuffled: 0 or 1]
//
// What one RAB miss costs: a single worker reads and writes one word in each page of an array, in
// order or at random, so that no miss waits for another.
#include "accelerator_workload.h"

enum { PAGE_WORDS = 1024 };

struct job {
  uint32_t* array;
  uint32_t pages, accesses, shuffled;
};

static void touch(struct job job, uint32_t stride) {
  uint32_t state = 1;
  for (uint32_t turn = 0; turn < job.accesses; ++turn) {
    state = state * 1664525 + 1013904223;
    job.array[(size_t)((job.shuffled ? state >> 8 : turn) % job.pages) * stride] += turn;
  }
}

static void kernel(void* argument) {
  if (farside_worker() == 0) touch(*(struct job*)argument, PAGE_WORDS);
}

int main(int argc, char** argv) {
  const uint32_t pages = size_argument(argc, argv, 1, "pages", 2048, 1, 1 << 18);
  const uint32_t accesses = size_argument(argc, argv, 2, "accesses", 4096, 1, 1 << 30);
  const uint32_t shuffled = size_argument(argc, argv, 3, "shuffled", 1, 0, 1);
  uint32_t* expected = resident(pages * sizeof *expected);
  touch((struct job){expected, pages, accesses, shuffled}, 1);
  struct job job = {resident((size_t)pages * PAGE_WORDS * 4), pages, accesses, shuffled};
  offload(kernel, &job);
  for (size_t page = 0; page < pages; ++page) job.array[page] = job.array[page * PAGE_WORDS];
  return compare(job.array, expected, pages);
}
