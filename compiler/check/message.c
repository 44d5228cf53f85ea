/* What a probe has recorded, as a sentence. */
#include <stdio.h>

#include "compiler/check/stamps.h"
#include "compiler/compiler.h"

static void describe_race(uint32_t stamp, char *text, size_t size) {
  char other[48] = "another work-item";
  uint32_t item = stamp & STAMP_SEVERAL_ITEMS;
  if (item != STAMP_SEVERAL_ITEMS) (void)snprintf(other, sizeof other, "work-item %u of its group", item);
  (void)snprintf(text, size, "which %s has %s with no barrier in between: a data race", other,
                 stamp & STAMP_WROTE ? "written" : "read");
}

static void describe_access(const WclChecks *checks, const WclProbe *probe, const WclFault *fault, char *text,
                            size_t size) {
  const char *verb = probe->kind == WCL_PROBE_READ || probe->kind == WCL_PROBE_RACING_READ ? "reads" : "writes";
  const char *unit = probe->size == 1 ? "byte" : "bytes";
  if (!fault->object || fault->object > checks->object_count) {
    (void)snprintf(text, size, "%s %u %s at address 0x%x, which is in no buffer or variable", verb, probe->size, unit,
                   fault->offset);
    return;
  }
  char problem[128];
  if (probe->kind != WCL_PROBE_READ && probe->kind != WCL_PROBE_WRITE)
    describe_race(fault->detail, problem, sizeof problem);
  else if (fault->detail)
    (void)snprintf(problem, sizeof problem, "whose size is %u", fault->detail);
  else
    (void)snprintf(problem, sizeof problem, "which is null");
  (void)snprintf(text, size, "%s %u %s at offset %d of %s, %s", verb, probe->size, unit, (int32_t)fault->offset,
                 checks->objects[fault->object - 1], problem);
}

bool wcl_describe_fault(const WclKernel *kernel, const WclFault *fault, char *text, size_t size) {
  if (!kernel->checks || !fault->probe || fault->probe > kernel->checks->probe_count) return false;
  const WclProbe *probe = &kernel->checks->probes[fault->probe - 1];
  char deed[400];
  if (probe->kind == WCL_PROBE_BARRIER)
    (void)snprintf(deed, sizeof deed, "waits at a barrier that only %u of the %u work-items of its group reach",
                   fault->offset, fault->detail);
  else
    describe_access(kernel->checks, probe, fault, deed, sizeof deed);
  (void)snprintf(text, size, "%swork-item (%u, %u, %u) of kernel '%s' %s", probe->place, fault->item[0], fault->item[1],
                 fault->item[2], kernel->name, deed);
  return true;
}
