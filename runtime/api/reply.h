/* The answer to a clGet*Info call. */
#ifndef WCL_API_REPLY_H
#define WCL_API_REPLY_H

#include "runtime/core/platform/context.h"

typedef struct Reply {
  size_t capacity;
  void *value;
  size_t *size_ret;
} Reply;

/* Checks that `size` bytes fit and reports the size; the caller writes them, unless `value` is NULL. */
cl_int reply_reserve(const Reply *reply, size_t size);
cl_int reply_bytes(const Reply *reply, const void *bytes, size_t size);
/* Also for cl_int, cl_bool and the enumerations. */
cl_int reply_uint(const Reply *reply, cl_uint value);
/* Also for the bit fields. */
cl_int reply_ulong(const Reply *reply, cl_ulong value);
cl_int reply_size(const Reply *reply, size_t value);
cl_int reply_sizes(const Reply *reply, const uint32_t values[3]);
cl_int reply_pointer(const Reply *reply, const void *pointer);
/* The handle of an object, which may be NULL. */
cl_int reply_object(const Reply *reply, const void *object);
cl_int reply_devices(const Reply *reply, const DeviceList *devices);
/* NULL counts as empty. */
cl_int reply_text(const Reply *reply, const char *text);
cl_int fail_unknown_query(cl_uint name);

#endif
