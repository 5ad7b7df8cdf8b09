// OpenSHMEM's profiling interface. A tool may define any shmem_ routine, and call the pshmem_ one.
#pragma once

#include "shmem.h"

#define SHMEM_NAME_(name) p##name
#include "shmem/routines.h"
#undef SHMEM_NAME_
