// For a guest that holds many cases, of which its first argument names one.
#pragma once

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) \
  ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))
#define FAILS(call, error) CHECK((long)(call) == -1 && errno == (error))
#define CASE(name) \
  if (strcmp(argv[1], #name) == 0) return name(argv + 2), 0
