/* Building, compiling and linking programs. */
#include "runtime/core/program/build.h"

#include "runtime/api/reply.h"
#include "runtime/host.h"

/* The request's devices are those of the list, or else all that are allowed. */
static cl_int check_request(BuildRequest *request, cl_uint count, const cl_device_id *handles,
                            const DeviceList *allowed) {
  if (!handles != !count) return fail(CL_INVALID_VALUE, "device_list and num_devices disagree");
  if (!request->notify && request->user_data) return fail(CL_INVALID_VALUE, "user_data is set, but pfn_notify is NULL");
  request->devices = *allowed;
  return handles ? find_devices(count, handles, allowed, &request->devices) : CL_SUCCESS;
}

static cl_int check_not_building(const Program *program, const DeviceList *devices) {
  for (cl_uint i = 0; i < devices->count; i++)
    if (program->builds[devices->items[i]->side].status == CL_BUILD_IN_PROGRESS)
      return fail(CL_INVALID_OPERATION, "an earlier build of the program has not ended");
  return CL_SUCCESS;
}

static cl_int open_build(BuildRequest *request, cl_program program, cl_uint count, const cl_device_id *handles) {
  request->program = find_program(program);
  if (!request->program) return CL_INVALID_PROGRAM;
  TRY(check_request(request, count, handles, &request->program->devices));
  TRY(check_not_building(request->program, &request->devices));
  if (!request->program->kernel_count) return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "the program has kernels; release them before building it again");
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                      BuildNotify *pfn_notify, void *user_data) {
  API_CALL;
  BuildRequest request = {.kind = BUILD_WHOLE, .options = options, .notify = pfn_notify, .user_data = user_data};
  TRY(open_build(&request, program, num_devices, device_list));
  if (request.program->origin == FROM_LINK)
    return fail(CL_INVALID_OPERATION, "a program that clLinkProgram made cannot be built");
  return build_program(&request);
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                        cl_uint num_input_headers, const cl_program *input_headers, const char **header_include_names,
                        BuildNotify *pfn_notify, void *user_data) {
  API_CALL;
  BuildRequest request = {.kind = BUILD_COMPILE,
                          .options = options,
                          .input_count = num_input_headers,
                          .inputs = input_headers,
                          .header_names = header_include_names,
                          .notify = pfn_notify,
                          .user_data = user_data};
  TRY(open_build(&request, program, num_devices, device_list));
  if (!input_headers != !num_input_headers || !header_include_names != !num_input_headers)
    return fail(CL_INVALID_VALUE, "input_headers, header_include_names and their count disagree");
  if (!request.program->text) return fail(CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
  for (cl_uint i = 0; i < num_input_headers; i++) {
    const Program *header = find_program(input_headers[i]);
    if (!header) return CL_INVALID_PROGRAM;
    if (header->origin != FROM_SOURCE) return fail(CL_INVALID_OPERATION, "header %u has no source", i);
    if (!header_include_names[i]) return fail(CL_INVALID_VALUE, "the name of header %u is NULL", i);
  }
  return build_program(&request);
}

static cl_uint count_linkable(const BuildRequest *request, Side side) {
  cl_uint count = 0;
  for (cl_uint i = 0; i < request->input_count; i++) {
    const Compiled *part = program_binary(object_lookup(&program_class, request->inputs[i]), side);
    count += part && part->kind != WCL_EXECUTABLE;
  }
  return count;
}

/* Leaves in the request only the devices that have all the parts. The others have to have none. */
static cl_int check_parts(BuildRequest *request, const Context *context) {
  if (!request->input_count || !request->inputs) return fail(CL_INVALID_VALUE, "the list of programs is empty");
  for (cl_uint i = 0; i < request->input_count; i++) {
    const Program *part = find_program(request->inputs[i]);
    if (!part) return CL_INVALID_PROGRAM;
    if (part->object.context != context) return fail(CL_INVALID_PROGRAM, "program %u is of a different context", i);
    TRY(check_not_building(part, &request->devices));
  }
  DeviceList ready = {0};
  bool is_mixed = false;
  for (cl_uint i = 0; i < request->devices.count; i++) {
    cl_uint count = count_linkable(request, request->devices.items[i]->side);
    if (count) ready.items[ready.count++] = request->devices.items[i];
    is_mixed |= count && count < request->input_count;
  }
  request->devices = ready;
  if (ready.count && !is_mixed) return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "not every program is a compiled object or a library for the device");
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list, const char *options,
                         cl_uint num_input_programs, const cl_program *input_programs, BuildNotify *pfn_notify,
                         void *user_data, cl_int *errcode_ret) {
  API_CALL;
  BuildRequest request = {.kind = BUILD_LINK,
                          .options = options,
                          .input_count = num_input_programs,
                          .inputs = input_programs,
                          .notify = pfn_notify,
                          .user_data = user_data};
  Context *owner = find_context(context);
  cl_int status = owner ? check_request(&request, num_devices, device_list, &owner->devices) : CL_INVALID_CONTEXT;
  DeviceList all = request.devices;
  if (!status) status = check_parts(&request, owner);
  if (status) return no_object(status, errcode_ret);

  request.program = program_new(owner, FROM_LINK, &all);
  cl_program handle =
      object_hand_over(request.program, request.program ? CL_SUCCESS : fail_out_of_memory(), errcode_ret);
  if (!handle) return NULL;
  status = build_program(&request);
  if (errcode_ret) *errcode_ret = status;
  /* After a failed link the program holds the log. */
  if (status == CL_SUCCESS || status == CL_LINK_PROGRAM_FAILURE) return handle;
  object_release_for_user(&program_class, handle);
  return NULL;
}

static cl_program_binary_type binary_type(const Compiled *compiled) {
  if (!compiled) return CL_PROGRAM_BINARY_TYPE_NONE;
  if (compiled->kind == WCL_OBJECT) return CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
  return compiled->kind == WCL_LIBRARY ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
  if (param_name == CL_PROGRAM_BUILD_STATUS) wcl_host_work_for(0);
  API_CALL;
  const Program *found = find_program(program);
  if (!found) return CL_INVALID_PROGRAM;
  DeviceList devices;
  TRY(find_devices(1, &device, &found->devices, &devices));
  Side side = devices.items[0]->side;
  const DeviceBuild *outcome = &found->builds[side];
  const Compiled *executable = program_executable(found, side);
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_PROGRAM_BUILD_STATUS: return reply_uint(reply, outcome->status);
  case CL_PROGRAM_BUILD_OPTIONS: return reply_text(reply, outcome->options);
  case CL_PROGRAM_BUILD_LOG: return reply_text(reply, outcome->log);
  case CL_PROGRAM_BINARY_TYPE: return reply_uint(reply, binary_type(program_binary(found, side)));
  case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
    return reply_size(reply, executable ? storage_range(&executable->segments[WCL_SEGMENT_GLOBAL]).end : 0);
  default: return fail_unknown_query(param_name);
  }
}
