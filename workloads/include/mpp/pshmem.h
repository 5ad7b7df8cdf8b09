// The deprecated place of pshmem.h.
#pragma once

#include "../pshmem.h"
