/* The files of a program in a page. One that is not in memory is fetched from the server, so that relative paths lead
 * where they would beside the program. The linker sends libc's system calls here, with --wrap. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier)

/* In served-files.js. Paths are those of URLs, decoded. The first gives the length of the file, or -1; the second
 * hands over the bytes that the first has fetched on this thread. */
int32_t wcl_page_fetch(const char *path);
void wcl_page_take_fetched(void *bytes);
/* Leaves `path` empty where the page has given the program files of its own. */
void wcl_page_program_path(char *path, int32_t capacity);

int __real___syscall_openat(int folder, intptr_t path, int flags, ...);
int __real___syscall_stat64(intptr_t path, intptr_t status);
int __real___syscall_lstat64(intptr_t path, intptr_t status);
int __real___syscall_faccessat(int folder, intptr_t path, int mode, int flags);

static char program_folder[PATH_MAX];

static void make_parents(char *path) {
  for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, 0777);
    *slash = '/';
  }
}

/* Before the program's own constructors. */
__attribute__((constructor(101))) static void enter_program_folder(void) {
  wcl_page_program_path(program_folder, sizeof program_folder);
  if (!*program_folder) return;
  make_parents(program_folder);
  symlink(program_folder, "/proc/self/exe");
  strrchr(program_folder, '/')[1] = '\0';
  chdir(program_folder);
}

/* Without ".", ".." and repeated slashes. Returns false when it is too long. */
static bool make_absolute(const char *path, char absolute[PATH_MAX]) {
  if (*path == '/' || !getcwd(absolute, PATH_MAX) || !absolute[1]) *absolute = '\0';
  for (size_t length = 0; *path; path += length + (path[length] == '/')) {
    length = strcspn(path, "/");
    if (length == 2 && !strncmp(path, "..", 2) && *absolute) *strrchr(absolute, '/') = '\0';
    if (!strncmp(path, "..", length)) continue;
    size_t end = strlen(absolute);
    if (end + length + 2 > PATH_MAX) return false;
    (void)snprintf(absolute + end, PATH_MAX - end, "/%.*s", (int)length, path);
  }
  return *absolute;
}

static bool save(char *path, int32_t size) {
  void *bytes = malloc((size_t)size + 1);
  wcl_page_take_fetched(bytes);
  make_parents(path);
  int file = bytes ? open(path, O_WRONLY | O_CREAT | O_EXCL, 0666) : -1;
  bool is_saved = file < 0 ? bytes && errno == EEXIST : write(file, bytes, (size_t)size) == size;
  if (file >= 0) close(file);
  free(bytes);
  return is_saved;
}

/* Whether a call that gave `result` has found its file missing, and the file is now there under the name `absolute`. A
 * path such as /etc/hosts means the machine's file, not the server's. */
static bool has_fetched(int result, intptr_t name, char absolute[PATH_MAX]) {
  const char *path = (const char *)name;
  if (result != -ENOENT || !*program_folder || (*path == '/' && strstr(path, program_folder) != path)) return false;
  int32_t size = make_absolute(path, absolute) ? wcl_page_fetch(absolute) : -1;
  return size >= 0 && save(absolute, size);
}

int __wrap___syscall_openat(int folder, intptr_t path, int flags, ...) {
  char absolute[PATH_MAX];
  va_list rest;
  va_start(rest, flags);
  int permissions = flags & O_CREAT ? va_arg(rest, int) : 0;
  va_end(rest);
  int result = __real___syscall_openat(folder, path, flags, permissions);
  if (folder != AT_FDCWD || flags & O_CREAT || !has_fetched(result, path, absolute)) return result;
  return __real___syscall_openat(folder, (intptr_t)absolute, flags, permissions);
}

int __wrap___syscall_stat64(intptr_t path, intptr_t status) {
  char absolute[PATH_MAX];
  int result = __real___syscall_stat64(path, status);
  return has_fetched(result, path, absolute) ? __real___syscall_stat64((intptr_t)absolute, status) : result;
}

int __wrap___syscall_lstat64(intptr_t path, intptr_t status) {
  char absolute[PATH_MAX];
  int result = __real___syscall_lstat64(path, status);
  return has_fetched(result, path, absolute) ? __real___syscall_lstat64((intptr_t)absolute, status) : result;
}

int __wrap___syscall_faccessat(int folder, intptr_t path, int mode, int flags) {
  char absolute[PATH_MAX];
  int result = __real___syscall_faccessat(folder, path, mode, flags);
  if (folder != AT_FDCWD || !has_fetched(result, path, absolute)) return result;
  return __real___syscall_faccessat(folder, (intptr_t)absolute, mode, flags);
}

// NOLINTEND(bugprone-reserved-identifier)
