/* Does what its first argument says, with the things that an operating system gives a program. */
#include "run.h"

#include <stdlib.h>
#include <string.h>

static int use_stack(void) {
  volatile char large[6 << 20];
  for (size_t i = 0; i < sizeof large; i += 1024) large[i] = 1;
  int sum = 0;
  for (size_t i = 0; i < sizeof large; i += 1024) sum += large[i];
  return sum;
}

static int run_file(const char *path, const char *options) {
  static char source[4096];
  FILE *file = fopen(path, "rb");
  if (!file) return perror(path), 1;
  source[fread(source, 1, sizeof source - 1, file)] = '\0';
  fclose(file);
  print_answer(source, options);
  return 0;
}

static int copy_input(const char *path) {
  FILE *file = fopen(path, "wb");
  for (int byte; (byte = getchar()) != EOF;) fputc(byte, file), putchar(byte);
  return fclose(file);
}

int main(int count, char **args) {
  const char *job = count > 1 ? args[1] : "";
  if (strcmp(job, "file") == 0) return run_file(args[2], args[3]);
  if (strcmp(job, "tee") == 0) return copy_input(args[2]);
  if (strcmp(job, "echo") == 0)
    for (int i = 2; i < count; i++) printf("[%s]\n", args[i]);
  if (strcmp(job, "getenv") == 0) printf("%s\n", getenv(args[2]) ? getenv(args[2]) : "unset");
  if (strcmp(job, "stack") == 0) printf("%d\n", use_stack());
  if (strcmp(job, "abort") == 0) abort();
  if (strcmp(job, "source") == 0) {
    print_answer(args[2], "");
    fprintf(stderr, "to stderr\n");
    printf("no line end");
    exit(3);
  }
  return 0;
}
