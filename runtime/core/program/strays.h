/* Tells the user of the first store of each kernel that a device has dropped. */
#ifndef WCL_CORE_PROGRAM_STRAYS_H
#define WCL_CORE_PROGRAM_STRAYS_H

#include "runtime/device.h"

void report_stray_store(DeviceProgram *program, uint32_t kernel_index, uint32_t stray);

#endif
