/* Creating and describing programs. */
#include "runtime/core/program/program.h"

#include "runtime/api/reply.h"
#include "runtime/api/request.h"

#include <stdlib.h>
#include <string.h>

static size_t piece_length(const char *const *strings, const size_t *lengths, cl_uint index) {
  if (!lengths || !lengths[index]) return strlen(strings[index]);
  /* Many programs count the final NUL. */
  size_t length = lengths[index];
  while (length && !strings[index][length - 1]) length--;
  return length;
}

static cl_int create_from_source(cl_context context, cl_uint count, const char *const *strings, const size_t *lengths,
                                 Program **result) {
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  if (!count || !strings) return fail(CL_INVALID_VALUE, "the list of strings is empty");
  uint64_t total = 0;
  for (cl_uint i = 0; i < count; i++) {
    if (!strings[i]) return fail(CL_INVALID_VALUE, "strings[%u] is NULL", i);
    total += piece_length(strings, lengths, i);
  }
  Program *program = *result = program_new(owner, FROM_SOURCE, &owner->devices);
  if (program && total < SIZE_MAX) program->text = malloc((size_t)total + 1);
  if (!program || !program->text) return fail_out_of_memory();
  for (cl_uint i = 0; i < count; i++) {
    size_t length = piece_length(strings, lengths, i);
    memcpy(program->text + program->length, strings[i], length);
    program->length += length;
  }
  program->text[program->length] = 0;
  return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                     cl_int *errcode_ret) {
  API_CALL;
  Program *program = NULL;
  cl_int status = create_from_source(context, count, strings, lengths, &program);
  return object_hand_over(program, status, errcode_ret);
}

static cl_int create_from_il(cl_context context, const void *il, size_t length, Program **result) {
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  if (!il || !length) return fail(CL_INVALID_VALUE, "the module is empty");
  Program *program = *result = program_new(owner, FROM_IL, &owner->devices);
  if (program) program->text = duplicate_bytes(il, length);
  if (!program || !program->text) return fail_out_of_memory();
  program->length = length;
  char reason[SENTENCE_SIZE];
  return wcl_check_spirv(program->text, length, reason, sizeof reason) ? CL_SUCCESS
                                                                       : fail(CL_INVALID_VALUE, "%s", reason);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length, cl_int *errcode_ret) {
  API_CALL;
  Program *program = NULL;
  cl_int status = create_from_il(context, il, length, &program);
  return object_hand_over(program, status, errcode_ret);
}

cl_program clCreateProgramWithILKHR(cl_context context, const void *il, size_t length, cl_int *errcode_ret) {
  return clCreateProgramWithIL(context, il, length, errcode_ret);
}

static cl_int add_binary(Program *program, Device *device, const unsigned char *binary, size_t length) {
  if (!binary || !length) return fail(CL_INVALID_VALUE, "a binary is empty");
  WclProgramKind kind;
  const char *problem = wcl_check_binary(binary, length, &kind);
  if (problem) return fail(CL_INVALID_BINARY, "%s", problem);
  DeviceBuild *outcome = &program->builds[device->side];
  if (!outcome->given) outcome->given = compiled_from_binary(program->object.context, device, kind, binary, length);
  return outcome->given ? CL_SUCCESS : fail_out_of_memory();
}

static cl_int create_from_binaries(cl_context context, cl_uint count, const cl_device_id *handles,
                                   const size_t *lengths, const unsigned char *const *binaries, cl_int *statuses,
                                   Program **result) {
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  if (!count || !handles) return fail(CL_INVALID_VALUE, "the list of devices is empty");
  DeviceList devices;
  TRY(find_devices(count, handles, &owner->devices, &devices));
  if (!lengths || !binaries) return fail(CL_INVALID_VALUE, "lengths or binaries is NULL");
  *result = program_new(owner, FROM_BINARY, &devices);
  if (!*result) return fail_out_of_memory();
  cl_int outcome = CL_SUCCESS;
  for (cl_uint i = 0; i < count; i++) {
    cl_int status = add_binary(*result, object_lookup(&device_class, handles[i]), binaries[i], lengths[i]);
    if (statuses) statuses[i] = status;
    if (status != CL_SUCCESS) outcome = status;
  }
  return outcome;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                     const size_t *lengths, const unsigned char **binaries, cl_int *binary_status,
                                     cl_int *errcode_ret) {
  API_CALL;
  Program *program = NULL;
  cl_int status = create_from_binaries(context, num_devices, device_list, lengths, binaries, binary_status, &program);
  return object_hand_over(program, status, errcode_ret);
}

cl_int clRetainProgram(cl_program program) {
  API_CALL;
  return object_retain_for_user(&program_class, program);
}

cl_int clReleaseProgram(cl_program program) {
  API_CALL;
  return object_release_for_user(&program_class, program);
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value) {
  API_CALL;
  Program *found = find_program(program);
  if (!found) return CL_INVALID_PROGRAM;
  if (found->origin != FROM_IL) return fail(CL_INVALID_PROGRAM, "the program was not created from SPIR-V");
  WclSpecializationConstant constant = {spec_id, wcl_spirv_constant_size(found->text, found->length, spec_id), 0};
  if (!constant.size) return fail(CL_INVALID_SPEC_ID, "the module has no specialization constant %u", spec_id);
  if (spec_size != constant.size || spec_size > sizeof constant.bits)
    return fail(CL_INVALID_VALUE, "the constant takes %u bytes, but spec_size is %zu", constant.size, spec_size);
  TRY(check_not_null(spec_value, "spec_value"));
  memcpy(&constant.bits, spec_value, spec_size);
  return program_set_constant(found, constant);
}

/* Gives the size, and copies the bytes unless `to` is NULL. */
static cl_int save_binary(const Program *program, cl_uint index, size_t *size, unsigned char *to) {
  Compiled *compiled = object_retain(program_binary(program, program->devices.items[index]->side));
  cl_int status = compiled ? compiled_save(compiled) : CL_SUCCESS;
  *size = compiled ? compiled->binary_size : 0;
  if (to && *size) memcpy(to, compiled->binary, *size);
  object_release(compiled);
  return status;
}

static cl_int reply_binaries(const Reply *reply, Program *program, bool only_sizes) {
  cl_uint count = program->devices.count;
  TRY(reply_reserve(reply, count * (only_sizes ? sizeof(size_t) : sizeof(unsigned char *))));
  cl_int status = CL_SUCCESS;
  object_retain(program);
  for (cl_uint i = 0; reply->value && i < count && !status; i++) {
    size_t unused = 0;
    unsigned char *to = only_sizes ? NULL : ((unsigned char **)reply->value)[i];
    if (only_sizes || to) status = save_binary(program, i, only_sizes ? (size_t *)reply->value + i : &unused, to);
  }
  object_release(program);
  return status;
}

static cl_int reply_kernel_names(const Reply *reply, const WclProgram *code) {
  uint32_t count = wcl_kernel_count(code);
  if (!count) return reply_text(reply, "");
  size_t size = 0;
  for (uint32_t i = 0; i < count; i++) size += strlen(wcl_kernel(code, i)->name) + 1;
  TRY(reply_reserve(reply, size));
  char *end = reply->value;
  for (uint32_t i = 0; end && i < count; i++) {
    end = stpcpy(end, wcl_kernel(code, i)->name);
    if (i + 1 < count) *end++ = ';';
  }
  return CL_SUCCESS;
}

static cl_int reply_profile(const Reply *reply, const Compiled *executable) {
  if (!executable || !executable->profile) return reply_bytes(reply, NULL, 0);
  uint32_t count = 0;
  cl_profile_line_wasmcl *lines = profile_read(executable->profile, &count);
  cl_int status = lines ? reply_bytes(reply, lines, count * sizeof *lines) : fail_out_of_memory();
  free(lines);
  return status;
}

static cl_int reply_about_executable(const Reply *reply, const Program *program, cl_program_info name) {
  const Compiled *executable = find_any_executable(program);
  if (!executable) return CL_INVALID_PROGRAM_EXECUTABLE;
  if (name == CL_PROGRAM_NUM_KERNELS) return reply_size(reply, wcl_kernel_count(executable->code.program));
  if (name == CL_PROGRAM_KERNEL_NAMES) return reply_kernel_names(reply, executable->code.program);
  if (name == CL_PROGRAM_TYPES_WASMCL) return reply_text(reply, wcl_types(executable->code.program));
  /* No program has constructors or destructors. */
  return reply_uint(reply, CL_FALSE);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret) {
  API_CALL;
  Program *found = find_program(program);
  if (!found) return CL_INVALID_PROGRAM;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_PROGRAM_REFERENCE_COUNT: return reply_uint(reply, found->object.user_references);
  case CL_PROGRAM_CONTEXT: return reply_object(reply, found->object.context);
  case CL_PROGRAM_NUM_DEVICES: return reply_uint(reply, found->devices.count);
  case CL_PROGRAM_DEVICES: return reply_devices(reply, &found->devices);
  case CL_PROGRAM_SOURCE: return reply_text(reply, found->origin == FROM_SOURCE ? found->text : NULL);
  case CL_PROGRAM_IL: return reply_bytes(reply, found->text, found->origin == FROM_IL ? found->length : 0);
  case CL_PROGRAM_BINARY_SIZES: return reply_binaries(reply, found, true);
  case CL_PROGRAM_BINARIES: return reply_binaries(reply, found, false);
  case CL_PROGRAM_PROFILE_WASMCL: return reply_profile(reply, program_executable(found, SIDE_HOST));
  case CL_PROGRAM_NUM_KERNELS:
  case CL_PROGRAM_KERNEL_NAMES:
  case CL_PROGRAM_TYPES_WASMCL:
  case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
  case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return reply_about_executable(reply, found, param_name);
  default: return fail_unknown_query(param_name);
  }
}
