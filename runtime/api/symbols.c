/* The addresses of a program's variables and functions, on the CPU device. */
#include "runtime/core/program/program.h"

/* Both live in the segment of the program's variables, which is known by its address from the first such query on. */
static cl_int find_symbol(cl_device_id handle, cl_program program, const char *name, bool is_function, size_t *size,
                          uintptr_t *address) {
  const Program *found = find_program(program);
  if (!found) return CL_INVALID_PROGRAM;
  DeviceList list;
  TRY(find_devices(1, &handle, &found->devices, &list));
  Device *device = list.items[0];
  if (!device->info.shares_host_memory) return fail(CL_INVALID_OPERATION, "only the CPU device gives such addresses");
  if (!name || !address) return fail(CL_INVALID_VALUE, "the name, or the place for the pointer, is NULL");
  Compiled *executable = program_executable(found, device->side);
  if (!executable) return fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built for the device");
  const WclSymbol *symbol = wcl_find_symbol(executable->code.program, name, is_function);
  if (!symbol)
    return fail(CL_INVALID_ARG_VALUE, "the program has no %s named '%s'",
                is_function ? "function whose address is taken, or that is ReferencedIndirectlyINTEL,"
                            : "global variable",
                name);
  if (size) *size = symbol->size;
  *address = compiled_expose_variables(executable) + symbol->offset;
  return CL_SUCCESS;
}

cl_int clGetDeviceGlobalVariablePointerINTEL(cl_device_id device, cl_program program, const char *global_variable_name,
                                             size_t *global_variable_size_ret, void **global_variable_pointer_ret) {
  API_CALL;
  uintptr_t address = 0;
  TRY(find_symbol(device, program, global_variable_name, false, global_variable_size_ret,
                  global_variable_pointer_ret ? &address : NULL));
  *global_variable_pointer_ret = (void *)address;
  return CL_SUCCESS;
}

cl_int clGetDeviceFunctionPointerINTEL(cl_device_id device, cl_program program, const char *function_name,
                                       cl_ulong *function_pointer_ret) {
  API_CALL;
  uintptr_t address = 0;
  TRY(find_symbol(device, program, function_name, true, NULL, function_pointer_ret ? &address : NULL));
  *function_pointer_ret = address;
  return CL_SUCCESS;
}
