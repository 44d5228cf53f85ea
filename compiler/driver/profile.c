/* A profiling build's counters, by source line. */
#include <stdlib.h>

#include "compiler/driver/program.h"

typedef struct Line {
  IrPosition position;
  WclCounter counter;
} Line;

typedef struct Reading {
  const WclProgram *program;
  const WclCounter *counters;
  WclProfileLine *lines;
  uint32_t count;
} Reading;

static int compare_lines(const void *left, const void *right) {
  IrPosition a = ((const Line *)left)->position;
  IrPosition b = ((const Line *)right)->position;
  return a.file != b.file ? a.file - b.file : (a.line > b.line) - (a.line < b.line);
}

/* A line with several counters, such as a loop's, has run as often as the busiest of them. */
static void read_lines(Compilation *c, void *data) {
  Reading *reading = data;
  const IrModule *module = program_module(c, reading->program);
  uint32_t count = module->counted.count;
  Line *sorted = NEW_ARRAY(c, Line, count);
  for (uint32_t i = 0; i < count; i++) sorted[i] = (Line){module->counted.items[i], reading->counters[i]};
  qsort(sorted, count, sizeof *sorted, compare_lines);
  for (uint32_t i = 0; i < count; i++) {
    IrPosition at = sorted[i].position;
    if (!i || compare_lines(&sorted[i - 1], &sorted[i]))
      reading->lines[reading->count++] = (WclProfileLine){module->files.items[at.file], at.line, {0}};
    WclCounter *total = &reading->lines[reading->count - 1].counter;
    WclCounter part = sorted[i].counter;
    uint64_t gathers = total->gathers + part.gathers;
    if (part.items > total->items || (part.items == total->items && part.lanes > total->lanes)) *total = part;
    total->gathers = gathers;
  }
}

uint32_t wcl_read_profile(const WclProgram *program, const WclCounter *counters, WclProfileLine *lines) {
  Compilation c = {0};
  Reading reading = {program, counters, lines, 0};
  compilation_run(&c, read_lines, &reading);
  compilation_destroy(&c);
  return reading.count;
}
