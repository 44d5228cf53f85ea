/* One call of an entry point: it holds the monitor, and explains its failure. */
#ifndef WCL_CORE_BASE_CALL_H
#define WCL_CORE_BASE_CALL_H

#include "runtime/core/base/monitor.h"
#include "runtime/core/base/opencl.h"

enum { SENTENCE_SIZE = 320 };

typedef struct Context Context;

typedef struct Call {
  const char *function;
  /* Whose callback hears of a failure: that of the first object that the call has looked up. */
  Context *context;
  bool failed;
  struct Call *outer;
} Call;

/* The first statement of an entry point. The call ends wherever the function returns. */
#define API_CALL                                     \
  __attribute__((cleanup(call_end))) Call this_call; \
  call_begin(&this_call, __func__)

#define TRY(expression)                    \
  do {                                     \
    cl_int tried = (expression);           \
    if (tried != CL_SUCCESS) return tried; \
  } while (0)

void call_begin(Call *call, const char *function);
void call_end(Call *call);
void call_concerns(Context *context);

/* Records the sentence as the thread's last error, and returns `code`. */
cl_int fail(cl_int code, const char *format, ...) __attribute__((format(printf, 2, 3)));
cl_int fail_out_of_memory(void);
/* Fails on the main thread. */
cl_int check_may_sleep(void);
const char *last_error(void);

/* Whether the environment variable is set, and neither empty nor 0. */
bool is_switched_on(const char *variable);
/* Tells the context's callback, if there is one, and stderr under WASMCL_DEBUG. Releases the lock meanwhile. */
void report_error(Context *context, const char *subject, const char *sentence);
/* For what no error code tells of: without a callback it goes to stderr. The callback's private_info is "warning". */
void report_warning(Context *context, const char *sentence);

#endif
