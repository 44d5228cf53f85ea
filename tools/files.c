#include "tools/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

char *read_whole_file(void *user, const char *path, size_t *length) {
  (void)user;
  struct stat status;
  FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
  if (!file) return NULL;
  char *bytes = malloc((size_t)status.st_size + 1);
  if (bytes) *length = fread(bytes, 1, (size_t)status.st_size, file);
  (void)fclose(file);
  return bytes;
}
