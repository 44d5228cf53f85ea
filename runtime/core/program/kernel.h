/* Kernels, and the arguments that have been set on them. */
#ifndef WCL_CORE_PROGRAM_KERNEL_H
#define WCL_CORE_PROGRAM_KERNEL_H

#include "runtime/core/program/program.h"

/* What a pointer or image argument is set to. Other arguments are only bytes in the block. */
typedef struct Argument {
  bool is_set;
  /* Unless 0, the address that it was given as; and whether that lay in a range of the context's map then. */
  uintptr_t address;
  bool was_in_map;
  /* A kernel keeps no memory object alive, so it holds a handle. NULL for an address, a null or a local pointer. */
  cl_mem memory;
  /* Of local memory. */
  size_t size;
} Argument;

/* The ways in which the user may say that a kernel follows pointers that are not its arguments. */
typedef enum Indirection {
  INDIRECT_SVM_LIST = 1,
  INDIRECT_SYSTEM = 2,
  INDIRECT_BUFFER_LIST = 4,
  INDIRECT_USM_LIST = 8,
  INDIRECT_USM_HOST = 16,
  INDIRECT_USM_DEVICE = 32,
  INDIRECT_USM_SHARED = 64
} Indirection;

typedef struct Kernel {
  Object object;
  Program *program;
  /* That of one of the devices; they all agree in their arguments. */
  const WclKernel *signature;
  /* In each side's executable, or -1. */
  int32_t indices[SIDE_COUNT];
  /* The buffers that it reaches by their device addresses alone. */
  cl_mem *indirect;
  uint32_t indirect_count;
  /* A set of Indirection. */
  uint32_t indirections;
  uint8_t *block;
  Argument arguments[];
} Kernel;

extern const ObjectClass kernel_class;

static inline Kernel *find_kernel(cl_kernel handle) { return object_find(&kernel_class, handle); }

/* Fails unless there is a kernel, as find_kernel gave it, with such an argument. */
cl_int check_argument_index(const Kernel *kernel, cl_uint index);
/* The arg_size that clSetKernelArg takes; 0 for a local pointer, which takes any. */
size_t argument_size(const WclArgument *argument);

/* Whether the program's executables all have the kernel, with the same arguments. */
bool kernel_is_portable(const Program *program, const char *name, uint32_t likely_index);
/* The caller releases `*kernel` even on failure. */
cl_int kernel_new(Program *program, const char *name, uint32_t likely_index, Kernel **kernel);
cl_int kernel_clone(const Kernel *source, Kernel **kernel);

/* The range of the context's map that an argument points into, or NULL. */
static inline const AddressRange *argument_range(const Kernel *kernel, const Argument *argument) {
  return argument->address ? address_map_find_pointer(&kernel->object.context->addresses, argument->address) : NULL;
}

/* NULL if it has not been built for the device. */
const WclKernel *kernel_on(const Kernel *kernel, const Device *device);
/* Bytes of local memory, with the arguments that have been set. */
uint64_t kernel_local_memory(const Kernel *kernel, const WclKernel *code);

#endif
