/* Programs. */
#ifndef WCL_CORE_PROGRAM_PROGRAM_H
#define WCL_CORE_PROGRAM_PROGRAM_H

#include "runtime/core/platform/context.h"
#include "runtime/core/program/compiled.h"

typedef enum ProgramOrigin { FROM_SOURCE, FROM_IL, FROM_BINARY, FROM_LINK } ProgramOrigin;

/* A program's state on one device. */
typedef struct DeviceBuild {
  cl_build_status status;
  char *options, *log;
  /* The binary that the user brought, from which clBuildProgram starts. */
  Compiled *given;
  /* From the latest step, if that succeeded. */
  Compiled *result;
} DeviceBuild;

typedef struct Program {
  Object object;
  ProgramOrigin origin;
  DeviceList devices;
  /* The source, with a NUL after it, or the SPIR-V. */
  char *text;
  size_t length;
  WclSpecializationConstant *constants;
  uint32_t constant_count;
  DeviceBuild builds[SIDE_COUNT];
  uint32_t kernel_count;
} Program;

extern const ObjectClass program_class;

static inline Program *find_program(cl_program handle) { return object_find(&program_class, handle); }

/* NULL when memory runs out. */
Program *program_new(Context *context, ProgramOrigin origin, const DeviceList *devices);
cl_int program_set_constant(Program *program, WclSpecializationConstant constant);

/* What the program's binary for the side is made of, or NULL. */
Compiled *program_binary(const Program *program, Side side);
/* NULL unless it has been built for the side. */
Compiled *program_executable(const Program *program, Side side);
/* One of its executables. Fails with CL_INVALID_PROGRAM_EXECUTABLE, and gives NULL, if it has none. */
Compiled *find_any_executable(const Program *program);

#endif
