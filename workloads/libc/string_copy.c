// Copying strings: each routine finds the length and then copies that much memory.
#include "libc.h"
//
#include <stdlib.h>
#include <string.h>

// Copies `length` bytes and ends them with a 0. Returns where that is.
INLINE char* put(char* to, const char* from, size_t length) {
  to[length] = 0;
  return (char*)memcpy(to, from, length) + length;
}

PUBLIC char* stpcpy(char* to, const char* from) { return put(to, from, strlen(from)); }
PUBLIC_ALIAS(__stpcpy, stpcpy);

PUBLIC char* strcpy(char* to, const char* from) {
  put(to, from, strlen(from));
  return to;
}

PUBLIC char* strcat(char* to, const char* from) {
  put(to + strlen(to), from, strlen(from));
  return to;
}

PUBLIC char* strncat(char* to, const char* from, size_t most) {
  put(to + strlen(to), from, strnlen(from, most));
  return to;
}

INLINE char* put_padded(char* to, const char* from, size_t bytes) {
  const size_t length = strnlen(from, bytes);
  memcpy(to, from, length);
  return memset(to + length, 0, bytes - length);
}

PUBLIC char* stpncpy(char* to, const char* from, size_t bytes) {
  return put_padded(to, from, bytes);
}
PUBLIC_ALIAS(__stpncpy, stpncpy);

PUBLIC char* strncpy(char* to, const char* from, size_t bytes) {
  put_padded(to, from, bytes);
  return to;
}

PUBLIC size_t strlcpy(char* to, const char* from, size_t room) {
  const size_t length = strlen(from);
  if (room > 0) put(to, from, length < room ? length : room - 1);
  return length;
}

INLINE char* duplicate(const char* text, size_t length) {
  char* const copy = malloc(length + 1);
  if (copy != NULL) put(copy, text, length);
  return copy;
}

PUBLIC char* strdup(const char* text) { return duplicate(text, strlen(text)); }
PUBLIC char* strndup(const char* text, size_t most) { return duplicate(text, strnlen(text, most)); }

PUBLIC void* memccpy(void* to, const void* from, int last, size_t most) {
  const char* const found = memchr(from, last, most);
  const size_t bytes = found != NULL ? (size_t)(found + 1 - (const char*)from) : most;
  memcpy(to, from, bytes);
  return found != NULL ? (char*)to + bytes : NULL;
}
