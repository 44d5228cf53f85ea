/* Records launches. A long one goes in slices, so that it can be cancelled and no watchdog sees it hang. */
#ifndef WCL_WEBGPU_DISPATCH_H
#define WCL_WEBGPU_DISPATCH_H

#include "devices/webgpu/work.h"

/* Records the next slice, or fails the work. */
void dispatch_slice(Work *work, bool with_timestamps);

#endif
