#include "runtime/core/program/program.h"

#include <stdlib.h>

static void destroy_program(Object *object) {
  Program *program = (Program *)object;
  for (DeviceBuild *outcome = program->builds; outcome < program->builds + SIDE_COUNT; outcome++) {
    free(outcome->options);
    free(outcome->log);
    object_release(outcome->given);
    object_release(outcome->result);
  }
  free(program->text);
  free(program->constants);
}

const ObjectClass program_class = {
    .name = "program", .invalid = CL_INVALID_PROGRAM, .destroy = destroy_program, .dies_at_once = true};

Program *program_new(Context *context, ProgramOrigin origin, const DeviceList *devices) {
  Program *program = object_new(&program_class, sizeof *program, context);
  if (!program) return NULL;
  program->origin = origin;
  program->devices = *devices;
  for (Side side = 0; side < SIDE_COUNT; side++) program->builds[side].status = CL_BUILD_NONE;
  return program;
}

cl_int program_set_constant(Program *program, WclSpecializationConstant constant) {
  uint32_t index = 0;
  while (index < program->constant_count && program->constants[index].id != constant.id) index++;
  if (index == program->constant_count) {
    WclSpecializationConstant *grown = realloc(program->constants, (index + 1) * sizeof *grown);
    if (!grown) return fail_out_of_memory();
    program->constants = grown;
    program->constant_count++;
  }
  program->constants[index] = constant;
  return CL_SUCCESS;
}

Compiled *program_binary(const Program *program, Side side) {
  const DeviceBuild *outcome = &program->builds[side];
  return outcome->result ? outcome->result : outcome->given;
}

Compiled *program_executable(const Program *program, Side side) {
  Compiled *result = program->builds[side].result;
  return result && result->kind == WCL_EXECUTABLE ? result : NULL;
}

Compiled *find_any_executable(const Program *program) {
  for (Side side = 0; side < SIDE_COUNT; side++)
    if (program_executable(program, side)) return program_executable(program, side);
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built, or its build failed");
  return NULL;
}
