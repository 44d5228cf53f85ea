/* Boils a result down to a hash of its bits, and for each of its blocks a sum in which every place has its own weight.
 */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCKS = 64 };

static double value_at(const void *values, size_t index, Element element) {
  switch (element) {
  case FLOATS: return ((const float *)values)[index];
  case DOUBLES: return ((const double *)values)[index];
  case INTS: return ((const int32_t *)values)[index];
  default: return ((const uint8_t *)values)[index];
  }
}

void print_digest(const void *values, size_t size, Element element) {
  static const size_t element_sizes[] = {[FLOATS] = 4, [DOUBLES] = 8, [INTS] = 4, [BYTES] = 1};
  uint32_t hash = 0;
  for (size_t i = 0; i < size / sizeof hash; i++) hash = (hash << 5 | hash >> 27) * 31 + ((const uint32_t *)values)[i];
  printf("\"hash\":%u,\"blocks\":[", hash);
  size_t count = size / element_sizes[element] / BLOCKS;
  for (size_t block = 0; block < BLOCKS; block++) {
    double sum = 0, squares = 0;
    for (size_t i = block * count; i < (block + 1) * count; i++) {
      uint32_t mixed = (uint32_t)i * 0x9e3779b1U;
      double weight = (double)((mixed ^ mixed >> 15) * 0x85ebca6bU >> 24) - 127.5;
      double term = weight * value_at(values, i, element);
      sum += term;
      squares += term * term;
    }
    /* The weights have random signs, so the sum's error is to its norm as the values' errors are to the values. */
    if (isfinite(squares))
      printf("%s[%.17g,%.9g]", block ? "," : "", sum, sqrt(squares));
    else
      printf("%s[null,null]", block ? "," : "");
  }
  printf("]");
}

void print_result(Bench *b) {
  size_t size = 0, side = 0;
  cl_mem_object_type type = 0;
  check(clGetMemObjectInfo(b->result, CL_MEM_TYPE, sizeof type, &type, NULL), "clGetMemObjectInfo");
  check(clGetMemObjectInfo(b->result, CL_MEM_SIZE, sizeof size, &size, NULL), "clGetMemObjectInfo");
  if (type != CL_MEM_OBJECT_BUFFER) {
    check(clGetImageInfo(b->result, CL_IMAGE_WIDTH, sizeof side, &side, NULL), "clGetImageInfo");
    size = side * side * sizeof(cl_uchar4);
  }
  void *values = allocate(size);
  const size_t origin[3] = {0}, region[] = {side, side, 1};
  check(side ? clEnqueueReadImage(b->queue, b->result, CL_TRUE, origin, region, 0, 0, values, 0, NULL, NULL)
             : clEnqueueReadBuffer(b->queue, b->result, CL_TRUE, 0, size, values, 0, NULL, NULL),
        "reading the result");
  print_digest(values, size, b->result_element);
  free(values);
}
