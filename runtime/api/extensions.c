/* Finding extension functions by name. */
#include "runtime/core/platform/platform.h"

#include <string.h>

#define FUNCTION(name) \
  { #name, (void *)(name) }

static const struct {
  const char *name;
  void *address;
} functions[] = {FUNCTION(clCreateCommandQueueWithPropertiesKHR),
                 FUNCTION(clCreateProgramWithILKHR),
                 FUNCTION(clGetKernelSubGroupInfoKHR),
                 FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR),
                 FUNCTION(clSetKernelArgDevicePointerEXT),
                 FUNCTION(clCreateCommandBufferKHR),
                 FUNCTION(clFinalizeCommandBufferKHR),
                 FUNCTION(clRetainCommandBufferKHR),
                 FUNCTION(clReleaseCommandBufferKHR),
                 FUNCTION(clEnqueueCommandBufferKHR),
                 FUNCTION(clGetCommandBufferInfoKHR),
                 FUNCTION(clCommandBarrierWithWaitListKHR),
                 FUNCTION(clCommandCopyBufferKHR),
                 FUNCTION(clCommandCopyBufferRectKHR),
                 FUNCTION(clCommandCopyBufferToImageKHR),
                 FUNCTION(clCommandCopyImageKHR),
                 FUNCTION(clCommandCopyImageToBufferKHR),
                 FUNCTION(clCommandFillBufferKHR),
                 FUNCTION(clCommandFillImageKHR),
                 FUNCTION(clCommandNDRangeKernelKHR),
                 FUNCTION(clCommandSVMMemcpyKHR),
                 FUNCTION(clCommandSVMMemFillKHR),
                 FUNCTION(clUpdateMutableCommandsKHR),
                 FUNCTION(clGetMutableCommandInfoKHR),
                 FUNCTION(clHostMemAllocINTEL),
                 FUNCTION(clDeviceMemAllocINTEL),
                 FUNCTION(clSharedMemAllocINTEL),
                 FUNCTION(clMemFreeINTEL),
                 FUNCTION(clMemBlockingFreeINTEL),
                 FUNCTION(clGetMemAllocInfoINTEL),
                 FUNCTION(clSetKernelArgMemPointerINTEL),
                 FUNCTION(clEnqueueMemFillINTEL),
                 FUNCTION(clEnqueueMemsetINTEL),
                 FUNCTION(clEnqueueMemcpyINTEL),
                 FUNCTION(clEnqueueMigrateMemINTEL),
                 FUNCTION(clEnqueueMemAdviseINTEL),
                 FUNCTION(clImportMemoryARM),
                 FUNCTION(clGetDeviceGlobalVariablePointerINTEL),
                 FUNCTION(clGetDeviceFunctionPointerINTEL),
                 FUNCTION(clDiscoverDevicesWASMCL),
                 FUNCTION(clGetLastErrorWASMCL),
                 FUNCTION(clCancelCommandWASMCL)};

void *clGetExtensionFunctionAddress(const char *func_name) {
  for (size_t i = 0; func_name && i < sizeof functions / sizeof *functions; i++)
    if (strcmp(functions[i].name, func_name) == 0) return functions[i].address;
  return NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *func_name) {
  return platform == platform_handle() ? clGetExtensionFunctionAddress(func_name) : NULL;
}
