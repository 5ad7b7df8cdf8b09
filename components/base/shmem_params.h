// The settings of the guests' communication runtime, which reads them when a program starts.
#pragma once

#include <array>

#include "components/base/params.h"

namespace farside {

struct ShmemParams : Params {
  bool rdma = choice<bool>("shmem.transport", {"xbgas", "rdma"},
                           "What OpenSHMEM and xbrtime use: xBGAS instructions, or a conventional "
                           "NIC with a work queue");
  std::uint64_t queue =
      count("rdma.queue", "128", {4, 65536, true}, "Descriptors in the work queue (an assumption)",
            "shmem.transport=rdma");
  Bytes element_limit = size("shmem.element_limit", "16B", {},
                             "The longest xBGAS transfer made of single elements, not in bulk",
                             "shmem.transport=xbgas");
  std::uint64_t namespaces =
      count("shmem.namespaces", "4096", {0, 1'000'000},
            "Most namespaces given to symmetric objects, which take one for each node",
            "shmem.transport=xbgas");
  std::uint64_t barrier =
      choice<std::uint64_t>("shmem.barrier", {"dissemination", "tree", "linear"}, "The algorithm");
  std::uint64_t broadcast = choice<std::uint64_t>(
      "shmem.broadcast", {"auto", "tree", "scatter_ring", "linear"}, "The algorithm");
  std::uint64_t reduce = choice<std::uint64_t>(
      "shmem.reduce", {"auto", "doubling", "rabenseifner", "tree"}, "The algorithm");
  std::uint64_t collect =
      choice<std::uint64_t>("shmem.collect", {"auto", "bruck", "ring", "linear"},
                            "The algorithm, when every PE knows the others' sizes");

  // As struct Settings in workloads/runtime/machine.h.
  std::array<std::uint64_t, 8> for_guest() const {
    return {rdma ? 1U : 0U, queue, element_limit, namespaces, barrier, broadcast, reduce, collect};
  }
};

}  // namespace farside
