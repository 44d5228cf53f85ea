#include "runtime/core/memory/coherence.h"

#include <stdlib.h>

/* A copy from one side of a storage to the other. Every command that uses the storage waits for it, so what is up to
 * date where cannot change meanwhile. */
struct Exchange {
  DeviceCommand work;
  Storage *storage;
  Range range;
  WaitQueue waiting;
};

static void on_exchanged(DeviceCommand *work, DeviceStatus status, const char *message) {
  Exchange *exchange = (Exchange *)work;
  Storage *storage = exchange->storage;
  monitor_lock();
  storage->exchange = NULL;
  if (status == DEVICE_OK && !storage_mark_shared(storage, exchange->range)) {
    status = DEVICE_OUT_OF_HOST_MEMORY;
    message = "the host is out of memory";
  }
  for (Command *command; (command = wait_queue_take(&exchange->waiting));) {
    /* A command that can do without the lost device finds that out by trying again. */
    if (status == DEVICE_OK || status == DEVICE_LOST)
      command_continue(command, command->step);
    else
      command_fail(command, status_of_device(status), message);
  }
  object_release(storage->owner);
  free(exchange);
  monitor_leave();
}

static Exchange *new_exchange(Storage *storage, Side side, Range range, int priority) {
  Exchange *exchange = calloc(1, sizeof *exchange);
  if (!exchange) return NULL;
  size_t size = range.end - range.start;
  DeviceLocation host = {.host = storage->copies[SIDE_HOST].host, .offset = range.start};
  host.row_pitch = host.slice_pitch = size;
  DeviceLocation gpu = host;
  gpu.host = NULL;
  gpu.memory = &storage->copies[SIDE_GPU];
  exchange->work.kind = DEVICE_COPY;
  exchange->work.copy =
      side == SIDE_HOST ? (DeviceCopy){host, gpu, {size, 1, 1}} : (DeviceCopy){gpu, host, {size, 1, 1}};
  exchange->work.priority = priority;
  exchange->work.finished = on_exchanged;
  exchange->storage = storage;
  exchange->range = range;
  object_retain(storage->owner);
  return storage->exchange = exchange;
}

/* Starts a copy if the access needs one and none is under way. Returns false once it has failed the command. */
static bool start_exchange(Command *command, const Access *access, Side side, DeviceCommand **started) {
  Storage *storage = access->storage;
  if (side == SIDE_HOST && !storage_host(storage)) {
    command_fail(command, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the host has no room for its copy of a memory object");
    return false;
  }
  Range stale;
  if (storage->exchange || !access->needs || !storage_find_stale(storage, side, access->range, &stale)) return true;
  if (device_on(&command->event.object.context->devices, SIDE_GPU)->is_lost) {
    command_fail(command, CL_DEVICE_LOST_WASMCL, "the GPU device is lost, and with it the data that only it held");
    return false;
  }
  Exchange *exchange = new_exchange(storage, side, stale, command->event.queue->priority);
  if (!exchange) {
    command_fail(command, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
    return false;
  }
  exchange->work.next = *started;
  *started = &exchange->work;
  return true;
}

static void submit_exchanges(DeviceCommand *work) {
  if (!work) return;
  monitor_unlock();
  for (DeviceCommand *next; work; work = next) {
    next = work->next;
    work->next = NULL;
    device_drivers[SIDE_GPU]->submit(work);
  }
  monitor_lock();
}

static bool record_writes(Command *command, const Access *accesses, uint32_t count, Side side) {
  for (const Access *access = accesses; access < accesses + count; access++) {
    if (!access->writes || storage_mark_written(access->storage, side, access->range)) continue;
    command_fail(command, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
    return false;
  }
  return true;
}

/* The GPU's copy of imported memory serves one command, as the user may have changed the bytes since the last. */
static bool refresh_imported(Command *command) {
  command->has_refreshed = true;
  for (const Access *access = command->accesses; access < command->accesses + command->access_count; access++) {
    if (!access->storage || !access->storage->is_imported) continue;
    command->writes_back |= access->writes;
    if (storage_distrust_gpu(access->storage, access->range)) continue;
    command_fail(command, CL_OUT_OF_HOST_MEMORY, "the host is out of memory");
    return false;
  }
  return true;
}

void coherence_write_back(Command *command) {
  for (const Access *access = command->accesses; access < command->accesses + command->access_count; access++) {
    if (!access->writes || !access->storage->is_imported) continue;
    Access result = {.storage = access->storage, .range = access->range, .needs = true};
    if (!coherence_gather(command, &result, 1, SIDE_HOST)) return;
  }
  command->writes_back = false;
  command_continue(command, NULL);
}

bool coherence_gather(Command *command, const Access *accesses, uint32_t count, Side side) {
  if (side == SIDE_GPU && !command->has_refreshed && !refresh_imported(command)) return false;
  DeviceCommand *started = NULL;
  Exchange *awaited = NULL;
  bool is_alive = true;
  for (const Access *access = accesses; is_alive && access < accesses + count; access++) {
    if (!access->storage) continue;
    is_alive = start_exchange(command, access, side, &started);
    if (!awaited) awaited = access->storage->exchange;
  }
  if (is_alive && awaited) command_park(command, &awaited->waiting);
  submit_exchanges(started);
  return is_alive && !awaited && record_writes(command, accesses, count, side);
}
