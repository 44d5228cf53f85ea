/* The OpenCL functions that take a callback or a struct, for web/api. Callbacks come on any thread; each is passed on
 * to the main thread, which tells JavaScript the token that it gave. */
#define CL_ENABLE_BETA_EXTENSIONS
#include "runtime/host.h"

#include <CL/cl_ext.h>
#include <CL/cl_wasmcl.h>
#include <stdlib.h>
#include <string.h>

typedef enum TextKind { TEXT_PRINTED, TEXT_ERROR, TEXT_WARNING } TextKind;

/* In glue.js. */
void bridge_js_done(int token);
void bridge_js_text(TextKind kind, const char *text, size_t length);

typedef struct Notice {
  HostTask task;
  int token;
} Notice;

typedef struct Text {
  HostTask task;
  TextKind kind;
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
  bridge_js_text(text->kind, text->characters, text->length);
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

static void post_text(TextKind kind, const char *characters, size_t length) {
  Text *text = malloc(sizeof *text + length);
  if (!text) return;
  *text = (Text){.task.run = deliver_text, .kind = kind, .length = length};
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
  (void)size, (void)user;
  post_text(details ? TEXT_WARNING : TEXT_ERROR, message, strlen(message));
}

static void CL_CALLBACK on_printf(const char *characters, size_t length, size_t complete, void *user) {
  (void)complete, (void)user;
  post_text(TEXT_PRINTED, characters, length);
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

cl_command_buffer_khr bridge_create_command_buffer(cl_command_queue queue, cl_int *code) {
  const cl_command_buffer_properties_khr properties[] = {
      CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR | CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
  return clCreateCommandBufferKHR(1, &queue, properties, code);
}

/* In the form of the other clEnqueue functions. */
cl_int bridge_replay(cl_command_queue queue, cl_command_buffer_khr buffer, cl_uint count, const cl_event *wait_list,
                     cl_event *event) {
  return clEnqueueCommandBufferKHR(1, &queue, buffer, count, wait_list, event);
}

static cl_int update(cl_command_buffer_khr buffer, const cl_mutable_dispatch_config_khr *config) {
  const cl_command_buffer_update_type_khr type = CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR;
  return clUpdateMutableCommandsKHR(buffer, 1, &type, (const void *[]){config});
}

cl_int bridge_update_argument(cl_command_buffer_khr buffer, cl_mutable_command_khr command, cl_uint index, size_t size,
                              const void *value) {
  const cl_mutable_dispatch_arg_khr argument = {index, size, value};
  return update(buffer, &(cl_mutable_dispatch_config_khr){.command = command, .num_args = 1, .arg_list = &argument});
}

cl_int bridge_update_range(cl_command_buffer_khr buffer, cl_mutable_command_khr command, const size_t *offset,
                           const size_t *global, const size_t *local) {
  const cl_mutable_dispatch_config_khr config = {
      .command = command, .global_work_offset = offset, .global_work_size = global, .local_work_size = local};
  return update(buffer, &config);
}
