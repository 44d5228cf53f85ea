/* The descriptions of cl_exp_tensor. A tensor is a buffer like any other, whose size follows from its description. */
#ifndef WCL_API_TENSOR_H
#define WCL_API_TENSOR_H

#include "runtime/core/base/call.h"

#include <CL/cl_exp_tensor.h>

/* Gives the bytes that the tensor takes. Any fault is a CL_INVALID_PROPERTY, as in PoCL. */
cl_int check_tensor(const cl_tensor_desc_exp *tensor, size_t *size);

#endif
