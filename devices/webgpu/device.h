/* What the parts of the GPU device share. Except where a comment says otherwise, they run on the main thread. */
#ifndef WCL_WEBGPU_DEVICE_H
#define WCL_WEBGPU_DEVICE_H

#include "devices/webgpu/glue.h"

#include <stddef.h>

#define CONTAINER_OF(pointer, Type, member) ((Type *)(void *)((char *)(pointer)-offsetof(Type, member)))

/* The first thing that went wrong. Starts zeroed. */
typedef struct GpuOutcome {
  DeviceStatus status;
  /* From malloc; NULL when there was no room for it. */
  char *message;
} GpuOutcome;

void outcome_fail(GpuOutcome *outcome, DeviceStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
const char *outcome_message(const GpuOutcome *outcome);
void outcome_merge(GpuOutcome *into, const GpuOutcome *from);
void outcome_clear(GpuOutcome *outcome);

typedef struct Gpu {
  GpuFacts facts;
  /* From this many work-items on, a quarter as many invocations still fill a large GPU. */
  uint32_t large_launch;
  /* With fewer, a thread that spins takes its core from the main thread or the driver. */
  bool has_spare_cores;
  /* Counts the devices that have been opened. Objects of an earlier one are useless. */
  uint32_t generation;
  /* Set from the loss of a device until the next is open. */
  GpuOutcome loss;
} Gpu;

extern Gpu gpu;

#endif
