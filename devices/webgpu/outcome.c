#include "devices/webgpu/device.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_SIZE = 2400 };

void outcome_fail(GpuOutcome *outcome, DeviceStatus status, const char *format, ...) {
  if (outcome->status != DEVICE_OK) return;
  *outcome = (GpuOutcome){status, malloc(MESSAGE_SIZE)};
  va_list arguments;
  va_start(arguments, format);
  if (outcome->message) (void)vsnprintf(outcome->message, MESSAGE_SIZE, format, arguments);
  va_end(arguments);
}

const char *outcome_message(const GpuOutcome *outcome) {
  if (outcome->status == DEVICE_OK) return NULL;
  return outcome->message ? outcome->message : "the command failed, and memory ran out";
}

void outcome_merge(GpuOutcome *into, const GpuOutcome *from) {
  if (from->status != DEVICE_OK) outcome_fail(into, from->status, "%s", outcome_message(from));
}

void outcome_clear(GpuOutcome *outcome) {
  free(outcome->message);
  *outcome = (GpuOutcome){0};
}
