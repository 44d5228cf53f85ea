/* The platform, and finding its devices. */
#include "runtime/api/names.h"
#include "runtime/host.h"

static cl_int check_listing(cl_uint capacity, const void *items, const cl_uint *count) {
  if (items && !capacity) return fail(CL_INVALID_VALUE, "num_entries is 0, but there is a list to fill");
  if (!items && !count) return fail(CL_INVALID_VALUE, "the list and the count are both NULL");
  return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
  API_CALL;
  TRY(check_listing(num_entries, (void *)platforms, num_platforms));
  if (platforms) *platforms = platform_handle();
  if (num_platforms) *num_platforms = 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  TRY(check_platform(platform));
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_PLATFORM_PROFILE: return reply_text(reply, "FULL_PROFILE");
  case CL_PLATFORM_VERSION: return reply_text(reply, OPENCL_VERSION_TEXT);
  case CL_PLATFORM_NUMERIC_VERSION: return reply_uint(reply, CL_MAKE_VERSION(3, 1, 0));
  case CL_PLATFORM_NAME:
  case CL_PLATFORM_VENDOR: return reply_text(reply, "wasmcl");
  case CL_PLATFORM_EXTENSIONS: return reply_extensions(reply, NULL, false);
  case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return reply_extensions(reply, NULL, true);
  case CL_PLATFORM_HOST_TIMER_RESOLUTION: return reply_ulong(reply, host_timer_resolution());
  default: return fail_unknown_query(param_name);
  }
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id *devices,
                      cl_uint *num_devices) {
  API_CALL;
  TRY(check_platform(platform));
  TRY(check_device_types(device_type));
  TRY(check_listing(num_entries, (void *)devices, num_devices));
  if (num_devices) *num_devices = 0;
  DeviceList found;
  TRY(platform_select(device_type, found.items, &found.count));
  for (cl_uint i = 0; devices && i < found.count && i < num_entries; i++) devices[i] = found.items[i]->object.handle;
  if (num_devices) *num_devices = found.count;
  return CL_SUCCESS;
}

cl_int clDiscoverDevicesWASMCL(cl_device_type types, void(CL_CALLBACK *done)(void *), void *user_data) {
  API_CALL;
  TRY(check_device_types(types));
  if (!done) return fail(CL_INVALID_VALUE, "done is NULL");
  return platform_discover(types, done, user_data);
}

const char *clGetLastErrorWASMCL(void) { return last_error(); }

/* The compiler keeps nothing between builds. */
cl_int clUnloadCompiler(void) { return CL_SUCCESS; }

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  API_CALL;
  return platform ? check_platform(platform) : fail(CL_INVALID_PLATFORM, "the platform is NULL");
}
