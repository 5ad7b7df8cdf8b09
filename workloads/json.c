// A serverless function: parses a JSON request into a tree, and prints the tree as its reply.
// As in most C parsers, each value is a node with its own copy of its key and its text. They come
// from an arena that grows a chunk at a time.
//
//   json [KIB]
#include <string.h>

#include "footprint.h"

struct Value {
  struct Value *next, *child;
  char *key, *text;  // The text of a string, or of true, false or null.
  int64_t number;
  char kind;  // The value's first character, or '0' for a number.
};

static const char* cursor;
static char* out;

static void* from_arena(size_t size) {
  enum { CHUNK = 256 * 1024 };
  static char *next, *end;
  size = (size + 7) & ~(size_t)7;
  if (size > (size_t)(end - next)) end = (next = allocated(malloc(CHUNK))) + CHUNK;
  return (next += size) - size;
}

static char* copy_to(const char* end) {
  char* const copy = from_arena(end - cursor + 1);
  char* to = copy;
  while (cursor < end) *to++ = *cursor++;
  *to = '\0';
  return copy;
}

// Escapes stay as they are written.
static char* parse_string(void) {
  const char* end = ++cursor;
  while (*end != '"') end += *end == '\\' ? 2 : 1;
  char* const text = copy_to(end);
  ++cursor;
  return text;
}

// NOLINTBEGIN(misc-no-recursion)
static struct Value* parse(char* key) {
  struct Value* const value = from_arena(sizeof *value);
  *value = (struct Value){.key = key, .kind = *cursor};
  if (*cursor == '"') {
    value->text = parse_string();
  } else if (*cursor == '{' || *cursor == '[') {
    for (struct Value** link = &value->child; *cursor != '}' && *cursor != ']';) {
      ++cursor;
      char* const name = value->kind == '{' ? parse_string() : NULL;
      cursor += name != NULL;
      link = &(*link = parse(name))->next;
    }
    ++cursor;
  } else if (*cursor > '9') {
    value->text = copy_to(cursor + (*cursor == 'f' ? 5 : 4));
  } else {
    value->kind = '0';
    while (*cursor >= '0' && *cursor <= '9') value->number = 10 * value->number + *cursor++ - '0';
  }
  return value;
}

static void put(const char* text) {
  char* to = out;
  while (*text != '\0') *to++ = *text++;
  out = to;
}

static void put_string(const char* text) {
  *out++ = '"';
  put(text);
  *out++ = '"';
}

static void put_number(uint64_t number) {
  if (number >= 10) put_number(number / 10);
  *out++ = (char)('0' + number % 10);
}

static void print(const struct Value* value) {
  if (value->key != NULL) {
    put_string(value->key);
    *out++ = ':';
  }
  if (value->kind == '{' || value->kind == '[') {
    for (const struct Value* child = value->child; child != NULL; child = child->next) {
      *out++ = (char)(child == value->child ? value->kind : ',');
      print(child);
    }
    *out++ = value->kind == '{' ? '}' : ']';
  } else if (value->kind == '0') {
    put_number(value->number);
  } else {
    (value->kind == '"' ? put_string : put)(value->text);
  }
}
// NOLINTEND(misc-no-recursion)

static void write_request(size_t records) {
  uint32_t random = 1;
  for (size_t record = 0; record < records; ++record) {
    put(record == 0 ? "[{\"id\":" : ",{\"id\":");
    put_number(record);
    put(",\"name\":\"sensor \\\"north\\\"\",\"active\":");
    put(next_random(&random) >> 31 != 0 ? "true" : "false");
    for (int reading = 0; reading < 3; ++reading) {
      put(reading == 0 ? ",\"readings\":[" : ",");
      put_number(next_random(&random) >> 22);
    }
    put("]}");
  }
  put("]");
}

int main(int argc, char** argv) {
  enum { MOST_TEXT = 96, BYTES_PER_RECORD = 614 };  // Its request, its tree and its reply.
  const size_t records = footprint_argument(argc, argv) / BYTES_PER_RECORD;
  farside_region_begin("run");
  char* const request = out = allocated(malloc(records * MOST_TEXT));
  write_request(records);
  const size_t length = out - request;
  cursor = request;
  const struct Value* const tree = parse(NULL);
  char* const reply = out = allocated(malloc(records * MOST_TEXT));
  print(tree);
  farside_region_end("run");

  const bool correct = (size_t)(out - reply) == length && memcmp(request, reply, length) == 0;
  free(reply);
  free(request);
  return node_verdict(correct);
}
