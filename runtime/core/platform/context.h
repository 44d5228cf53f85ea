/* Contexts. */
#ifndef WCL_CORE_PLATFORM_CONTEXT_H
#define WCL_CORE_PLATFORM_CONTEXT_H

#include "runtime/core/memory/addresses.h"
#include "runtime/core/memory/storage.h"

enum { MAX_CONTEXT_PROPERTIES = 9 };

typedef void CL_CALLBACK ContextNotify(const char *text, const void *private_info, size_t size, void *user_data);
typedef void CL_CALLBACK PrintfCallback(const char *text, size_t length, size_t complete, void *user_data);

typedef struct Command Command;

/* Commands that wait for the same thing. Starts zeroed. */
typedef struct WaitQueue {
  Command *first, *last;
} WaitQueue;

/* In the user's order, and at most one of each side. */
typedef struct DeviceList {
  Device *items[SIDE_COUNT];
  cl_uint count;
} DeviceList;

struct Context {
  Object object;
  DeviceList devices;
  cl_context_properties properties[MAX_CONTEXT_PROPERTIES];
  size_t properties_size;
  ContextNotify *notify;
  void *user_data;
  Destructor *destructors;
  AddressMap addresses;
  struct Queue *queues;

  PrintfCallback *print;
  /* Kernels that print take turns at the one buffer. */
  Storage printf_buffer;
  bool printf_buffer_is_reset;
  Command *printer;
  WaitQueue waiting_printers;

  DeferredCall loss_report;
  Context *next, **link;
};

extern const ObjectClass context_class;

static inline Context *find_context(cl_context handle) { return object_find(&context_class, handle); }

/* NULL when memory runs out. */
Context *context_new(const DeviceList *devices, size_t printf_buffer_size);
void contexts_report_loss(const Device *device);

bool devices_include(const DeviceList *list, const Device *device);
/* NULL if the list has none on that side. */
Device *device_on(const DeviceList *list, Side side);
/* Looks the devices up, and drops repeats. Each has to be in `allowed`, unless that is NULL. */
cl_int find_devices(cl_uint count, const cl_device_id *handles, const DeviceList *allowed, DeviceList *list);

/* The largest memory object that some device of the context takes. */
uint64_t context_max_allocation(const Context *context);
bool context_has_images(const Context *context);
static inline bool context_has_svm(const Context *context) { return device_on(&context->devices, SIDE_HOST); }

#endif
