/* Records launches. A long one goes in slices, so that it can be cancelled and no watchdog sees it hang. */
#ifndef WCL_WEBGPU_DISPATCH_H
#define WCL_WEBGPU_DISPATCH_H

#include "devices/webgpu/work.h"

/* Whether none of the launch has been recorded, and the next slice will be all of it. */
bool dispatch_fits_one_slice(const Work *work);
/* Records the next slice, or fails the work. Returns the nanoseconds that it is expected to take. */
float dispatch_slice(Work *work, bool with_timestamps);

#endif
