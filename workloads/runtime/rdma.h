// The driver of the conventional NIC. Each function is the RDMA half of its namesake in remote.h.
#pragma once

#include "operation.h"

void farside_rdma_open(void);
// From now on, several threads may be in the driver at once.
void farside_rdma_share(void);
// Makes the queue usable by a signal handler that will never return to what it interrupted.
void farside_rdma_recover(void);
// These two need at least one byte.
void farside_rdma_put(void* to, const void* from, size_t bytes, int pe, enum Until until);
void farside_rdma_get(void* to, const void* from, size_t bytes, int pe, enum Until until);
void farside_rdma_put_strided(const struct Strided* elements, int pe);
void farside_rdma_get_strided(const struct Strided* elements, int pe, enum Until until);
void farside_rdma_sent(void);
void farside_rdma_quiet(void);
void farside_rdma_store(void* to, uint64_t value, int pe, size_t width);
uint64_t farside_rdma_load(const void* from, int pe, size_t width);
void farside_rdma_update(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic);
uint64_t farside_rdma_fetch(void* word, uint64_t operand, int pe, size_t width, enum Atomic atomic,
                            uint64_t expected);
void farside_rdma_fetch_later(void* old, void* word, uint64_t operand, int pe, size_t width,
                              enum Atomic atomic, uint64_t expected);
