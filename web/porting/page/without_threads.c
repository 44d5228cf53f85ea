/* A program in a page that has no threads. It runs in a worker, and its blocking calls do the pending work themselves.
 * Only WebGPU needs the event loop, to which JSPI lets the program go while it waits. No JavaScript may be on the stack
 * then, so this file calls main and the exit handlers. */
#include <emscripten/emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/host.h"

// NOLINTBEGIN(bugprone-reserved-identifier)

/* In without-threads.js. */
void wcl_page_suspend(double milliseconds);
void wcl_page_resume(void);
int wcl_page_argument(int index, char *text, int capacity);

/* Clang gives main one of these names. */
int __main_argc_argv(int count, char **arguments);
void __funcs_on_exit(void);

static char **arguments;
static int argument_count;

__attribute__((weak)) int __main_void(void) { return __main_argc_argv(argument_count, arguments); }

/* The linker sends these three here, with --wrap. */
_Noreturn void __wrap_exit(int status) {
  __funcs_on_exit();
  (void)fflush(NULL);
  emscripten_force_exit(status);
}

void __wrap_emscripten_thread_sleep(double milliseconds) { wcl_host_work_for(milliseconds); }

int __wrap_sched_yield(void) {
  wcl_host_work_for(0);
  return 0;
}

EMSCRIPTEN_KEEPALIVE void wcl_page_run_main(int count) {
  static const HostEventLoop event_loop = {wcl_page_suspend, wcl_page_resume};
  wcl_host_allow_waiting(&event_loop);
  arguments = (char **)calloc((size_t)count + 1, sizeof *arguments);
  if (!arguments) abort();
  for (; argument_count < count; argument_count++) {
    int size = wcl_page_argument(argument_count, NULL, 0) + 1;
    arguments[argument_count] = malloc((size_t)size);
    if (!arguments[argument_count]) abort();
    wcl_page_argument(argument_count, arguments[argument_count], size);
  }
  __wrap_exit(__main_void());
}

// NOLINTEND(bugprone-reserved-identifier)
