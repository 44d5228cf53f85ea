/* The OpenCL functions that take a callback, for web/api. Callbacks come on any thread; each is passed on to the main
 * thread, which tells JavaScript the token that it gave. */
#include "runtime/host.h"

#include <CL/cl_ext.h>
#include <CL/cl_wasmcl.h>
#include <stdlib.h>
#include <string.h>

/* In glue.js. */
void bridge_js_done(int token);
void bridge_js_text(bool is_error, const char *text, size_t length);

typedef struct Notice {
  HostTask task;
  int token;
} Notice;

typedef struct Text {
  HostTask task;
  bool is_error;
  size_t length;
  char characters[];
} Text;

static void deliver_notice(HostTask *task) {
  int token = ((Notice *)task)->token;
  free(task);
  bridge_js_done(token);
}

static void deliver_text(HostTask *task) {
  Text *text = (Text *)task;
  bridge_js_text(text->is_error, text->characters, text->length);
  free(text);
}

/* Made before the call, so that the callback cannot run out of memory. */
static Notice *new_notice(int token) {
  Notice *notice = malloc(sizeof *notice);
  if (notice) *notice = (Notice){.task.run = deliver_notice, .token = token};
  return notice;
}

/* A call that was refused will not call back. */
static cl_int unless_refused(Notice *notice, cl_int code) {
  if (code != CL_SUCCESS) free(notice);
  return code;
}

static void post_text(bool is_error, const char *characters, size_t length) {
  Text *text = malloc(sizeof *text + length);
  if (!text) return;
  *text = (Text){.task.run = deliver_text, .is_error = is_error, .length = length};
  memcpy(text->characters, characters, length);
  host_run_on_main(&text->task);
}

static void CL_CALLBACK on_discovery(void *notice) { host_run_on_main(notice); }

static void CL_CALLBACK on_program(cl_program program, void *notice) {
  (void)program;
  host_run_on_main(notice);
}

static void CL_CALLBACK on_event(cl_event event, cl_int status, void *notice) {
  (void)event, (void)status;
  host_run_on_main(notice);
}

static void CL_CALLBACK on_error(const char *message, const void *details, size_t size, void *user) {
  (void)details, (void)size, (void)user;
  post_text(true, message, strlen(message));
}

static void CL_CALLBACK on_printf(const char *characters, size_t length, size_t complete, void *user) {
  (void)complete, (void)user;
  post_text(false, characters, length);
}

cl_int bridge_discover(cl_uint types, int token) {
  Notice *notice = new_notice(token);
  return notice ? unless_refused(notice, clDiscoverDevicesWASMCL(types, on_discovery, notice)) : CL_OUT_OF_HOST_MEMORY;
}

cl_context bridge_create_context(cl_uint count, const cl_device_id *devices, cl_int *code) {
  const cl_context_properties properties[] = {CL_PRINTF_CALLBACK_ARM, (cl_context_properties)on_printf, 0};
  return clCreateContext(properties, count, devices, on_error, NULL, code);
}

cl_int bridge_build(cl_program program, const char *options, int token) {
  Notice *notice = new_notice(token);
  if (!notice) return CL_OUT_OF_HOST_MEMORY;
  return unless_refused(notice, clBuildProgram(program, 0, NULL, options, on_program, notice));
}

cl_int bridge_compile(cl_program program, const char *options, cl_uint count, const cl_program *headers,
                      const char **names, int token) {
  Notice *notice = new_notice(token);
  if (!notice) return CL_OUT_OF_HOST_MEMORY;
  return unless_refused(notice, clCompileProgram(program, 0, NULL, options, count, headers, names, on_program, notice));
}

cl_program bridge_link(cl_context context, cl_program object, int token, cl_int *code) {
  Notice *notice = new_notice(token);
  *code = CL_OUT_OF_HOST_MEMORY;
  if (!notice) return NULL;
  cl_program program = clLinkProgram(context, 0, NULL, "", 1, &object, on_program, notice, code);
  unless_refused(notice, *code);
  return program;
}

cl_int bridge_watch(cl_event event, int token) {
  Notice *notice = new_notice(token);
  if (!notice) return CL_OUT_OF_HOST_MEMORY;
  return unless_refused(notice, clSetEventCallback(event, CL_COMPLETE, on_event, notice));
}
