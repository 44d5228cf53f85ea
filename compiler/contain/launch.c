/* The work for each launch: its bounds, and the check of the proof. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/contain/proof.h"

enum { FEW_SPANS = 16 };

/* With room for an empty span before and after the others. */
static uint32_t table_length(uint32_t span_count) { return 2U << (31 - __builtin_clz(span_count + 1)); }

size_t store_bounds_size(const WclKernel *kernel, uint32_t other_count) {
  return sizeof(StoreBounds) +
         (kernel->slot_count + table_length(kernel->slot_count + other_count)) * sizeof(StoreSpan);
}

static int compare_starts(const void *left, const void *right) {
  uint32_t a = ((const StoreSpan *)left)->start, b = ((const StoreSpan *)right)->start;
  return (a > b) - (a < b);
}

void store_bounds_make_table(StoreBounds *bounds, const WclKernel *kernel, uint32_t other_count) {
  StoreSpan *table = bounds->spans + kernel->slot_count;
  uint32_t count = other_count, merged = 0;
  table[count++] = (StoreSpan){0};
  for (uint32_t i = 0; i < kernel->slot_count; i++)
    if (kernel->slots[i].space == WCL_GLOBAL) table[count++] = bounds->spans[i];
  /* Most launches have a few spans, for which qsort is slow. */
  if (count > FEW_SPANS) qsort(table, count, sizeof *table, compare_starts);
  for (uint32_t i = 1; i < count; i++) {
    StoreSpan span = table[i];
    uint32_t place = i;
    for (; place && table[place - 1].start > span.start; place--) table[place] = table[place - 1];
    table[place] = span;
  }
  for (uint32_t i = 1; i < count; i++) {
    uint32_t distance = table[i].start - table[merged].start;
    if (distance > table[merged].size)
      table[++merged] = table[i];
    else if (distance + table[i].size > table[merged].size)
      table[merged].size = distance + table[i].size;
  }
  bounds->table_length = table_length(merged);
  while (++merged < bounds->table_length) table[merged] = (StoreSpan){UINT32_MAX, 0};
}

bool claim_holds(const Claim *claim, Range offsets, const WclKernel *kernel, const LaunchFacts *launch) {
  StoreSpan span = {0, claim->size};
  uint32_t address = 0;
  if (!claim->size) {
    const WclSlot *slot = &kernel->slots[claim->slot];
    span = ((const StoreBounds *)(launch->arguments + kernel->block_size))->spans[claim->slot];
    if (slot->space != WCL_LOCAL) memcpy(&address, launch->arguments + slot->offset, sizeof address);
  }
  int64_t first = (int64_t)(uint32_t)(address - span.start) + claim->low, last = first + claim->high - claim->low;
  return (first + (int64_t)offsets.umin >= 0 && last + (int64_t)offsets.umax <= span.size) ||
         (first + offsets.smin >= 0 && last + offsets.smax <= span.size);
}

size_t store_proof_size(const StoreProof *proof) {
  return sizeof *proof + proof->step_count * sizeof(ProofStep) + proof->claim_count * sizeof(Claim);
}

bool store_proof_holds(const StoreProof *proof, const WclKernel *kernel, const LaunchFacts *launch) {
  Range few[128];
  Range *ranges = proof->step_count <= COUNT_OF(few) ? few : malloc(proof->step_count * sizeof *ranges);
  if (!ranges) return false;
  /* Most launches repeat the first, and then only their inputs take any work. */
  bool differs = false;
  for (uint32_t i = 0; i < proof->step_count; i++) {
    const ProofStep *step = &proof->steps[i];
    bool is_due = !step->is_fixed && (differs || step->step.rule == RULE_INPUT);
    ranges[i] = is_due ? evaluate_range_step(&step->step, ranges, launch) : step->range;
    differs |= is_due && !is_same_range(ranges[i], step->range);
  }
  const Claim *claims = (const Claim *)(proof->steps + proof->step_count);
  bool holds = true;
  for (uint32_t i = 0; holds && i < proof->claim_count; i++)
    holds = claim_holds(&claims[i], ranges[claims[i].step], kernel, launch);
  if (ranges != few) free(ranges);
  return holds;
}

void wcl_describe_stray_store(const WclKernel *kernel, uint32_t stray, char *text, size_t size) {
  const char *what = stray == WCL_STRAY_PRIVATE ? "outside a private variable"
                     : stray == WCL_STRAY_LOCAL ? "outside a local variable"
                                                : "through a pointer into none of its buffers";
  char named[160];
  if (stray >= WCL_STRAY_SLOT) {
    int32_t index = kernel->slots[stray - WCL_STRAY_SLOT].argument;
    const char *name = index < 0 ? NULL : kernel->arguments[index].name;
    if (name && *name)
      (void)snprintf(named, sizeof named, "outside its argument '%.120s'", name);
    else
      (void)snprintf(named, sizeof named, "outside its argument %d", index);
    what = index < 0 ? "outside the program's variables" : named;
  }
  (void)snprintf(text, size,
                 "kernel '%.120s' stores %s, and such stores are dropped; a checked build gives the line "
                 "({ check: true }, -wasmcl-check or WASMCL_CHECK=1)",
                 kernel->name, what);
}
