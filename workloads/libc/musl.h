// Include this before a private header or source file of musl's, from Zig's package. It gives them
// what musl's own build would.
#pragma once

#include "libc.h"

#define hidden __attribute__((visibility("hidden")))
