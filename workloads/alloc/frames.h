// Free frames, for the libraries that choose among them.
#pragma once

#include <farside_alloc.h>

// Gives out the frame that was freed last, and else the lowest that was never used.
struct Stack {
  uint32_t* freed;
  uint64_t count, fresh, end;
};

static inline struct Stack stack_new(uint64_t first, uint64_t count) {
  return (struct Stack){alloc_table(count, sizeof(uint32_t)), 0, first, first + count};
}

static inline bool stack_is_empty(const struct Stack* stack) {
  return stack->count == 0 && stack->fresh == stack->end;
}

static inline uint64_t stack_pop(struct Stack* stack) {
  return stack->count != 0 ? stack->freed[--stack->count] : stack->fresh++;
}

static inline void stack_push(struct Stack* stack, uint64_t frame) {
  stack->freed[stack->count++] = frame;
}

// Frames that are being cleared ahead of their faults, the oldest first.
enum { STOCK_SIZE = 256 };
struct Stock {
  uint64_t taken, added;
  uint32_t frames[STOCK_SIZE];
};

static inline uint64_t stock_count(const struct Stock* stock) {
  return stock->added - stock->taken;
}

static inline void stock_add(struct Stock* stock, uint64_t frame) {
  alloc_zero(frame);
  stock->frames[stock->added++ % STOCK_SIZE] = frame;
}

static inline uint64_t stock_take(struct Stock* stock) {
  return stock->frames[stock->taken++ % STOCK_SIZE];
}

// The pool by DRAM bank, without the divisions of alloc_bank_of. A pool smaller than one row of
// every bank lies in the first few.
struct Banks {
  uint64_t first_frame, count, frames_each, row_mask;
  unsigned row_shift, bank_shift;
};

static inline struct Banks banks_new(void) {
  const uint64_t frames = alloc_frames();
  const uint64_t row = alloc_frames_per_row() < frames ? alloc_frames_per_row() : frames;
  const uint64_t count = alloc_banks() < frames / row ? alloc_banks() : frames / row;
  return (struct Banks){alloc_first_frame(),  count, frames / count, row - 1, __builtin_ctzl(row),
                        __builtin_ctzl(count)};
}

// The bank's frames are numbered from 0, row by row.
static inline uint64_t frame_in_bank(const struct Banks* banks, uint64_t bank, uint64_t index) {
  return banks->first_frame + ((index & ~banks->row_mask) << banks->bank_shift) +
         (bank << banks->row_shift) + (index & banks->row_mask);
}

static inline uint64_t bank_of(const struct Banks* banks, uint64_t frame) {
  return (frame - banks->first_frame) >> banks->row_shift & (banks->count - 1);
}

static inline uint64_t index_in_bank(const struct Banks* banks, uint64_t frame) {
  const uint64_t offset = frame - banks->first_frame;
  return (offset >> banks->bank_shift & ~banks->row_mask) | (offset & banks->row_mask);
}
