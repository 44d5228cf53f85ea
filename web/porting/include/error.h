/* glibc's error reporting. */
#ifndef WCL_ERROR_H
#define WCL_ERROR_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

void _emscripten_get_progname(char *name, int size);

__attribute__((weak)) unsigned error_message_count;

static __inline__ void wcl_report_error(int status, int code, const char *file, unsigned line, const char *format,
                                        va_list values) {
  char program[4096];
  _emscripten_get_progname(program, sizeof program);
  fflush(stdout);
  fprintf(stderr, file ? "%s:%s:%u: " : "%s: ", program, file, line);
  vfprintf(stderr, format, values);
  if (code) fprintf(stderr, ": %s", strerror(code));
  fputc('\n', stderr);
  error_message_count++;
  if (status) exit(status);
}

static __inline__ void error(int status, int code, const char *format, ...) {
  va_list values;
  va_start(values, format);
  wcl_report_error(status, code, NULL, 0, format, values);
  va_end(values);
}

static __inline__ void error_at_line(int status, int code, const char *file, unsigned line, const char *format, ...) {
  va_list values;
  va_start(values, format);
  wcl_report_error(status, code, file, line, format, values);
  va_end(values);
}

#ifdef __cplusplus
}
#endif

#endif
