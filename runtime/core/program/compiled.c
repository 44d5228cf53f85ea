#include "runtime/core/program/compiled.h"

#include "runtime/core/platform/context.h"
#include "runtime/core/program/strays.h"

#include <stdlib.h>
#include <string.h>

static void destroy_compiled(Object *object) {
  Compiled *compiled = (Compiled *)object;
  address_map_remove(&compiled->variables);
  for (WclSegmentKind kind = 0; kind < WCL_SEGMENT_COUNT; kind++)
    if (compiled->segments[kind].owner) storage_destroy(&compiled->segments[kind]);
  profile_free(compiled->profile);
  monitor_unlock();
  if (compiled->code.state) compiled->device->driver->release_program(&compiled->code);
  if (compiled->code.program) wcl_free_program((WclProgram *)compiled->code.program);
  free(compiled->binary);
  free(compiled->has_strayed);
  monitor_lock();
}

static const ObjectClass compiled_class = {.destroy = destroy_compiled};

static Compiled *new_compiled(Context *context, Device *device, WclProgramKind kind) {
  Compiled *compiled = object_new(&compiled_class, sizeof *compiled, context);
  if (!compiled) return NULL;
  compiled->device = device;
  compiled->kind = kind;
  compiled->code.report_stray_store = report_stray_store;
  return compiled;
}

uint32_t compiled_segment_address(const Compiled *compiled, WclSegmentKind kind) {
  const Device *device = compiled->device;
  return device->driver->segment_address(kind, &compiled->segments[kind].copies[device->side]);
}

uintptr_t compiled_expose_variables(Compiled *compiled) {
  const DeviceMemory *bytes = &compiled->segments[WCL_SEGMENT_GLOBAL].copies[SIDE_HOST];
  if (!compiled->variables.map) {
    compiled->variables = (AddressRange){.node.key = (uintptr_t)bytes->host,
                                         .size = bytes->size,
                                         .kind = ADDRESS_VARIABLES,
                                         .owner = &compiled->object,
                                         .device = compiled->device};
    address_map_add(&compiled->object.context->addresses, &compiled->variables);
  }
  return (uintptr_t)bytes->host;
}

static void fill_segment(Compiled *compiled, WclSegmentKind kind) {
  const WclSegment *segment = wcl_segment(compiled->code.program, kind);
  uint8_t *bytes = compiled->segments[kind].copies[SIDE_HOST].host;
  if (segment->bytes)
    memcpy(bytes, segment->bytes, segment->size);
  else
    memset(bytes, 0, segment->size);
  for (uint32_t i = 0; i < segment->relocation_count; i++) {
    uint32_t address;
    memcpy(&address, bytes + segment->relocations[i].offset, sizeof address);
    address += compiled_segment_address(compiled, segment->relocations[i].target);
    memcpy(bytes + segment->relocations[i].offset, &address, sizeof address);
  }
}

static bool make_segments(Compiled *compiled) {
  for (WclSegmentKind kind = 0; kind < WCL_SEGMENT_COUNT; kind++) {
    const WclSegment *segment = wcl_segment(compiled->code.program, kind);
    if (!segment || !segment->size) continue;
    Storage *storage = &compiled->segments[kind];
    storage_init(storage, &compiled->object, segment->size, NULL);
    if (segment->align > storage->alignment) storage->alignment = segment->align;
    if (!storage_host_to_fill(storage)) return false;
  }
  for (WclSegmentKind kind = 0; kind < WCL_SEGMENT_COUNT; kind++)
    if (compiled->segments[kind].owner) fill_segment(compiled, kind);
  return true;
}

Compiled *compiled_from_program(Context *context, Device *device, WclProgram *program) {
  Compiled *compiled = new_compiled(context, device, wcl_program_kind(program));
  if (!compiled) {
    wcl_free_program(program);
    return NULL;
  }
  compiled->code.program = program;
  if (compiled->kind != WCL_EXECUTABLE || (make_segments(compiled) && profile_new(program, &compiled->profile)))
    return compiled;
  object_release(compiled);
  return NULL;
}

Compiled *compiled_from_binary(Context *context, Device *device, WclProgramKind kind, const void *binary, size_t size) {
  Compiled *compiled = new_compiled(context, device, kind);
  if (!compiled) return NULL;
  compiled->binary = duplicate_bytes(binary, size);
  compiled->binary_size = size;
  if (compiled->binary) return compiled;
  object_release(compiled);
  return NULL;
}

cl_int compiled_save(Compiled *compiled) {
  if (compiled->binary) return CL_SUCCESS;
  size_t size = 0;
  monitor_unlock();
  uint8_t *binary = wcl_save_binary(compiled->code.program, &size);
  monitor_lock();
  if (compiled->binary) {
    free(binary);
    return CL_SUCCESS;
  }
  if (!binary) return fail_out_of_memory();
  compiled->binary = binary;
  compiled->binary_size = size;
  return CL_SUCCESS;
}

int32_t compiled_find_kernel(const Compiled *compiled, const char *name, uint32_t likely_index) {
  uint32_t count = wcl_kernel_count(compiled->code.program);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t index = (likely_index + i) % count;
    if (strcmp(wcl_kernel(compiled->code.program, index)->name, name) == 0) return (int32_t)index;
  }
  return -1;
}
