#ifndef WCL_TOOLS_FILES_H
#define WCL_TOOLS_FILES_H

#include <stddef.h>

/* A WclInput.read_file over the file system. */
char *read_whole_file(void *user, const char *path, size_t *length);

#endif
