#include "runtime/core/platform/context.h"

#include "runtime/core/memory/allocations.h"

static Context *live_contexts;

static void destroy_context(Object *object) {
  Context *context = (Context *)object;
  *context->link = context->next;
  if (context->next) context->next->link = context->link;
  allocations_destroy(&context->addresses);
  storage_destroy(&context->printf_buffer);
  destructors_run(context->destructors, object->handle);
}

const ObjectClass context_class = {.name = "context", .invalid = CL_INVALID_CONTEXT, .destroy = destroy_context};

Context *context_new(const DeviceList *devices, size_t printf_buffer_size) {
  Context *context = object_new(&context_class, sizeof *context, NULL);
  if (!context) return NULL;
  context->object.context = context;
  context->devices = *devices;
  storage_init(&context->printf_buffer, &context->object, sizeof(WclPrintfHeader) + printf_buffer_size, NULL);
  /* So the host's copy is not cleared, and only the pages that records reach take up memory. */
  storage_mark_written(&context->printf_buffer, SIDE_GPU, storage_range(&context->printf_buffer));
  context->link = &live_contexts;
  context->next = live_contexts;
  if (live_contexts) live_contexts->link = &context->next;
  live_contexts = context;
  return context;
}

static void report_loss(DeferredCall *deferred) {
  Context *context = CONTAINER_OF(deferred, Context, loss_report);
  report_error(context, "the GPU device is lost", device_on(&context->devices, SIDE_GPU)->why_lost);
  object_release(context);
}

void contexts_report_loss(const Device *device) {
  for (Context *context = live_contexts; context; context = context->next) {
    if (!context->object.references || !devices_include(&context->devices, device)) continue;
    object_retain(context);
    monitor_defer(&context->loss_report, report_loss);
  }
}

Device *device_on(const DeviceList *list, Side side) {
  for (cl_uint i = 0; i < list->count; i++)
    if (list->items[i]->side == side) return list->items[i];
  return NULL;
}

bool devices_include(const DeviceList *list, const Device *device) { return device_on(list, device->side) == device; }

cl_int find_devices(cl_uint count, const cl_device_id *handles, const DeviceList *allowed, DeviceList *list) {
  *list = (DeviceList){0};
  for (cl_uint i = 0; i < count; i++) {
    Device *device = find_device(handles[i]);
    if (!device) return CL_INVALID_DEVICE;
    if (allowed && !devices_include(allowed, device))
      return fail(CL_INVALID_DEVICE, "the device '%s' does not belong to this context or program", device->info.name);
    if (devices_include(list, device)) continue;
    if (device_on(list, device->side)) return fail(CL_DEVICE_NOT_AVAILABLE, "one of the devices is lost");
    list->items[list->count++] = device;
  }
  return CL_SUCCESS;
}

uint64_t context_max_allocation(const Context *context) {
  uint64_t largest = 0;
  for (cl_uint i = 0; i < context->devices.count; i++) {
    uint64_t limit = context->devices.items[i]->info.max_allocation_size;
    if (limit > largest) largest = limit;
  }
  return largest;
}

bool context_has_images(const Context *context) {
  for (cl_uint i = 0; i < context->devices.count; i++)
    if (device_has_images(context->devices.items[i])) return true;
  return false;
}
