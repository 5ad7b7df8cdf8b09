// The symmetric heap. Nodes that make the same calls get the same addresses; no call communicates.
#pragma once

#include "machine.h"

// Each returns null for 0 bytes, or if there is no room. `alignment` is a power of two.
void* farside_allocate(size_t bytes, size_t alignment);
// For a collective's own use: it takes no namespaces, and so no system call.
void* farside_allocate_scratch(size_t bytes);
// Keeps the contents, and leaves the object as it was on failure.
void* farside_reallocate(void* object, size_t bytes);
// This node's operations on the object must be complete.
void farside_release(void* object);
