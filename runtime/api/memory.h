/* The rules that buffers and images share. */
#ifndef WCL_API_MEMORY_H
#define WCL_API_MEMORY_H

#include "runtime/core/memory/memory.h"

enum {
  DEVICE_ACCESS_FLAGS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
  HOST_POINTER_FLAGS = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
  HOST_ACCESS_FLAGS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS
};

cl_int check_memory_flags(cl_mem_flags flags);
cl_int check_host_ptr(cl_mem_flags flags, const void *host_ptr);
/* For an object made from another: checks its flags against the parent's, and adds those that it inherits. */
cl_int inherit_flags(const Memory *parent, cl_mem_flags *flags);
/* The list has been checked. */
void keep_properties(Memory *memory, const cl_mem_properties *properties, size_t size);

#endif
