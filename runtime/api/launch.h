/* Checking launches and their arguments, for those that are recorded too. */
#ifndef WCL_API_LAUNCH_H
#define WCL_API_LAUNCH_H

#include "runtime/core/graph/command.h"
#include "runtime/core/program/kernel.h"

/* `problem` is a clause about that argument. */
cl_int fail_argument(cl_int code, const Kernel *kernel, cl_uint index, const char *problem);

/* Each does what the entry point of that name does, once it has looked for the kernel, which may be NULL. */
cl_int set_kernel_arg(Kernel *kernel, cl_uint index, size_t size, const void *value);
cl_int set_kernel_arg_pointer(Kernel *kernel, cl_uint index, const void *pointer);
cl_int set_kernel_exec_info(Kernel *kernel, cl_kernel_exec_info name, size_t size, const void *value);
cl_int request_launch(const Request *request, const Kernel *kernel, cl_uint dimensions, const size_t *offset,
                      const size_t *global, const size_t *local);

#endif
