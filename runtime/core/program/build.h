/* Compiling, linking and building. The compiler runs without the lock, on what the build holds for itself. */
#ifndef WCL_CORE_PROGRAM_BUILD_H
#define WCL_CORE_PROGRAM_BUILD_H

#include "runtime/core/program/program.h"

typedef enum BuildKind { BUILD_COMPILE, BUILD_LINK, BUILD_WHOLE } BuildKind;

typedef void CL_CALLBACK BuildNotify(cl_program program, void *user_data);

/* Everything in it has been checked. */
typedef struct BuildRequest {
  BuildKind kind;
  /* Published, as the callback is given its handle. */
  Program *program;
  DeviceList devices;
  const char *options;
  /* The headers of a compile, with their names, or the parts of a link. */
  cl_uint input_count;
  const cl_program *inputs;
  const char *const *header_names;
  BuildNotify *notify;
  void *user_data;
} BuildRequest;

/* Returns the build's outcome, except on the main thread when there is a callback: then it only starts the build. */
cl_int build_program(const BuildRequest *request);

#endif
