/* The commands that call a function of the user's. */
#ifndef WCL_CORE_COMMANDS_HOST_COMMANDS_H
#define WCL_CORE_COMMANDS_HOST_COMMANDS_H

#include "runtime/core/graph/command.h"

typedef void CL_CALLBACK NativeFunction(void *arguments);
typedef void CL_CALLBACK SvmFreeFunction(cl_command_queue queue, cl_uint count, void *pointers[], void *user_data);

/* Each buffer's address goes to its place in a copy of `arguments`. */
cl_int enqueue_native_kernel(const Request *request, NativeFunction *function, const void *arguments, size_t size,
                             cl_uint buffer_count, const cl_mem *buffers, const void *const *places);
/* Without `function` the command frees the allocations itself. */
cl_int enqueue_svm_free(const Request *request, cl_uint count, void *const *pointers, SvmFreeFunction *function,
                        void *user_data);

/* Returns false if the pointer is not the start of one of the context's SVM allocations. */
bool svm_free(Context *context, const void *pointer);

#endif
