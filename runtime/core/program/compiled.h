/* What a compile, a link or a build gave for one device, or a binary that the user brought. It never changes once it
 * is shared, so builds and commands hold on to it while its program is built again. */
#ifndef WCL_CORE_PROGRAM_COMPILED_H
#define WCL_CORE_PROGRAM_COMPILED_H

#include "runtime/core/memory/addresses.h"
#include "runtime/core/memory/storage.h"
#include "runtime/core/program/profile.h"

typedef struct Compiled {
  Object object;
  Device *device;
  WclProgramKind kind;
  /* `code.program` is NULL for a binary that has not been loaded. */
  DeviceProgram code;
  /* NULL until it is asked for, unless the user brought it. */
  uint8_t *binary;
  size_t binary_size;
  /* Of an executable; those that it lacks have no owner. */
  Storage segments[WCL_SEGMENT_COUNT];
  AddressRange variables;
  /* NULL unless it is the executable of a profiling build. */
  Profile *profile;
  /* By kernel: whether a dropped store has been reported. NULL until one is. */
  bool *has_strayed;
} Compiled;

/* Both give NULL when memory runs out. The first takes over the program in any case. */
Compiled *compiled_from_program(Context *context, Device *device, WclProgram *program);
Compiled *compiled_from_binary(Context *context, Device *device, WclProgramKind kind, const void *binary, size_t size);

/* Makes `binary` if there is none, and releases the lock meanwhile. The caller holds a reference. */
cl_int compiled_save(Compiled *compiled);
uint32_t compiled_segment_address(const Compiled *compiled, WclSegmentKind kind);
/* Puts the global segment, which is on the host, in the context's map of addresses. Returns where it starts. */
uintptr_t compiled_expose_variables(Compiled *compiled);
/* The index of the kernel, or -1. */
int32_t compiled_find_kernel(const Compiled *compiled, const char *name, uint32_t likely_index);

#endif
