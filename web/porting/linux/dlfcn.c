/* dlopen and its kin, for programs that load OpenCL at run time. It is the one library that there is to load. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "web/porting/linux/exports.h"

static char library;
static _Thread_local char message[256];
static _Thread_local bool has_failed;

static void *fail(const char *name, const char *problem) {
  (void)snprintf(message, sizeof message, "%s: %s", name, problem);
  has_failed = true;
  return NULL;
}

/* NULL stands for the program itself, which has the library linked in. */
void *dlopen(const char *path, int flags) {
  (void)flags;
  if (!path) return &library;
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  if (strstr(name, "libOpenCL.so") == name) return &library;
  return fail(path, "cannot open shared object file: only libOpenCL.so can be loaded");
}

void *dlsym(void *restrict handle, const char *restrict name) {
  if (handle != &library && handle != RTLD_DEFAULT && handle != RTLD_NEXT) return fail(name, "invalid handle");
  void *address = wcl_find_export(name);
  return address ? address : fail(name, "undefined symbol");
}

int dlclose(void *handle) {
  if (handle != &library) fail("dlclose", "invalid handle");
  return handle != &library;
}

char *dlerror(void) {
  bool is_new = has_failed;
  has_failed = false;
  return is_new ? message : NULL;
}
