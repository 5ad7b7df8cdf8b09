// OpenSHMEM requires this header for extensions. Farside's own are in farside.h.
#pragma once

#include "shmem.h"
