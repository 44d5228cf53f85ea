#include "runtime/core/program/build.h"

#include "runtime/host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A thread with less stack than this leaves the compiler to a background thread. */
enum { COMPILER_STACK_BYTES = 3 << 19 };

/* The work for one device. */
typedef struct Target {
  Device *device;
  /* What is linked; retained. */
  Compiled **parts;
  uint32_t part_count;
  WclResult result;
} Target;

typedef struct Build {
  Object object;
  HostTask task;
  DeferredCall ending;
  BuildKind kind;
  Program *program;
  WclInput input;
  /* The programs that hold the headers' text; retained. */
  Program **header_owners;
  Target targets[SIDE_COUNT];
  uint32_t target_count;
  BuildNotify *notify;
  void *user_data;
  bool has_ended;
  cl_int status;
  char sentence[SENTENCE_SIZE];
} Build;

static void destroy_build(Object *object) {
  Build *build = (Build *)object;
  for (Target *target = build->targets; target < build->targets + build->target_count; target++) {
    for (uint32_t i = 0; i < target->part_count; i++) object_release(target->parts[i]);
    free((void *)target->parts);
  }
  for (uint32_t i = 0; i < build->input.header_count; i++) {
    object_release(build->header_owners[i]);
    free((void *)build->input.headers[i].name);
  }
  free((void *)build->header_owners);
  free((void *)build->input.headers);
  free((void *)build->input.options);
  free((void *)build->input.constants);
  object_release(build->program);
}

static const ObjectClass build_class = {.destroy = destroy_build, .dies_at_once = true};

static char *read_file(void *user, const char *path, size_t *length) {
  (void)user;
  struct stat info;
  if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size >= INT32_MAX) return NULL;
  FILE *file = fopen(path, "rb");
  if (!file) return NULL;
  char *bytes = malloc((size_t)info.st_size + 1);
  if (bytes) *length = fread(bytes, 1, (size_t)info.st_size, file);
  (void)fclose(file);
  return bytes;
}

static bool take_headers(Build *build, const BuildRequest *request) {
  WclHeader *headers = calloc(request->input_count, sizeof *headers);
  build->input.headers = headers;
  build->header_owners = (Program **)calloc(request->input_count, sizeof(Program *));
  if (!headers || !build->header_owners) return false;
  for (cl_uint i = 0; i < request->input_count; i++) {
    Program *owner = build->header_owners[i] = object_retain(object_lookup(&program_class, request->inputs[i]));
    headers[i] = (WclHeader){duplicate_text(request->header_names[i]), owner->text, owner->length};
    build->input.header_count++;
    if (!headers[i].name) return false;
  }
  return true;
}

static bool take_parts(Target *target, const BuildRequest *request) {
  Side side = target->device->side;
  cl_uint count = request->kind == BUILD_LINK ? request->input_count : 1;
  target->parts = (Compiled **)calloc(count, sizeof(Compiled *));
  if (!target->parts) return false;
  target->part_count = count;
  if (request->kind == BUILD_LINK)
    for (cl_uint i = 0; i < count; i++)
      target->parts[i] = object_retain(program_binary(object_lookup(&program_class, request->inputs[i]), side));
  else
    target->parts[0] = object_retain(request->program->builds[side].given);
  return true;
}

static bool take_request(Build *build, const BuildRequest *request) {
  Program *program = request->program;
  build->kind = request->kind;
  build->program = object_retain(program);
  build->notify = request->notify;
  build->user_data = request->user_data;
  build->input =
      (WclInput){.bytes = program->text,
                 .length = program->length,
                 .is_spirv = program->origin == FROM_IL,
                 .options = duplicate_text(request->options),
                 .read_file = read_file,
                 .constants = duplicate_bytes(program->constants, program->constant_count * sizeof *program->constants),
                 .constant_count = program->constant_count};
  if (!build->input.options || !build->input.constants) return false;
  if (request->kind == BUILD_COMPILE && request->input_count && !take_headers(build, request)) return false;
  for (cl_uint i = 0; i < request->devices.count; i++) {
    Target *target = &build->targets[build->target_count++];
    target->device = request->devices.items[i];
    if (!program->text && !take_parts(target, request)) return false;
  }
  return true;
}

/* Loads the parts that are still binaries, and links them all. An executable that is built alone is only loaded. */
static WclResult link_parts(const Build *build, const Target *target) {
  const WclTarget *machine = &target->device->info.target;
  const WclProgram **programs = (const WclProgram **)calloc(target->part_count, sizeof(WclProgram *));
  WclResult result = {.status = programs ? WCL_OK : WCL_OUT_OF_MEMORY};
  uint32_t count = 0;
  for (; result.status == WCL_OK && count < target->part_count; count++) {
    const Compiled *part = target->parts[count];
    programs[count] = part->code.program;
    if (programs[count]) continue;
    free(result.log);
    result = wcl_load_binary(machine, part->binary, part->binary_size);
    programs[count] = result.program;
  }
  if (result.status == WCL_OK && target->parts[0]->kind == WCL_EXECUTABLE) {
    count = 0;
  } else if (result.status == WCL_OK) {
    free(result.log);
    /* The options of clBuildProgram are not the linker's. */
    result = wcl_link(machine, programs, count, build->kind == BUILD_LINK ? build->input.options : "");
  }
  for (uint32_t i = 0; i < count; i++)
    if (programs[i] && !target->parts[i]->code.program) wcl_free_program((WclProgram *)programs[i]);
  free((void *)programs);
  return result;
}

static void run_compiler(Build *build) {
  for (Target *target = build->targets; target < build->targets + build->target_count; target++) {
    const WclTarget *machine = &target->device->info.target;
    if (target->parts)
      target->result = link_parts(build, target);
    else
      target->result = (build->kind == BUILD_COMPILE ? wcl_compile : wcl_build)(machine, &build->input);
  }
}

static cl_int error_code(BuildKind kind, WclStatus status) {
  static const cl_int failures[] = {CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE, CL_BUILD_PROGRAM_FAILURE};
  static const cl_int bad_options[] = {CL_INVALID_COMPILER_OPTIONS, CL_INVALID_LINKER_OPTIONS,
                                       CL_INVALID_BUILD_OPTIONS};
  if (status == WCL_OUT_OF_MEMORY) return CL_OUT_OF_HOST_MEMORY;
  if (status == WCL_INVALID_BINARY && kind == BUILD_WHOLE) return CL_INVALID_BINARY;
  return status == WCL_INVALID_OPTIONS ? bad_options[kind] : failures[kind];
}

/* The sentence is the log's first error, or else its first line. */
static void note_failure(Build *build, WclStatus status, const char *log) {
  if (build->status != CL_SUCCESS) return;
  build->status = error_code(build->kind, status);
  if (status == WCL_OUT_OF_MEMORY) log = "the host is out of memory";
  if (!log) log = "the compiler gave no reason";
  const char *line = strstr(log, "error:");
  if (!line) line = log;
  while (line > log && line[-1] != '\n') line--;
  (void)snprintf(build->sentence, sizeof build->sentence, "%.*s", (int)strcspn(line, "\n"), line);
}

static void record_outcome(Build *build, const Target *target) {
  DeviceBuild *outcome = &build->program->builds[target->device->side];
  WclStatus status = target->result.status;
  if (status == WCL_OK) {
    outcome->result = compiled_from_program(build->object.context, target->device, target->result.program);
    if (!outcome->result)
      status = WCL_OUT_OF_MEMORY;
    else if (build->program->origin == FROM_SOURCE)
      profile_keep_source(outcome->result->profile, build->program->text);
  }
  outcome->log = target->result.log;
  if (!outcome->log && status == WCL_OUT_OF_MEMORY) outcome->log = duplicate_text("error: the host is out of memory\n");
  outcome->status = status == WCL_OK ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  if (status != WCL_OK) note_failure(build, status, outcome->log);
}

static void end_build(Build *build) {
  for (uint32_t i = 0; i < build->target_count; i++) record_outcome(build, &build->targets[i]);
  build->has_ended = true;
}

static void call_back(const Build *build) {
  if (!build->notify) return;
  monitor_unlock();
  build->notify(build->program->object.handle, build->user_data);
  monitor_lock();
}

static void end_unattended_build(DeferredCall *deferred) {
  Build *build = CONTAINER_OF(deferred, Build, ending);
  end_build(build);
  if (build->status != CL_SUCCESS) report_error(build->object.context, "the build failed", build->sentence);
  call_back(build);
  object_release(build);
}

static void run_unattended(HostTask *task) {
  Build *build = CONTAINER_OF(task, Build, task);
  run_compiler(build);
  monitor_lock();
  monitor_defer(&build->ending, end_unattended_build);
  monitor_leave();
}

static void run_for_waiter(HostTask *task) {
  Build *build = CONTAINER_OF(task, Build, task);
  run_compiler(build);
  monitor_lock();
  end_build(build);
  monitor_wake();
  monitor_leave();
}

static void run_and_wait(Build *build, bool has_stack) {
  build->task.run = run_for_waiter;
  monitor_unlock();
  if (has_stack)
    run_for_waiter(&build->task);
  else
    host_run_in_background(&build->task);
  monitor_lock();
  while (!build->has_ended) monitor_sleep(NULL);
}

static bool reset_outcomes(const Build *build, const char *given_options) {
  char *options[SIDE_COUNT] = {duplicate_text(given_options), duplicate_text(given_options)};
  bool has_room = options[0] && options[1];
  for (uint32_t i = 0; has_room && i < build->target_count; i++) {
    DeviceBuild *outcome = &build->program->builds[build->targets[i].device->side];
    free(outcome->options);
    free(outcome->log);
    object_release(outcome->result);
    *outcome = (DeviceBuild){.status = CL_BUILD_IN_PROGRESS, .options = options[i], .given = outcome->given};
    options[i] = NULL;
  }
  free(options[0]);
  free(options[1]);
  return has_room;
}

cl_int build_program(const BuildRequest *request) {
  /* Programs often use the result as soon as the call returns, callback or not, and other drivers let them. */
  bool is_unattended = request->notify && !host_may_sleep();
  bool has_stack = host_stack_left() >= COMPILER_STACK_BYTES;
  if (!is_unattended && !has_stack) TRY(check_may_sleep());
  Build *build = object_new(&build_class, sizeof *build, request->program->object.context);
  if (!build || !take_request(build, request) || !reset_outcomes(build, request->options)) {
    object_release(build);
    return fail_out_of_memory();
  }
  if (is_unattended) {
    build->task.run = run_unattended;
    monitor_unlock();
    host_run_in_background(&build->task);
    monitor_lock();
    return CL_SUCCESS;
  }
  run_and_wait(build, has_stack);
  call_back(build);
  cl_int status = build->status == CL_SUCCESS ? CL_SUCCESS : fail(build->status, "%s", build->sentence);
  object_release(build);
  return status;
}
