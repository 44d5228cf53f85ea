#include "runtime/api/reply.h"

#include <string.h>

cl_int reply_reserve(const Reply *reply, size_t size) {
  if (reply->value && reply->capacity < size)
    return fail(CL_INVALID_VALUE, "the answer takes %zu bytes, but param_value_size is %zu", size, reply->capacity);
  if (reply->size_ret) *reply->size_ret = size;
  return CL_SUCCESS;
}

cl_int reply_bytes(const Reply *reply, const void *bytes, size_t size) {
  TRY(reply_reserve(reply, size));
  if (reply->value && size) memcpy(reply->value, bytes, size);
  return CL_SUCCESS;
}

cl_int reply_uint(const Reply *reply, cl_uint value) { return reply_bytes(reply, &value, sizeof value); }

cl_int reply_ulong(const Reply *reply, cl_ulong value) { return reply_bytes(reply, &value, sizeof value); }

cl_int reply_size(const Reply *reply, size_t value) { return reply_bytes(reply, &value, sizeof value); }

cl_int reply_sizes(const Reply *reply, const uint32_t values[3]) {
  size_t sizes[] = {values[0], values[1], values[2]};
  return reply_bytes(reply, sizes, sizeof sizes);
}

cl_int reply_pointer(const Reply *reply, const void *pointer) {
  return reply_bytes(reply, (const void *)&pointer, sizeof pointer);
}

cl_int reply_object(const Reply *reply, const void *object) {
  return reply_pointer(reply, object ? ((const Object *)object)->handle : NULL);
}

cl_int reply_devices(const Reply *reply, const DeviceList *devices) {
  void *handles[SIDE_COUNT];
  for (cl_uint i = 0; i < devices->count; i++) handles[i] = devices->items[i]->object.handle;
  return reply_bytes(reply, (void *)handles, devices->count * sizeof(void *));
}

cl_int reply_text(const Reply *reply, const char *text) {
  if (!text) text = "";
  return reply_bytes(reply, text, strlen(text) + 1);
}

cl_int fail_unknown_query(cl_uint name) {
  return fail(CL_INVALID_VALUE, "param_name 0x%X is not a query that this function answers", name);
}
