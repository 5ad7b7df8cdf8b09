// Latency and bandwidth between node 0 and one other, for blocking gets and puts of rising size.
//
//   latency [LARGEST_BYTES [TARGET]]
//
// Sizes rise fourfold from 8 bytes to LARGEST_BYTES (default 2^19). TARGET is by default the last
// node. Each time is the mean of several transfers after one that warms the pages and the NLB.
#include <farside.h>
#include <string.h>
#include <xbrtime.h>

#include "workload.h"

enum { REPEATS = 4 };

typedef void Transfer(uint64_t*, const uint64_t*, size_t, int, int);

static double nanoseconds_for(const char* name, Transfer* transfer, uint64_t* to,
                              const uint64_t* from, size_t bytes, int target) {
  char region[32];
  snprintf(region, sizeof region, "%s %zu", name, bytes);
  transfer(to, from, bytes / sizeof *to, 1, target);
  farside_region_begin(region);
  const uint64_t began = farside_nanoseconds();
  for (int i = 0; i < REPEATS; ++i) transfer(to, from, bytes / sizeof *to, 1, target);
  const uint64_t ended = farside_nanoseconds();
  farside_region_end(region);
  return (double)(ended - began) / REPEATS;
}

static bool measure(uint64_t* remote, size_t largest, int target) {
  uint64_t* sent = allocated(malloc(largest));
  uint64_t* fetched = allocated(malloc(largest));
  bool correct = true;
  printf("%10s %12s %12s %10s %10s\n", "bytes", "put_ns", "get_ns", "put_GB/s", "get_GB/s");
  for (size_t bytes = sizeof *sent; bytes <= largest; bytes *= 4) {
    for (size_t i = 0; i < bytes / sizeof *sent; ++i) sent[i] = bytes * 0x9e3779b9 + i;
    const double put = nanoseconds_for("put", xbrtime_uint64_put, remote, sent, bytes, target);
    const double get = nanoseconds_for("get", xbrtime_uint64_get, fetched, remote, bytes, target);
    printf("%10zu %12.1f %12.1f %10.3f %10.3f\n", bytes, put, get, (double)bytes / put,
           (double)bytes / get);
    for (size_t i = 0; i < bytes / sizeof *sent; ++i) correct &= fetched[i] == sent[i];
  }
  free(sent);
  free(fetched);
  return correct;
}

int main(int argc, char** argv) {
  xbrtime_init();
  const int last = xbrtime_num_pes() - 1;
  const size_t largest = size_argument(argc, argv, 1, "LARGEST_BYTES", 1 << 19, 8, 1 << 30);
  const int target = (int)size_argument(argc, argv, 2, "TARGET", last, 0, last);
  uint64_t* remote = allocated(xbrtime_malloc(largest));
  const int code = xbrtime_mype() == 0 ? verdict(measure(remote, largest, target)) : 0;
  xbrtime_close();
  return code;
}
