// Starting, ending, queries and the symmetric heap.
#include <stdio.h>
#include <stdlib.h>

#include "../exit.h"
#include "../heap.h"
#include "face.h"

static int thread_level = SHMEM_THREAD_SERIALIZED;
static bool started;

static const char* variable(const char* name, const char* old_name) {
  const char* value = getenv(name);
  return value != NULL ? value : getenv(old_name);
}

// The heap's size is the machine's, so the variable can only ask for it to be checked. As OpenSHMEM
// 1.5 says, the number may have a fraction, and whatever follows its multiplier is ignored.
static void check_heap_size(const char* text) {
  static const char suffixes[] = "kmgt";
  char* end;
  const double number = strtod(text, &end);
  const char* suffix = *end == '\0' ? NULL : strchr(suffixes, *end | ('a' - 'A'));
  const int shift = suffix == NULL ? 0 : 10 * (int)(suffix - suffixes + 1);
  if (end == text || !(number >= 0) || (*end != '\0' && suffix == NULL)) {
    farside_misuse("SHMEM_SYMMETRIC_SIZE is '%s', which is not a size such as 64M", text);
  }
  if (number * (double)(1ULL << shift) > (double)farside_machine.heap_size) {
    farside_misuse("SHMEM_SYMMETRIC_SIZE=%s is more than the heap holds; raise xbgas.heap", text);
  }
}

static void read_environment(void) {
  const char* size = variable("SHMEM_SYMMETRIC_SIZE", "SMA_SYMMETRIC_SIZE");
  if (size != NULL) check_heap_size(size);
  if (farside_machine.pe != 0) return;
  if (variable("SHMEM_VERSION", "SMA_VERSION") != NULL) {
    printf("%s, OpenSHMEM %d.%d\n", SHMEM_VENDOR_STRING, SHMEM_MAJOR_VERSION, SHMEM_MINOR_VERSION);
  }
  if (variable("SHMEM_INFO", "SMA_INFO") != NULL) {
    printf(
        "SHMEM_VERSION         print the version\nSHMEM_INFO            print this text\n"
        "SHMEM_SYMMETRIC_SIZE  the least heap needed; xbgas.heap gives %zu bytes\n",
        farside_machine.heap_size);
  }
}

ROUTINE(void, init, void) {
  if (started) return;
  started = true;
  read_environment();
  farside_barrier(&farside_world);
}

ROUTINE(int, init_thread, int requested, int* provided) {
  if (requested < SHMEM_THREAD_SINGLE || requested > SHMEM_THREAD_MULTIPLE) return -1;
  struct Machine* machine = &farside_machine;
  thread_level = requested;
  if (requested == SHMEM_THREAD_MULTIPLE) {
    machine->threaded = true;
    farside_rdma_share();
    store(&machine->any_threaded, true, 0, sizeof(bool));
  }
  if (provided != NULL) *provided = thread_level;
  pshmem_init();
  return 0;
}

ROUTINE(void, finalize, void) {
  if (started) farside_barrier(&farside_world);
  started = false;
}

ROUTINE(void, query_thread, int* provided) { *provided = thread_level; }
ROUTINE(void, global_exit, int status) { farside_global_exit(status); }
ROUTINE(int, my_pe, void) { return farside_machine.pe; }
ROUTINE(int, n_pes, void) { return farside_machine.pes; }
ROUTINE(int, pe_accessible, int pe) { return is_pe(pe); }
ROUTINE(int, addr_accessible, const void* address, int pe) {
  return is_pe(pe) && is_symmetric(address);
}
// A pointer has no room for a namespace.
ROUTINE(void*, ptr, const void* address, int pe) {
  return pe == farside_machine.pe && is_symmetric(address) ? (void*)address : NULL;
}
ROUTINE(void, info_get_version, int* major, int* minor) {
  *major = SHMEM_MAJOR_VERSION;
  *minor = SHMEM_MINOR_VERSION;
}
ROUTINE(void, info_get_name, char* name) { strcpy(name, SHMEM_VENDOR_STRING); }
ROUTINE(void, pcontrol, int level, ...) { (void)level; }

ROUTINE(void*, align, size_t alignment, size_t bytes) {
  if (bytes == 0) return NULL;
  const bool possible = alignment != 0 && (alignment & (alignment - 1)) == 0;
  void* object = possible ? farside_allocate(bytes, alignment) : NULL;
  farside_barrier(&farside_world);
  return object;
}

ROUTINE(void*, malloc, size_t bytes) { return pshmem_align(1, bytes); }

ROUTINE(void*, malloc_with_hints, size_t bytes, long hints) {
  (void)hints;
  return pshmem_malloc(bytes);
}

ROUTINE(void*, calloc, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes == 0) return NULL;
  void* object = farside_allocate(bytes, 1);
  if (object != NULL) memset(object, 0, bytes);
  farside_barrier(&farside_world);
  return object;
}

ROUTINE(void, free, void* object) {
  if (object == NULL) return;
  farside_barrier(&farside_world);
  farside_release(object);
}

ROUTINE(void*, realloc, void* object, size_t bytes) {
  if (object == NULL) return pshmem_malloc(bytes);
  if (bytes == 0) return pshmem_free(object), NULL;
  farside_barrier(&farside_world);
  object = farside_reallocate(object, bytes);
  farside_barrier(&farside_world);
  return object;
}

// A node serves its memory after it exits, so these programs need no implicit shmem_finalize().
DEFINE(void, start_pes, int unused) {
  (void)unused;
  pshmem_init();
}
DEFINE(int, _my_pe, void) { return pshmem_my_pe(); }
DEFINE(int, _num_pes, void) { return pshmem_n_pes(); }
DEFINE(void*, shmalloc, size_t bytes) { return pshmem_malloc(bytes); }
DEFINE(void*, shmemalign, size_t alignment, size_t bytes) { return pshmem_align(alignment, bytes); }
DEFINE(void*, shrealloc, void* object, size_t bytes) { return pshmem_realloc(object, bytes); }
DEFINE(void, shfree, void* object) { pshmem_free(object); }

// Incoming accesses are coherent with the caches, which leaves these nothing to do.
ROUTINE(void, clear_cache_inv, void) {}
ROUTINE(void, set_cache_inv, void) {}
ROUTINE(void, udcflush, void) {}
ROUTINE(void, clear_cache_line_inv, void* line) { (void)line; }
ROUTINE(void, set_cache_line_inv, void* line) { (void)line; }
ROUTINE(void, udcflush_line, void* line) { (void)line; }
