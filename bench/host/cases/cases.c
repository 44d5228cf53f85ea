#include "cases.h"

#include <string.h>

const Range any = {0}, row_of_items = {GROUP, 0, 0}, tile_of_items = {TILE, TILE, 0};

Range line(size_t count) { return (Range){count, 0, 0}; }
Range square(size_t side) { return (Range){side, side, 0}; }

size_t chunk_count(const Bench *b) { return 32 * b->scale * b->scale * b->scale; }

cl_mem result(Bench *b, size_t size, Element element) {
  set_result(b, zeros(b, size), element);
  return b->result;
}

cl_mem random_buffer(Bench *b, size_t size) { return upload(b, random_bytes(b, size), size); }

cl_mem random_shorts(Bench *b, size_t count, int low, int high) {
  cl_short *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = (cl_short)(low + (int)(random_bits(b) % (uint32_t)(high - low + 1)));
  return upload(b, values, count * sizeof *values);
}

cl_mem random_doubles(Bench *b, size_t count) {
  double *values = allocate(count * sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = random_bits(b) / 3e9;
  return upload(b, values, count * sizeof *values);
}

const Case *find_case(const char *name) {
  const Case *const kinds[] = {algebra_cases,     array_cases,        integer_cases,         media_cases,
                               search_cases,      simulation_cases,   aside_algebra_cases,   aside_integer_cases,
                               aside_media_cases, aside_search_cases, aside_simulation_cases};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    for (const Case *c = kinds[i]; c->name; c++)
      if (strcmp(c->name, name) == 0) return c;
  return NULL;
}
