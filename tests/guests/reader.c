// Prints what it learns of the host: VERB WORD... A word may hide its path after a `=`.
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_file(const char* path, const char* mode) {
  FILE* file = fopen(path, mode);
  if (file == NULL) {
    puts("absent");
    return;
  }
  for (int byte; (byte = getc(file)) != EOF;) putchar(byte);
  fclose(file);
}

static void print_mapped(const char* path) {
  FILE* file = fopen(path, "r");
  fputs(mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fileno(file), 0), stdout);
  fclose(file);
}

static void print_names(const char* path) {
  DIR* folder = opendir(path);
  for (const struct dirent* entry; (entry = readdir(folder)) != NULL;) puts(entry->d_name);
  closedir(folder);
}

static void act(const char* verb, const char* word) {
  const char* path = strncmp(word, "--in=", 5) == 0 ? word + 5 : word;
  char name[256];
  struct stat status = {};
  if (strcmp(verb, "echo") == 0) printf("<%s>\n", word);
  if (strcmp(verb, "getenv") == 0) puts(getenv(word));
  if (strcmp(verb, "read") == 0) print_file(path, "r");
  if (strcmp(verb, "map") == 0) print_mapped(path);
  if (strcmp(verb, "list") == 0) print_names(path);
  if (strcmp(verb, "size") == 0 && stat(path, &status) == 0) printf("%ld\n", status.st_size);
  if (strcmp(verb, "append") == 0) {
    FILE* file = fopen(path, "a");
    fputs("+", file);
    fclose(file);
    print_file(path, "r");
  }
  for (long left = strcmp(verb, "probe") == 0 ? strtol(word, NULL, 10) : 0; left > 0; --left) {
    snprintf(name, sizeof name, "%ld", left);
    if (access(name, F_OK) == 0) puts(name);
  }
}

int main(int argc, char** argv) {
  for (int word = 2; word < argc; ++word) act(argv[1], argv[word]);
  return 0;
}
