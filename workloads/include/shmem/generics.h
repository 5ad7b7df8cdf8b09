// The C11 type-generic names. Each picks a routine by the type of its first pointer.
#pragma once

// Chosen for a pointer of any other type, so that the compiler's message names the fault.
void shmem_has_no_routine_for_this_type(void);

// clang-format off
#define SHMEM_CASE_(name, T, op) \
  T*: shmem_##name##op, const T*: shmem_##name##op, volatile T*: shmem_##name##op,
#define SHMEM_CTX_CASE_(name, T, op) T*: shmem_ctx_##name##op, const T*: shmem_ctx_##name##op,
#define SHMEM_FIRST_(first, ...) first
#define SHMEM_SECOND_(first, second, ...) second
#define SHMEM_FIFTH_(first, second, third, fourth, fifth, ...) fifth
#define SHMEM_PICK_(pointer, cases) _Generic((pointer), cases default: shmem_has_no_routine_for_this_type)

#define SHMEM_BY_FIRST_(TYPES, op, ...) \
  SHMEM_PICK_(SHMEM_FIRST_(__VA_ARGS__, ), SHMEM_BASIC_##TYPES(SHMEM_CASE_, op))(__VA_ARGS__)
#define SHMEM_AFTER_TEAM_(TYPES, op, ...) \
  SHMEM_PICK_(SHMEM_SECOND_(__VA_ARGS__, ), SHMEM_BASIC_##TYPES(SHMEM_CASE_, op))(__VA_ARGS__)
#define SHMEM_MAYBE_CTX_(TYPES, op, ...) \
  _Generic((SHMEM_FIRST_(__VA_ARGS__, )), \
    shmem_ctx_t: SHMEM_PICK_(SHMEM_SECOND_(__VA_ARGS__, ), SHMEM_BASIC_##TYPES(SHMEM_CTX_CASE_, op)), \
    SHMEM_BASIC_##TYPES(SHMEM_CASE_, op) default: shmem_has_no_routine_for_this_type)(__VA_ARGS__)

#define shmem_put(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _put, __VA_ARGS__)
#define shmem_get(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _get, __VA_ARGS__)
#define shmem_p(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _p, __VA_ARGS__)
#define shmem_g(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _g, __VA_ARGS__)
#define shmem_iput(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _iput, __VA_ARGS__)
#define shmem_iget(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _iget, __VA_ARGS__)
#define shmem_put_nbi(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _put_nbi, __VA_ARGS__)
#define shmem_get_nbi(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _get_nbi, __VA_ARGS__)
#define shmem_put_signal(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _put_signal, __VA_ARGS__)
#define shmem_put_signal_nbi(...) SHMEM_MAYBE_CTX_(RMA_TYPES_, _put_signal_nbi, __VA_ARGS__)

#define shmem_atomic_fetch(...) SHMEM_MAYBE_CTX_(EXTENDED_TYPES_, _atomic_fetch, __VA_ARGS__)
#define shmem_atomic_fetch_nbi(...) SHMEM_MAYBE_CTX_(EXTENDED_TYPES_, _atomic_fetch_nbi, __VA_ARGS__)
#define shmem_atomic_set(...) SHMEM_MAYBE_CTX_(EXTENDED_TYPES_, _atomic_set, __VA_ARGS__)
#define shmem_atomic_swap(...) SHMEM_MAYBE_CTX_(EXTENDED_TYPES_, _atomic_swap, __VA_ARGS__)
#define shmem_atomic_swap_nbi(...) SHMEM_MAYBE_CTX_(EXTENDED_TYPES_, _atomic_swap_nbi, __VA_ARGS__)

#define shmem_atomic_inc(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_atomic_fetch_inc_nbi(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_fetch_inc_nbi, __VA_ARGS__)
#define shmem_atomic_add(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_add, __VA_ARGS__)
#define shmem_atomic_fetch_add(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_fetch_add, __VA_ARGS__)
#define shmem_atomic_fetch_add_nbi(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_fetch_add_nbi, __VA_ARGS__)
#define shmem_atomic_compare_swap(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_compare_swap, __VA_ARGS__)
#define shmem_atomic_compare_swap_nbi(...) SHMEM_MAYBE_CTX_(ATOMIC_TYPES_, _atomic_compare_swap_nbi, __VA_ARGS__)

#define shmem_atomic_and(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_and, __VA_ARGS__)
#define shmem_atomic_fetch_and(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_fetch_and, __VA_ARGS__)
#define shmem_atomic_fetch_and_nbi(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_fetch_and_nbi, __VA_ARGS__)
#define shmem_atomic_or(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_or, __VA_ARGS__)
#define shmem_atomic_fetch_or(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_fetch_or, __VA_ARGS__)
#define shmem_atomic_fetch_or_nbi(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_fetch_or_nbi, __VA_ARGS__)
#define shmem_atomic_xor(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_fetch_xor, __VA_ARGS__)
#define shmem_atomic_fetch_xor_nbi(...) SHMEM_MAYBE_CTX_(BITWISE_TYPES_, _atomic_fetch_xor_nbi, __VA_ARGS__)

#define shmem_wait_until(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until, __VA_ARGS__)
#define shmem_wait_until_all(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until_all, __VA_ARGS__)
#define shmem_wait_until_any(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until_any, __VA_ARGS__)
#define shmem_wait_until_some(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until_some, __VA_ARGS__)
#define shmem_wait_until_all_vector(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until_all_vector, __VA_ARGS__)
#define shmem_wait_until_any_vector(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until_any_vector, __VA_ARGS__)
#define shmem_wait_until_some_vector(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait_until_some_vector, __VA_ARGS__)
#define shmem_test(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test, __VA_ARGS__)
#define shmem_test_all(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test_all, __VA_ARGS__)
#define shmem_test_any(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test_any, __VA_ARGS__)
#define shmem_test_some(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test_some, __VA_ARGS__)
#define shmem_test_all_vector(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test_all_vector, __VA_ARGS__)
#define shmem_test_any_vector(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test_any_vector, __VA_ARGS__)
#define shmem_test_some_vector(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _test_some_vector, __VA_ARGS__)

#define shmem_broadcast(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _broadcast, __VA_ARGS__)
#define shmem_collect(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _collect, __VA_ARGS__)
#define shmem_fcollect(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _fcollect, __VA_ARGS__)
#define shmem_alltoall(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _alltoall, __VA_ARGS__)
#define shmem_alltoalls(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _alltoalls, __VA_ARGS__)
#define shmem_min_reduce(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _min_reduce, __VA_ARGS__)
#define shmem_max_reduce(...) SHMEM_AFTER_TEAM_(RMA_TYPES_, _max_reduce, __VA_ARGS__)

#define shmem_and_reduce(...) SHMEM_AFTER_TEAM_(INTEGER_TYPES_, _and_reduce, __VA_ARGS__)
#define shmem_or_reduce(...) SHMEM_AFTER_TEAM_(INTEGER_TYPES_, _or_reduce, __VA_ARGS__)
#define shmem_xor_reduce(...) SHMEM_AFTER_TEAM_(INTEGER_TYPES_, _xor_reduce, __VA_ARGS__)

#define shmem_sum_reduce(...) SHMEM_AFTER_TEAM_(ARITHMETIC_TYPES_, _sum_reduce, __VA_ARGS__)
#define shmem_prod_reduce(...) SHMEM_AFTER_TEAM_(ARITHMETIC_TYPES_, _prod_reduce, __VA_ARGS__)

// A team, or the four arguments of an active set.
#define shmem_sync(...) SHMEM_FIFTH_(__VA_ARGS__, shmem_sync, , , shmem_team_sync, )(__VA_ARGS__)

// Deprecated
#define shmem_wait(...) SHMEM_BY_FIRST_(WAIT_TYPES_, _wait, __VA_ARGS__)

#define shmem_fetch(...) SHMEM_BY_FIRST_(EXTENDED_TYPES_, _atomic_fetch, __VA_ARGS__)
#define shmem_set(...) SHMEM_BY_FIRST_(EXTENDED_TYPES_, _atomic_set, __VA_ARGS__)
#define shmem_swap(...) SHMEM_BY_FIRST_(EXTENDED_TYPES_, _atomic_swap, __VA_ARGS__)

#define shmem_cswap(...) SHMEM_BY_FIRST_(ATOMIC_TYPES_, _atomic_compare_swap, __VA_ARGS__)
#define shmem_finc(...) SHMEM_BY_FIRST_(ATOMIC_TYPES_, _atomic_fetch_inc, __VA_ARGS__)
#define shmem_inc(...) SHMEM_BY_FIRST_(ATOMIC_TYPES_, _atomic_inc, __VA_ARGS__)
#define shmem_fadd(...) SHMEM_BY_FIRST_(ATOMIC_TYPES_, _atomic_fetch_add, __VA_ARGS__)
#define shmem_add(...) SHMEM_BY_FIRST_(ATOMIC_TYPES_, _atomic_add, __VA_ARGS__)
// clang-format on
