/* What wasmcl adds to OpenCL, chiefly for callers on the main thread, which cannot sleep. There a call that would
 * have to wait fails with CL_INVALID_OPERATION: enqueue without blocking, and use clSetEventCallback. Callbacks run
 * on any thread, perhaps before the call that takes them returns.
 *
 * To receive the output of printf, create the context with CL_PRINTF_CALLBACK_ARM from <CL/cl_ext.h>. */
#ifndef CL_WASMCL_H
#define CL_WASMCL_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The status of a command that clCancelCommandWASMCL stopped. */
#define CL_COMMAND_CANCELLED_WASMCL (-9100)
/* The GPU device was lost, and with it the data that only it held. */
#define CL_DEVICE_LOST_WASMCL (-9101)

/* clGetEventInfo, char[]: why the command failed; empty if it has not. */
#define CL_EVENT_ERROR_MESSAGE_WASMCL 0x9100

/* clGetKernelArgInfo, cl_uint: one of the kinds below. */
#define CL_KERNEL_ARG_KIND_WASMCL 0x9101
/* clGetKernelArgInfo, size_t: the arg_size that clSetKernelArg takes; 0 for a local pointer. */
#define CL_KERNEL_ARG_SIZE_WASMCL 0x9102
/* clGetKernelArgInfo, char[]: the type of the value or the pointee as JSON; empty where there is none. */
#define CL_KERNEL_ARG_LAYOUT_WASMCL 0x9103

#define CL_KERNEL_ARG_KIND_VALUE_WASMCL 0
#define CL_KERNEL_ARG_KIND_AGGREGATE_WASMCL 1
#define CL_KERNEL_ARG_KIND_BUFFER_WASMCL 2
#define CL_KERNEL_ARG_KIND_LOCAL_WASMCL 3
#define CL_KERNEL_ARG_KIND_IMAGE_WASMCL 4
#define CL_KERNEL_ARG_KIND_SAMPLER_WASMCL 5

/* clGetMemObjectInfo, void *: the GPU device's record (a DeviceMemory) of the allocation that holds the object,
 * which starts at CL_MEM_OFFSET in it. clEnqueueMigrateMemObjects on a GPU queue brings it up to date. With
 * CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, the bytes that the GPU holds become the object's contents. */
#define CL_MEM_GPU_MEMORY_WASMCL 0x9104

/* clGetProgramInfo, cl_profile_line_wasmcl[]: what the CPU device has counted so far for a program that was built with
 * -wasmcl-profile, in the source's order. Empty for any other. */
#define CL_PROGRAM_PROFILE_WASMCL 0x9105

/* clGetProgramInfo, char[]: a JSON object with the layout of each struct and union that the source names. */
#define CL_PROGRAM_TYPES_WASMCL 0x9110

typedef struct cl_profile_line_wasmcl {
  /* Valid until the program is built again or released. */
  const char *file;
  cl_uint line;
  /* The work-items that came by, the SIMD lanes that they took up, and the steps that gathered or scattered. */
  cl_ulong executions, lanes, gathers;
} cl_profile_line_wasmcl;

/* Looks for the devices of these types, without waiting, and then calls `done`. clGetDeviceIDs does the same by
 * itself on a thread that may sleep. For an absent device it gives CL_DEVICE_NOT_FOUND, and the reason as the last
 * error. A device that was absent or lost is looked for again. */
extern CL_API_ENTRY cl_int CL_API_CALL clDiscoverDevicesWASMCL(cl_device_type types,
                                                               void(CL_CALLBACK *done)(void *user_data),
                                                               void *user_data);

/* The sentence that explains this thread's latest error code; valid until its next one. */
extern CL_API_ENTRY const char *CL_API_CALL clGetLastErrorWASMCL(void);

/* Asks a command to stop, or not to start, and returns at once. Unless the command ends first, its event fails with
 * CL_COMMAND_CANCELLED_WASMCL. */
extern CL_API_ENTRY cl_int CL_API_CALL clCancelCommandWASMCL(cl_event event);

/* Two functions of Intel's drivers that Khronos's headers lack, for the CPU device. A variable's pointer serves as one
 * to unified memory, until the program is built again or released. A function's is for SPV_INTEL_function_pointers. */
extern CL_API_ENTRY cl_int CL_API_CALL clGetDeviceGlobalVariablePointerINTEL(cl_device_id device, cl_program program,
                                                                             const char *global_variable_name,
                                                                             size_t *global_variable_size_ret,
                                                                             void **global_variable_pointer_ret);
extern CL_API_ENTRY cl_int CL_API_CALL clGetDeviceFunctionPointerINTEL(cl_device_id device, cl_program program,
                                                                       const char *function_name,
                                                                       cl_ulong *function_pointer_ret);

#ifdef __cplusplus
}
#endif

#endif
