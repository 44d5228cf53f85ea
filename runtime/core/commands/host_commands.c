#include "runtime/core/commands/host_commands.h"

#include "runtime/core/commands/transfer.h"
#include "runtime/core/memory/allocations.h"
#include "runtime/core/memory/coherence.h"
#include "runtime/host.h"

#include <string.h>

typedef struct NativeKernel {
  Command command;
  HostTask task;
  NativeFunction *function;
  size_t size;
  max_align_t arguments[];
} NativeKernel;

typedef struct SvmFree {
  Command command;
  SvmFreeFunction *function;
  void *user_data;
  cl_uint count;
  void *pointers[];
} SvmFree;

static void call_native_kernel(HostTask *task) {
  NativeKernel *kernel = CONTAINER_OF(task, NativeKernel, task);
  monitor_lock();
  command_note_start(&kernel->command);
  monitor_leave();
  kernel->function(kernel->size ? kernel->arguments : NULL);
  monitor_lock();
  command_continue(&kernel->command, NULL);
  monitor_leave();
}

static void run_native_kernel(Command *command) {
  if (!command_gather(command, SIDE_HOST)) return;
  monitor_unlock();
  host_run_in_background(&((NativeKernel *)command)->task);
  monitor_lock();
}

cl_int enqueue_native_kernel(const Request *request, NativeFunction *function, const void *arguments, size_t size,
                             cl_uint buffer_count, const cl_mem *buffers, const void *const *places) {
  for (cl_uint i = 0; i < buffer_count; i++) {
    Memory *buffer = object_lookup(&memory_class, buffers[i]);
    if (buffer && !memory_host(buffer)) return fail_no_room(buffer);
  }
  if (size > INT32_MAX) return fail_out_of_memory();
  NativeKernel *kernel = command_new(request, sizeof *kernel + size, buffer_count, run_native_kernel);
  if (!kernel) return fail_out_of_memory();
  kernel->task.run = call_native_kernel;
  kernel->function = function;
  kernel->size = size;
  if (size) memcpy(kernel->arguments, arguments, size);
  for (cl_uint i = 0; i < buffer_count; i++) {
    Memory *buffer = object_lookup(&memory_class, buffers[i]);
    void *address = buffer ? memory_host(buffer) : NULL;
    memcpy((char *)kernel->arguments + ((const char *)places[i] - (const char *)arguments), (void *)&address,
           sizeof address);
    if (buffer) command_use(&kernel->command, memory_access(buffer, memory_range(buffer), true, true));
  }
  return command_enqueue(&kernel->command, request);
}

bool svm_free(Context *context, const void *pointer) {
  AddressRange *range = allocation_at(context, pointer);
  if (!range || range->kind != ADDRESS_SVM) return false;
  allocation_free(range);
  return true;
}

static void run_svm_free(Command *command) {
  SvmFree *order = (SvmFree *)command;
  command_note_start(command);
  if (order->function) {
    monitor_unlock();
    order->function(command->event.queue->object.handle, order->count, order->pointers, order->user_data);
    monitor_lock();
  } else {
    for (cl_uint i = 0; i < order->count; i++) svm_free(command->event.object.context, order->pointers[i]);
  }
  command_continue(command, NULL);
}

cl_int enqueue_svm_free(const Request *request, cl_uint count, void *const *pointers, SvmFreeFunction *function,
                        void *user_data) {
  if (count > INT32_MAX / sizeof(void *)) return fail_out_of_memory();
  SvmFree *order = command_new(request, sizeof *order + count * sizeof(void *), 0, run_svm_free);
  if (!order) return fail_out_of_memory();
  order->function = function;
  order->user_data = user_data;
  order->count = count;
  if (count) memcpy((void *)order->pointers, (const void *)pointers, count * sizeof(void *));
  return command_enqueue(&order->command, request);
}
