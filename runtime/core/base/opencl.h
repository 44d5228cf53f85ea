/* Khronos's headers as an implementation needs them: with every deprecated and provisional function. */
#ifndef WCL_CORE_BASE_OPENCL_H
#define WCL_CORE_BASE_OPENCL_H

#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl_ext.h>
#include <CL/cl_wasmcl.h>

#endif
