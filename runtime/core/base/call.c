#include "runtime/core/base/call.h"

#include "runtime/core/platform/context.h"
#include "runtime/host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local Call *current_call;
static _Thread_local char last_sentence[SENTENCE_SIZE];
/* An error inside the error callback must not call it again. */
static _Thread_local bool is_reporting;

void call_begin(Call *call, const char *function) {
  *call = (Call){.function = function, .outer = current_call};
  current_call = call;
  monitor_lock();
}

void call_end(Call *call) {
  if (call->failed) report_error(call->context, call->function, last_sentence);
  object_release(call->context);
  current_call = call->outer;
  monitor_leave();
}

void call_concerns(Context *context) {
  if (!current_call->context) current_call->context = object_retain(context);
}

cl_int fail(cl_int code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(last_sentence, sizeof last_sentence, format, arguments);
  va_end(arguments);
  current_call->failed = true;
  return code;
}

cl_int fail_out_of_memory(void) { return fail(CL_OUT_OF_HOST_MEMORY, "the host is out of memory"); }

cl_int check_may_sleep(void) {
  if (host_may_sleep()) return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "this call would block the main thread, which has to keep running its event "
                                    "loop: make it from another thread, or use a callback");
}

const char *last_error(void) { return last_sentence; }

bool is_switched_on(const char *variable) {
  const char *setting = getenv(variable);
  return setting && *setting && strcmp(setting, "0") != 0;
}

static void report(Context *context, const char *text, bool is_warning) {
  static const char warning[] = "warning";
  bool notifies = context && context->notify && !is_reporting;
  monitor_unlock();
  if (is_switched_on("WASMCL_DEBUG") || (is_warning && !notifies)) (void)fprintf(stderr, "wasmcl: %s\n", text);
  if (notifies) {
    is_reporting = true;
    context->notify(text, is_warning ? warning : NULL, is_warning ? sizeof warning : 0, context->user_data);
    is_reporting = false;
  }
  monitor_lock();
}

void report_error(Context *context, const char *subject, const char *sentence) {
  char text[2 * SENTENCE_SIZE];
  snprintf(text, sizeof text, "%s: %s", subject, sentence);
  report(context, text, false);
}

void report_warning(Context *context, const char *sentence) { report(context, sentence, true); }
