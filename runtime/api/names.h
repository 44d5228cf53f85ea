/* Lists of extensions and features, which are asked for as one string or as names with versions. */
#ifndef WCL_API_NAMES_H
#define WCL_API_NAMES_H

#include "runtime/api/reply.h"

#define WASMCL_VERSION "0.1.0"
/* Some programs search this for each version that they know, and give up if they find none. */
#define OPENCL_VERSION_TEXT "OpenCL 3.1 wasmcl " WASMCL_VERSION " (includes OpenCL 3.0)"

/* With `device` NULL, those that every device has. */
cl_int reply_extensions(const Reply *reply, const Device *device, bool with_versions);
cl_int reply_features(const Reply *reply, const Device *device);
/* `name` with each of the versions. */
cl_int reply_versions(const Reply *reply, const char *name, const cl_version *versions, size_t count);

#endif
