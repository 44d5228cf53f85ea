#include "runtime/core/context.h"

static Context *live_contexts;

static void destroy_context(Object *object) {
  Context *context = (Context *)object;
  *context->link = context->next;
  if (context->next) context->next->link = context->link;
  address_map_destroy(&context->addresses);
  storage_destroy(&context->printf_buffer);
  destructors_run(context->destructors, object->handle);
}

const ObjectClass context_class = {.name = "context", .invalid = CL_INVALID_CONTEXT, .destroy = destroy_context};

Context *context_new(const ProcessorList *processors, size_t printf_buffer_size) {
  Context *context = object_new(&context_class, sizeof *context, NULL);
  if (!context) return NULL;
  context->object.context = context;
  context->processors = *processors;
  storage_init(&context->printf_buffer, &context->object, sizeof(WclPrintfHeader) + printf_buffer_size, NULL);
  context->link = &live_contexts;
  context->next = live_contexts;
  if (live_contexts) live_contexts->link = &context->next;
  live_contexts = context;
  return context;
}

static void report_loss(Job *job) {
  Context *context = CONTAINER_OF(job, Context, loss_report);
  report_error(context, "the GPU device is lost", processor_on(&context->processors, SIDE_GPU)->why_lost);
  object_release(context);
}

void contexts_report_loss(const Processor *processor) {
  for (Context *context = live_contexts; context; context = context->next) {
    if (!context->object.references || !processors_include(&context->processors, processor)) continue;
    object_retain(context);
    monitor_defer(&context->loss_report, report_loss);
  }
}

Processor *processor_on(const ProcessorList *list, Side side) {
  for (cl_uint i = 0; i < list->count; i++)
    if (list->items[i]->side == side) return list->items[i];
  return NULL;
}

bool processors_include(const ProcessorList *list, const Processor *processor) {
  return processor_on(list, processor->side) == processor;
}

cl_int find_processors(cl_uint count, const cl_device_id *handles, const ProcessorList *allowed, ProcessorList *list) {
  *list = (ProcessorList){0};
  for (cl_uint i = 0; i < count; i++) {
    Processor *processor = find_processor(handles[i]);
    if (!processor) return CL_INVALID_DEVICE;
    if (allowed && !processors_include(allowed, processor))
      return fail(CL_INVALID_DEVICE, "the device '%s' does not belong to this context or program",
                  processor->info.name);
    if (processors_include(list, processor)) continue;
    if (processor_on(list, processor->side)) return fail(CL_DEVICE_NOT_AVAILABLE, "one of the devices is lost");
    list->items[list->count++] = processor;
  }
  return CL_SUCCESS;
}

uint64_t context_max_allocation(const Context *context) {
  uint64_t largest = 0;
  for (cl_uint i = 0; i < context->processors.count; i++) {
    uint64_t limit = context->processors.items[i]->info.max_allocation_size;
    if (limit > largest) largest = limit;
  }
  return largest;
}

bool context_has_images(const Context *context) {
  for (cl_uint i = 0; i < context->processors.count; i++)
    if (processor_has_images(context->processors.items[i])) return true;
  return false;
}
