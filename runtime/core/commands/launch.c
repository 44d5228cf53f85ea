#include "runtime/core/commands/launch.h"

#include "runtime/core/commands/printing.h"
#include "runtime/core/commands/transfer.h"
#include "runtime/core/memory/coherence.h"

#include <string.h>

/* The argument block follows the bindings. */
typedef struct Launch {
  Command command;
  DeviceBinding bindings[];
} Launch;

static void run(Command *command) {
  if (command_gather(command, command->event.queue->device->side)) command_submit(command, NULL);
}

static void run_printing(Command *command) {
  if (printing_take_turn(command) && command_gather(command, command->event.queue->device->side))
    command_submit(command, printing_collect);
}

static DeviceBinding bind_storage(Command *command, Access access) {
  command_use(command, access);
  DeviceMemory *copy = &access.storage->copies[command->event.queue->device->side];
  bool has_spare = access.storage->owns_host_copy || !access.storage->copies[SIDE_HOST].host;
  size_t start = access.range.start;
  return (DeviceBinding){copy, start, access.range.end - start, start,
                         copy->size - start + (has_spare ? OVERRUN_ROOM : 0)};
}

static DeviceBinding bind_hidden(Command *command, Compiled *executable, const WclSlot *slot) {
  Storage *storage =
      &executable->segments[slot->offset == WCL_BLOCK_GLOBALS ? WCL_SEGMENT_GLOBAL : WCL_SEGMENT_CONSTANT];
  if (slot->offset == WCL_BLOCK_PRINTF) {
    storage = &command->event.object.context->printf_buffer;
    command->prints = true;
    command->step = run_printing;
    command->clean_up = printing_pass_turn;
    command->may_pipeline = false;
  }
  if (!storage->owner) return (DeviceBinding){0};
  bool writes = slot->offset != WCL_BLOCK_CONSTANTS;
  return bind_storage(command, (Access){storage, storage->owner, storage_range(storage), true, writes});
}

/* Any address of the host's will do, so what lies in no range of ours reaches to the end of memory. */
static DeviceBinding bind_address(Command *command, uintptr_t address, const AddressRange *range) {
  if (!address) return (DeviceBinding){0};
  if (!range) return (DeviceBinding){NULL, address, UINT32_MAX - address, 0, SIZE_MAX};
  command_use(command, (Access){.holder = range->owner});
  size_t size = bytes_from(range, address);
  return (DeviceBinding){NULL, address, size, range->size - size, size};
}

static DeviceBinding bind_argument(Command *command, const Kernel *kernel, const WclSlot *slot) {
  const Argument *argument = &kernel->arguments[slot->argument];
  if (slot->space == WCL_LOCAL) return (DeviceBinding){.size = argument->size};
  const AddressRange *range = argument_range(kernel, argument);
  Memory *memory = range ? range->buffer : object_lookup(&memory_class, argument->memory);
  if (!memory) return bind_address(command, argument->address, range);
  /* Programs do write to CL_MEM_READ_ONLY buffers, and native drivers let them. */
  DeviceBinding binding =
      bind_storage(command, memory_access(memory, memory_range(memory), slot->reads || slot->writes, slot->writes));
  size_t offset = range ? argument->address - range->node.key : 0;
  binding.offset += offset;
  binding.size -= offset;
  binding.room_before += offset;
  binding.room_after -= offset;
  return binding;
}

/* An address among the arguments lets a kernel follow others without saying so, as on native CPU drivers. */
static DeviceReach reach_of(const Kernel *kernel, const Device *device) {
  DeviceReach reach = kernel->indirections ? REACH_ALLOCATIONS : REACH_BINDINGS;
  if (!device->info.shares_host_memory) return reach;
  if (kernel_on(kernel, device)->writes_through_unknown) reach = REACH_ALLOCATIONS;
  if (kernel->indirections & (INDIRECT_SVM_LIST | INDIRECT_SYSTEM)) return REACH_HOST;
  for (uint32_t i = 0; i < kernel->signature->argument_count; i++) {
    if (!kernel->arguments[i].address) continue;
    const AddressRange *range = argument_range(kernel, &kernel->arguments[i]);
    if (!range || range->kind == ADDRESS_SVM) return REACH_HOST;
    reach = REACH_ALLOCATIONS;
  }
  return reach;
}

/* Where the pointer lies in its object. Of the host's memory at large nothing is known. */
static WclBounds bounds_of(const Kernel *kernel, const Argument *argument) {
  const Memory *memory = object_lookup(&memory_class, argument->memory);
  if (!argument->address) return (WclBounds){0, memory ? memory->size : argument->size};
  const AddressRange *range = argument_range(kernel, argument);
  return range ? (WclBounds){argument->address - range->node.key, range->size} : (WclBounds){1U << 31, UINT32_MAX};
}

static void prepare_checks(Launch *launch, const Kernel *kernel, const WclKernel *code) {
  const Context *context = kernel->object.context;
  WclBounds *bounds = (WclBounds *)(launch->command.work.launch.arguments + code->checks->bounds_offset);
  for (uint32_t i = 0; i < code->argument_count; i++) bounds[i] = bounds_of(kernel, &kernel->arguments[i]);
  bounds[code->argument_count] = (WclBounds){0, context->addresses.tree || kernel->indirections ? UINT32_MAX : 0};
  for (uint32_t i = 0; i < code->slot_count; i++)
    if (code->slots[i].space == WCL_LOCAL)
      launch->bindings[i].size = wcl_checked_local_size(code->checks, launch->bindings[i].size);
}

static void use_indirect_buffers(Command *command, const Kernel *kernel) {
  for (uint32_t i = 0; i < kernel->indirect_count; i++) {
    Memory *memory = object_lookup(&memory_class, kernel->indirect[i]);
    if (memory) command_use(command, memory_access(memory, memory_range(memory), true, true));
  }
}

cl_int enqueue_launch(const Request *request, const Kernel *kernel, const DeviceLaunch *range) {
  const Device *device = request->queue->device;
  const WclKernel *code = kernel_on(kernel, device);
  Compiled *executable = program_executable(kernel->program, device->side);
  size_t size = sizeof(Launch) + code->slot_count * sizeof(DeviceBinding) + WCL_BLOCK_ALIGN + code->block_size;
  Launch *launch = command_new(request, size, 1 + code->slot_count + kernel->indirect_count, run);
  if (!launch) return fail_out_of_memory();
  Command *command = &launch->command;
  command->may_pipeline = true;
  command_use(command, (Access){.holder = &executable->object});

  DeviceLaunch *work = &command->work.launch;
  command->work.kind = DEVICE_LAUNCH;
  *work = *range;
  work->program = &executable->code;
  work->kernel_index = (uint32_t)kernel->indices[device->side];
  work->bindings = launch->bindings;
  work->reach = reach_of(kernel, device);
  command->reaches_allocations = work->reach == REACH_ALLOCATIONS && device->info.shares_host_memory;
  command->follows_declared_pointers = kernel->indirections;
  uint8_t *after = (uint8_t *)(launch->bindings + code->slot_count);
  work->arguments = after + (-(uintptr_t)after & (WCL_BLOCK_ALIGN - 1));
  memcpy(work->arguments, kernel->block, code->block_size);
  for (uint32_t i = 0; i < code->slot_count; i++) {
    const WclSlot *slot = &code->slots[i];
    launch->bindings[i] =
        slot->argument < 0 ? bind_hidden(command, executable, slot) : bind_argument(command, kernel, slot);
  }
  if (code->checks) prepare_checks(launch, kernel, code);
  if (executable->profile) *(WclCounter **)(work->arguments + WCL_BLOCK_COUNTERS) = executable->profile->counters;
  if (device->side == SIDE_HOST) use_indirect_buffers(command, kernel);
  return command_enqueue(command, request);
}
