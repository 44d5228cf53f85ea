/* Kernels, and the arguments that have been set on them. */
#ifndef WCL_CORE_PROGRAM_KERNEL_H
#define WCL_CORE_PROGRAM_KERNEL_H

#include "runtime/core/program/program.h"

/* What a pointer or image argument is set to. Other arguments are only bytes in the block. */
typedef struct Argument {
  bool is_set;
  /* It was given as an address on the host, and not a null one. */
  bool is_address;
  /* A kernel keeps no memory object alive, so it holds a handle. NULL for a null, SVM or local pointer. */
  cl_mem memory;
  /* Into `memory`, or else the address. */
  size_t offset;
  /* Of local memory. */
  size_t size;
} Argument;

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
  /* The user has said that it follows pointers that are not its arguments. */
  bool reaches_anywhere;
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

/* NULL if it has not been built for the device. */
const WclKernel *kernel_on(const Kernel *kernel, const Device *device);
/* Bytes of local memory, with the arguments that have been set. */
uint64_t kernel_local_memory(const Kernel *kernel, const WclKernel *code);

#endif
