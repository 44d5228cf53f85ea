#include "runtime/core/program/kernel.h"

#include <stdlib.h>
#include <string.h>

static void destroy_kernel(Object *object) {
  Kernel *kernel = (Kernel *)object;
  kernel->program->kernel_count--;
  object_release(kernel->program);
  free((void *)kernel->indirect);
}

const ObjectClass kernel_class = {
    .name = "kernel", .invalid = CL_INVALID_KERNEL, .destroy = destroy_kernel, .dies_at_once = true};

static size_t state_size(const WclKernel *signature) {
  return signature->argument_count * sizeof(Argument) + signature->block_size;
}

static cl_int allocate(Program *program, const WclKernel *signature, const int32_t *indices, Kernel **result) {
  Kernel *kernel = *result = object_new(&kernel_class, sizeof *kernel + state_size(signature), program->object.context);
  if (!kernel) return fail_out_of_memory();
  kernel->program = object_retain(program);
  program->kernel_count++;
  kernel->signature = signature;
  memcpy(kernel->indices, indices, sizeof kernel->indices);
  kernel->block = (uint8_t *)(kernel->arguments + signature->argument_count);
  return CL_SUCCESS;
}

static bool have_same_arguments(const WclKernel *a, const WclKernel *b) {
  if (a->argument_count != b->argument_count || a->block_size != b->block_size) return false;
  for (uint32_t i = 0; i < a->argument_count; i++) {
    const WclArgument *x = &a->arguments[i], *y = &b->arguments[i];
    if (x->kind != y->kind || x->size != y->size || x->offset != y->offset || x->space != y->space) return false;
  }
  return true;
}

/* Gives the first definition, if there is one, and returns whether the executables agree. */
static bool find_definitions(const Program *program, const char *name, uint32_t likely_index,
                             int32_t indices[SIDE_COUNT], const WclKernel **signature) {
  bool agree = true;
  *signature = NULL;
  for (Side side = 0; side < SIDE_COUNT; side++) {
    const Compiled *executable = program_executable(program, side);
    indices[side] = executable ? compiled_find_kernel(executable, name, likely_index) : -1;
    if (!executable) continue;
    const WclKernel *found = indices[side] < 0 ? NULL : wcl_kernel(executable->code.program, indices[side]);
    if (!*signature) *signature = found;
    agree &= found && have_same_arguments(*signature, found);
  }
  return agree;
}

bool kernel_is_portable(const Program *program, const char *name, uint32_t likely_index) {
  const WclKernel *signature = NULL;
  int32_t indices[SIDE_COUNT];
  return find_definitions(program, name, likely_index, indices, &signature);
}

cl_int kernel_new(Program *program, const char *name, uint32_t likely_index, Kernel **kernel) {
  const WclKernel *signature = NULL;
  int32_t indices[SIDE_COUNT];
  bool agree = find_definitions(program, name, likely_index, indices, &signature);
  if (!signature) return fail(CL_INVALID_KERNEL_NAME, "the program has no kernel named '%s'", name);
  if (!agree)
    return fail(CL_INVALID_KERNEL_DEFINITION, "the kernel '%s' is not declared the same way for both devices", name);
  return allocate(program, signature, indices, kernel);
}

cl_int kernel_clone(const Kernel *source, Kernel **kernel) {
  TRY(allocate(source->program, source->signature, source->indices, kernel));
  memcpy((*kernel)->arguments, source->arguments, state_size(source->signature));
  (*kernel)->indirections = source->indirections;
  if (!source->indirect_count) return CL_SUCCESS;
  (*kernel)->indirect = (cl_mem *)duplicate_bytes((void *)source->indirect, source->indirect_count * sizeof(cl_mem));
  if (!(*kernel)->indirect) return fail_out_of_memory();
  (*kernel)->indirect_count = source->indirect_count;
  return CL_SUCCESS;
}

const WclKernel *kernel_on(const Kernel *kernel, const Device *device) {
  int32_t index = kernel->indices[device->side];
  if (index < 0 || !devices_include(&kernel->program->devices, device)) return NULL;
  return wcl_kernel(program_executable(kernel->program, device->side)->code.program, (uint32_t)index);
}

uint64_t kernel_local_memory(const Kernel *kernel, const WclKernel *code) {
  uint64_t total = code->local_size;
  for (uint32_t i = 0; i < code->argument_count; i++) {
    const WclArgument *argument = &code->arguments[i];
    if (argument->kind != WCL_ARGUMENT_LOCAL || !kernel->arguments[i].is_set) continue;
    uint64_t align = argument->align ? argument->align : 1;
    uint64_t size = kernel->arguments[i].size;
    total = (total + align - 1) / align * align + (size < UINT32_MAX ? size : UINT32_MAX);
  }
  return total;
}

cl_int check_argument_index(const Kernel *kernel, cl_uint index) {
  if (!kernel) return CL_INVALID_KERNEL;
  const WclKernel *signature = kernel->signature;
  if (index < signature->argument_count) return CL_SUCCESS;
  return fail(CL_INVALID_ARG_INDEX, "the index is %u, but the kernel '%s' has %u arguments", index, signature->name,
              signature->argument_count);
}

size_t argument_size(const WclArgument *argument) {
  if (argument->kind == WCL_ARGUMENT_VALUE || argument->kind == WCL_ARGUMENT_AGGREGATE) return argument->size;
  return argument->kind == WCL_ARGUMENT_LOCAL ? 0 : sizeof(cl_mem);
}
