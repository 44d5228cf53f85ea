/* What the queries of a kernel on a device share. */
#ifndef WCL_API_KERNEL_H
#define WCL_API_KERNEL_H

#include "runtime/core/program/kernel.h"

/* `handle` may be NULL if the kernel has one device. */
cl_int choose_kernel_device(const Kernel *kernel, cl_device_id handle, const Device **device);
/* CL_KERNEL_WORK_GROUP_SIZE. */
uint32_t kernel_group_limit(const WclKernel *code, const Device *device);

#endif
