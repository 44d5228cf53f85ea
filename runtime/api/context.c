/* Contexts. */
#include "runtime/api/properties.h"
#include "runtime/api/reply.h"
#include "runtime/host.h"

#include <string.h>

enum { MAX_PRINTF_BUFFER_SIZE = 1 << 27 };

/* A context's properties are as wide as a pointer; here they are widened like all others. */
typedef struct Settings {
  const cl_context_properties *given;
  cl_properties list[MAX_CONTEXT_PROPERTIES + 2];
  size_t length;
  ContextNotify *notify;
  void *user_data;
} Settings;

static cl_int check_settings(Settings *settings) {
  static const cl_properties known[] = {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC, CL_PRINTF_CALLBACK_ARM,
                                        CL_PRINTF_BUFFERSIZE_ARM, 0};
  const cl_context_properties *given = settings->given;
  cl_properties *list = settings->list;
  for (size_t i = 0; given && i < MAX_CONTEXT_PROPERTIES && given[i]; i += 2) {
    list[i] = (uintptr_t)given[i];
    list[i + 1] = (uintptr_t)given[i + 1];
  }
  size_t size = 0;
  TRY(check_properties(given ? list : NULL, known, CL_INVALID_PROPERTY, &size));
  settings->length = size / sizeof *list;

  uintptr_t platform = (uintptr_t)platform_handle();
  if (property_value(list, CL_CONTEXT_PLATFORM, platform) != platform)
    return fail(CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM is not the platform that clGetPlatformIDs gives");
  if (property_value(list, CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE) > CL_TRUE)
    return fail(CL_INVALID_PROPERTY, "CL_CONTEXT_INTEROP_USER_SYNC is neither CL_TRUE nor CL_FALSE");
  if (property_value(list, CL_PRINTF_BUFFERSIZE_ARM, 0) > MAX_PRINTF_BUFFER_SIZE)
    return fail(CL_INVALID_PROPERTY, "CL_PRINTF_BUFFERSIZE_ARM is above the limit of %d", MAX_PRINTF_BUFFER_SIZE);
  if (!settings->notify && settings->user_data)
    return fail(CL_INVALID_VALUE, "user_data is set, but pfn_notify is NULL");
  return CL_SUCCESS;
}

/* Programs count text, and the buffer holds records. A module with little memory has less to spare for those. */
static size_t printf_size_for(const cl_properties *properties) {
  enum { SHARE_OF_MEMORY = 32 };
  uint64_t wanted = property_value(properties, CL_PRINTF_BUFFERSIZE_ARM, PRINTF_BUFFER_SIZE) * PRINTF_EXPANSION;
  uint64_t least = property_value(properties, CL_PRINTF_BUFFERSIZE_ARM, 0);
  uint64_t room = host_memory_limit() / SHARE_OF_MEMORY;
  return (size_t)(wanted < room ? wanted : room < least ? least : room);
}

static cl_int create_context(const Settings *settings, const DeviceList *devices, Context **result) {
  for (cl_uint i = 0; i < devices->count; i++)
    if (devices->items[i]->is_lost)
      return fail(CL_DEVICE_NOT_AVAILABLE, "the device is lost (%s); clGetDeviceIDs looks for a new one",
                  devices->items[i]->why_lost);
  Context *context = *result = context_new(devices, (printf_size_for(settings->list) + 3) & -4);
  if (!context) return fail_out_of_memory();
  context->properties_size = settings->length * sizeof *settings->given;
  if (settings->given) memcpy(context->properties, settings->given, context->properties_size);
  context->notify = settings->notify;
  context->user_data = settings->user_data;
  context->print = (PrintfCallback *)(uintptr_t)property_value(settings->list, CL_PRINTF_CALLBACK_ARM, 0);
  return CL_SUCCESS;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint num_devices, const cl_device_id *devices,
                           ContextNotify *pfn_notify, void *user_data, cl_int *errcode_ret) {
  API_CALL;
  Settings settings = {.given = properties, .notify = pfn_notify, .user_data = user_data};
  DeviceList list;
  Context *context = NULL;
  cl_int status = check_settings(&settings);
  if (!status && (!devices || !num_devices)) status = fail(CL_INVALID_VALUE, "the list of devices is empty");
  if (!status) status = find_devices(num_devices, devices, NULL, &list);
  if (!status) status = create_context(&settings, &list, &context);
  return object_hand_over(context, status, errcode_ret);
}

cl_context clCreateContextFromType(const cl_context_properties *properties, cl_device_type device_type,
                                   ContextNotify *pfn_notify, void *user_data, cl_int *errcode_ret) {
  API_CALL;
  Settings settings = {.given = properties, .notify = pfn_notify, .user_data = user_data};
  DeviceList list;
  Context *context = NULL;
  cl_int status = check_settings(&settings);
  if (!status) status = check_device_types(device_type);
  if (!status) status = platform_select(device_type, list.items, &list.count);
  if (!status) status = create_context(&settings, &list, &context);
  return object_hand_over(context, status, errcode_ret);
}

cl_int clRetainContext(cl_context context) {
  API_CALL;
  return object_retain_for_user(&context_class, context);
}

cl_int clReleaseContext(cl_context context) {
  API_CALL;
  return object_release_for_user(&context_class, context);
}

cl_int clGetContextInfo(cl_context context, cl_context_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret) {
  API_CALL;
  const Context *found = find_context(context);
  if (!found) return CL_INVALID_CONTEXT;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_CONTEXT_REFERENCE_COUNT: return reply_uint(reply, found->object.user_references);
  case CL_CONTEXT_NUM_DEVICES: return reply_uint(reply, found->devices.count);
  case CL_CONTEXT_DEVICES: return reply_devices(reply, &found->devices);
  case CL_CONTEXT_PROPERTIES: return reply_bytes(reply, found->properties, found->properties_size);
  default: return fail_unknown_query(param_name);
  }
}

cl_int clSetContextDestructorCallback(cl_context context, void(CL_CALLBACK *pfn_notify)(cl_context, void *),
                                      void *user_data) {
  API_CALL;
  Context *found = find_context(context);
  if (!found) return CL_INVALID_CONTEXT;
  return destructors_add(&found->destructors, (void(CL_CALLBACK *)(void *, void *))pfn_notify, user_data);
}
