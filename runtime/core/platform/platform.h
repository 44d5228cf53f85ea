/* The platform and its devices. A device is looked for only when its type is asked for. */
#ifndef WCL_CORE_PLATFORM_PLATFORM_H
#define WCL_CORE_PLATFORM_PLATFORM_H

#include "runtime/core/base/object.h"
#include "runtime/device.h"

/* Limits that the runtime sets, for both devices. */
enum {
  MEMORY_ALIGNMENT = 128,
  /* Spare bytes after an allocation. Real kernels overrun by a few elements, which native drivers happen to survive. */
  OVERRUN_ROOM = 128,
  /* In bytes of text. The record of a call that prints one character takes this many times as much. */
  PRINTF_BUFFER_SIZE = 1 << 20,
  PRINTF_EXPANSION = 16,
  MAX_IMAGE_SIZE = 16384,
  MAX_IMAGE_3D_SIZE = 2048,
  MAX_IMAGE_LAYERS = 2048,
  MAX_IMAGE_BUFFER_SIZE = 1 << 23,
  MAX_PIXEL_SIZE = 16
};

/* A device as OpenCL sees it. It lives for ever; when it is lost, a new one takes its place. */
typedef struct Device {
  Object object;
  const DeviceDriver *driver;
  DeviceInfo info;
  Side side;
  /* Commands that have been submitted to it and have not finished. */
  uint32_t commands_in_flight;
  bool is_lost;
  char why_lost[SENTENCE_SIZE];
} Device;

extern const ObjectClass device_class;

cl_platform_id platform_handle(void);
/* NULL stands for the only platform. */
cl_int check_platform(cl_platform_id platform);
cl_int check_device_types(cl_device_type types);
/* Under WASMCL_CPU_AS_GPU the CPU device is the only one, answers for both types, and calls itself a GPU. */
bool cpu_is_gpu(void);

static inline Device *find_device(cl_device_id handle) { return object_find(&device_class, handle); }

cl_int platform_discover(cl_device_type types, void(CL_CALLBACK *done)(void *), void *user_data);
/* Waits for discovery where it is needed. Fails if there is no such device. */
cl_int platform_select(cl_device_type types, Device *found[SIDE_COUNT], cl_uint *count);

bool device_has_feature(const Device *device, const char *name);
bool device_has_extension(const Device *device, const char *name);
bool device_has_images(const Device *device);

#endif
