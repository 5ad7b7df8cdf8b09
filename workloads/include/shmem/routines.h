// Every routine of OpenSHMEM. shmem.h and pshmem.h each include it, with their own SHMEM_NAME_.
// Parameters have no names, so that no macro of the program can clash with one.

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define SHMEM_PLAIN_(result, name, ...) result SHMEM_NAME_(shmem_##name)(__VA_ARGS__);
// The routine, and its form that takes a context first.
#define SHMEM_BOTH_(result, name, ...) \
  result SHMEM_NAME_(shmem_##name)(__VA_ARGS__); \
  result SHMEM_NAME_(shmem_ctx_##name)(shmem_ctx_t, __VA_ARGS__);

// Setting up
SHMEM_PLAIN_(void, init, void)
SHMEM_PLAIN_(int, init_thread, int, int*)
SHMEM_PLAIN_(void, query_thread, int*)
SHMEM_PLAIN_(void, finalize, void)
SHMEM_PLAIN_(__attribute__((__noreturn__)) void, global_exit, int)
SHMEM_PLAIN_(int, my_pe, void)
SHMEM_PLAIN_(int, n_pes, void)
SHMEM_PLAIN_(int, pe_accessible, int)
SHMEM_PLAIN_(int, addr_accessible, const void*, int)
SHMEM_PLAIN_(void*, ptr, const void*, int)
SHMEM_PLAIN_(void, info_get_version, int*, int*)
SHMEM_PLAIN_(void, info_get_name, char*)
SHMEM_PLAIN_(void, pcontrol, int, ...)

// The symmetric heap
SHMEM_PLAIN_(void*, malloc, size_t)
SHMEM_PLAIN_(void*, malloc_with_hints, size_t, long)
SHMEM_PLAIN_(void*, calloc, size_t, size_t)
SHMEM_PLAIN_(void*, align, size_t, size_t)
SHMEM_PLAIN_(void*, realloc, void*, size_t)
SHMEM_PLAIN_(void, free, void*)

// Teams and contexts. shmem_team_ptr() is from OpenSHMEM 1.6.
SHMEM_PLAIN_(int, team_my_pe, shmem_team_t)
SHMEM_PLAIN_(int, team_n_pes, shmem_team_t)
SHMEM_PLAIN_(int, team_get_config, shmem_team_t, long, shmem_team_config_t*)
SHMEM_PLAIN_(int, team_translate_pe, shmem_team_t, int, shmem_team_t)
SHMEM_PLAIN_(int, team_split_strided, shmem_team_t, int, int, int, const shmem_team_config_t*, long,
             shmem_team_t*)
SHMEM_PLAIN_(int, team_split_2d, shmem_team_t, int, const shmem_team_config_t*, long, shmem_team_t*,
             const shmem_team_config_t*, long, shmem_team_t*)
SHMEM_PLAIN_(void, team_destroy, shmem_team_t)
SHMEM_PLAIN_(void*, team_ptr, shmem_team_t, const void*, int)
SHMEM_PLAIN_(int, team_create_ctx, shmem_team_t, long, shmem_ctx_t*)
SHMEM_PLAIN_(int, ctx_create, long, shmem_ctx_t*)
SHMEM_PLAIN_(void, ctx_destroy, shmem_ctx_t)
SHMEM_PLAIN_(int, ctx_get_team, shmem_ctx_t, shmem_team_t*)

// Puts and gets
#define SHMEM_CONTIGUOUS_(put, get, T) \
  SHMEM_BOTH_(void, put, T*, const T*, size_t, int) \
  SHMEM_BOTH_(void, get, T*, const T*, size_t, int) \
  SHMEM_BOTH_(void, put##_nbi, T*, const T*, size_t, int) \
  SHMEM_BOTH_(void, get##_nbi, T*, const T*, size_t, int) \
  SHMEM_BOTH_(void, put##_signal, T*, const T*, size_t, uint64_t*, uint64_t, int, int) \
  SHMEM_BOTH_(void, put##_signal_nbi, T*, const T*, size_t, uint64_t*, uint64_t, int, int)
#define SHMEM_TYPED_(name, T, x) \
  SHMEM_CONTIGUOUS_(name##_put, name##_get, T) \
  SHMEM_BOTH_(void, name##_p, T*, T, int) \
  SHMEM_BOTH_(T, name##_g, const T*, int) \
  SHMEM_BOTH_(void, name##_iput, T*, const T*, ptrdiff_t, ptrdiff_t, size_t, int) \
  SHMEM_BOTH_(void, name##_iget, T*, const T*, ptrdiff_t, ptrdiff_t, size_t, int)
#define SHMEM_SIZED_(bits, bytes) \
  SHMEM_CONTIGUOUS_(put##bits, get##bits, void) \
  SHMEM_BOTH_(void, iput##bits, void*, const void*, ptrdiff_t, ptrdiff_t, size_t, int) \
  SHMEM_BOTH_(void, iget##bits, void*, const void*, ptrdiff_t, ptrdiff_t, size_t, int)
SHMEM_RMA_TYPES_(SHMEM_TYPED_, )
SHMEM_SIZES_(SHMEM_SIZED_)
SHMEM_CONTIGUOUS_(putmem, getmem, void)

// Atomics
#define SHMEM_EXTENDED_(name, T, x) \
  SHMEM_BOTH_(T, name##_atomic_fetch, const T*, int) \
  SHMEM_BOTH_(void, name##_atomic_fetch_nbi, T*, const T*, int) \
  SHMEM_BOTH_(void, name##_atomic_set, T*, T, int) \
  SHMEM_BOTH_(T, name##_atomic_swap, T*, T, int) \
  SHMEM_BOTH_(void, name##_atomic_swap_nbi, T*, T*, T, int)
#define SHMEM_OPERATOR_(name, T, op) \
  SHMEM_BOTH_(void, name##_atomic##op, T*, T, int) \
  SHMEM_BOTH_(T, name##_atomic_fetch##op, T*, T, int) \
  SHMEM_BOTH_(void, name##_atomic_fetch##op##_nbi, T*, T*, T, int)
#define SHMEM_STANDARD_(name, T, x) \
  SHMEM_BOTH_(void, name##_atomic_inc, T*, int) \
  SHMEM_BOTH_(T, name##_atomic_fetch_inc, T*, int) \
  SHMEM_BOTH_(void, name##_atomic_fetch_inc_nbi, T*, T*, int) \
  SHMEM_BOTH_(T, name##_atomic_compare_swap, T*, T, T, int) \
  SHMEM_BOTH_(void, name##_atomic_compare_swap_nbi, T*, T*, T, T, int)
SHMEM_EXTENDED_TYPES_(SHMEM_EXTENDED_, )
SHMEM_ATOMIC_TYPES_(SHMEM_STANDARD_, )
SHMEM_ATOMIC_TYPES_(SHMEM_OPERATOR_, _add)
SHMEM_BITWISE_TYPES_(SHMEM_OPERATOR_, _and)
SHMEM_BITWISE_TYPES_(SHMEM_OPERATOR_, _or)
SHMEM_BITWISE_TYPES_(SHMEM_OPERATOR_, _xor)

// Ordering, waiting and locks
#define SHMEM_WAIT_FOR_MANY_(verb, suffix, T, Value, all) \
  SHMEM_PLAIN_(all, verb##_all##suffix, T*, size_t, const int*, int, Value) \
  SHMEM_PLAIN_(size_t, verb##_any##suffix, T*, size_t, const int*, int, Value) \
  SHMEM_PLAIN_(size_t, verb##_some##suffix, T*, size_t, size_t*, const int*, int, Value)
#define SHMEM_WAITS_(name, T, x) \
  SHMEM_PLAIN_(void, name##_wait, volatile T*, T) \
  SHMEM_PLAIN_(void, name##_wait_until, volatile T*, int, T) \
  SHMEM_PLAIN_(int, name##_test, volatile T*, int, T) \
  SHMEM_WAIT_FOR_MANY_(name##_wait_until, , T, T, void) \
  SHMEM_WAIT_FOR_MANY_(name##_wait_until, _vector, T, const T*, void) \
  SHMEM_WAIT_FOR_MANY_(name##_test, , T, T, int) \
  SHMEM_WAIT_FOR_MANY_(name##_test, _vector, T, const T*, int)
SHMEM_WAIT_TYPES_(SHMEM_WAITS_, )
SHMEM_PLAIN_(uint64_t, signal_fetch, const uint64_t*)
SHMEM_PLAIN_(uint64_t, signal_wait_until, uint64_t*, int, uint64_t)
SHMEM_PLAIN_(void, fence, void)
SHMEM_PLAIN_(void, quiet, void)
SHMEM_PLAIN_(void, ctx_fence, shmem_ctx_t)
SHMEM_PLAIN_(void, ctx_quiet, shmem_ctx_t)
SHMEM_PLAIN_(void, set_lock, volatile long*)
SHMEM_PLAIN_(int, test_lock, volatile long*)
SHMEM_PLAIN_(void, clear_lock, volatile long*)

// Collectives
#define SHMEM_MOVES_(prefix, suffix, T) \
  SHMEM_PLAIN_(int, prefix##broadcast##suffix, shmem_team_t, T*, const T*, size_t, int) \
  SHMEM_PLAIN_(int, prefix##collect##suffix, shmem_team_t, T*, const T*, size_t) \
  SHMEM_PLAIN_(int, prefix##fcollect##suffix, shmem_team_t, T*, const T*, size_t) \
  SHMEM_PLAIN_(int, prefix##alltoall##suffix, shmem_team_t, T*, const T*, size_t) \
  SHMEM_PLAIN_(int, prefix##alltoalls##suffix, shmem_team_t, T*, const T*, ptrdiff_t, ptrdiff_t, size_t)
#define SHMEM_TYPED_MOVES_(name, T, x) SHMEM_MOVES_(name##_, , T)
#define SHMEM_REDUCTION_(name, T, op) \
  SHMEM_PLAIN_(int, name##op##_reduce, shmem_team_t, T*, const T*, size_t) \
  SHMEM_PLAIN_(void, name##op##_to_all, T*, const T*, int, int, int, int, T*, long*)
SHMEM_PLAIN_(void, barrier_all, void)
SHMEM_PLAIN_(void, sync_all, void)
SHMEM_PLAIN_(int, team_sync, shmem_team_t)
SHMEM_RMA_TYPES_(SHMEM_TYPED_MOVES_, )
SHMEM_MOVES_(, mem, void)
SHMEM_INTEGER_TYPES_(SHMEM_REDUCTION_, _and)
SHMEM_INTEGER_TYPES_(SHMEM_REDUCTION_, _or)
SHMEM_INTEGER_TYPES_(SHMEM_REDUCTION_, _xor)
SHMEM_RMA_TYPES_(SHMEM_REDUCTION_, _min)
SHMEM_RMA_TYPES_(SHMEM_REDUCTION_, _max)
SHMEM_ARITHMETIC_TYPES_(SHMEM_REDUCTION_, _sum)
SHMEM_ARITHMETIC_TYPES_(SHMEM_REDUCTION_, _prod)

// Deprecated
#define SHMEM_ACTIVE_SET_(bits) \
  SHMEM_PLAIN_(void, broadcast##bits, void*, const void*, size_t, int, int, int, int, long*) \
  SHMEM_PLAIN_(void, collect##bits, void*, const void*, size_t, int, int, int, long*) \
  SHMEM_PLAIN_(void, fcollect##bits, void*, const void*, size_t, int, int, int, long*) \
  SHMEM_PLAIN_(void, alltoall##bits, void*, const void*, size_t, int, int, int, long*) \
  SHMEM_PLAIN_(void, alltoalls##bits, void*, const void*, ptrdiff_t, ptrdiff_t, size_t, int, int, int, long*)
#define SHMEM_OLD_EXTENDED_(name, T, x) \
  SHMEM_PLAIN_(T, name##_fetch, const T*, int) \
  SHMEM_PLAIN_(void, name##_set, T*, T, int) \
  SHMEM_PLAIN_(T, name##_swap, T*, T, int)
#define SHMEM_OLD_STANDARD_(name, T, x) \
  SHMEM_PLAIN_(T, name##_cswap, T*, T, T, int) \
  SHMEM_PLAIN_(T, name##_finc, T*, int) \
  SHMEM_PLAIN_(void, name##_inc, T*, int) \
  SHMEM_PLAIN_(T, name##_fadd, T*, T, int) \
  SHMEM_PLAIN_(void, name##_add, T*, T, int)
SHMEM_ACTIVE_SET_(32)
SHMEM_ACTIVE_SET_(64)
SHMEM_EXTENDED_TYPES_(SHMEM_OLD_EXTENDED_, )
SHMEM_ATOMIC_TYPES_(SHMEM_OLD_STANDARD_, )
SHMEM_PLAIN_(void, barrier, int, int, int, long*)
SHMEM_PLAIN_(void, sync, int, int, int, long*)
SHMEM_PLAIN_(long, swap, long*, long, int)
SHMEM_PLAIN_(void, wait, volatile long*, long)
SHMEM_PLAIN_(void, wait_until, volatile long*, int, long)
SHMEM_PLAIN_(void, clear_cache_inv, void)
SHMEM_PLAIN_(void, set_cache_inv, void)
SHMEM_PLAIN_(void, udcflush, void)
SHMEM_PLAIN_(void, clear_cache_line_inv, void*)
SHMEM_PLAIN_(void, set_cache_line_inv, void*)
SHMEM_PLAIN_(void, udcflush_line, void*)
void SHMEM_NAME_(start_pes)(int);
int SHMEM_NAME_(_my_pe)(void);
int SHMEM_NAME_(_num_pes)(void);
void* SHMEM_NAME_(shmalloc)(size_t);
void* SHMEM_NAME_(shmemalign)(size_t, size_t);
void* SHMEM_NAME_(shrealloc)(void*, size_t);
void SHMEM_NAME_(shfree)(void*);
// clang-format on

#ifdef __cplusplus
}
#endif
