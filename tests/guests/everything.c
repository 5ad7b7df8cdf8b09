// All five mechanisms on every node at once. Each node sends its neighbour a block by xBGAS, the
// neighbour squares it on the vector core, and its accelerator adds up the squares. Each of the
// three is the first to touch the page that it writes.
#include <farside_accelerator.h>
#include <riscv_vector.h>
#include <stdio.h>
#include <sys/mman.h>
#include <xbgas.h>
#include <xbrtime.h>

enum { PAGE = 4096, WORDS = 64 };

struct job {
  const uint64_t* squares;
  uint64_t* sums;
};

static uint64_t* fresh_page(void) {
  return mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

__attribute__((target("arch=+v"), noinline)) static void square(uint64_t* to,
                                                                const uint64_t* from) {
  for (size_t done = 0, step; done < WORDS; done += step) {
    step = __riscv_vsetvl_e64m4(WORDS - done);
    const vuint64m4_t words = __riscv_vle64_v_u64m4(from + done, step);
    __riscv_vse64_v_u64m4(to + done, __riscv_vmul_vv_u64m4(words, words, step), step);
  }
}

static void add_up(void* argument) {
  const struct job* job = argument;
  uint64_t sum = 0;
  for (unsigned index = farside_worker(); index < WORDS; index += farside_workers())
    sum += job->squares[index];
  job->sums[farside_worker()] = sum;
}

int main(void) {
  xbrtime_init();
  const int self = xbrtime_mype(), nodes = xbrtime_num_pes();
  uint64_t* inbox = (uint64_t*)xbrtime_malloc(3 * PAGE) + PAGE / 8;
  uint64_t* total = xbrtime_malloc(sizeof *total);
  uint64_t block[WORDS];
  for (int index = 0; index < WORDS; ++index) block[index] = self * WORDS + index;
  xbgas_bulk_store((self + 1) % nodes + 1, inbox, block, sizeof block);
  xbrtime_barrier();

  uint64_t* squares = fresh_page();
  struct job job = {squares, fresh_page()};
  square(squares, inbox);
  if (farside_offload(add_up, &job) != 0) return 1;

  const unsigned workers = farside_offload_workers();
  square(block, inbox);  // The atomics leave from the vector core.
  for (unsigned worker = 0; worker < workers; ++worker) xbgas_add64(1, total, job.sums[worker]);
  xbrtime_barrier();
  if (self == 0) printf("%lu\n", *total);
  return 0;
}
