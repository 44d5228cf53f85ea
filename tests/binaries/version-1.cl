/* version-1.clbin holds this, with a header that defines TABLE as {2, 3, 5, 7} and the option -DFACTOR=10, linked with
 * the SPIR-V of `int negate(int x) { return -x; }`. Its ready code is from an earlier compiler. Never make it anew. */
#include "table.h"

constant int table[] = TABLE;
int negate(int x);

kernel void scale(global int *out, int offset) {
  size_t i = get_global_id(0);
  out[i] = negate(table[i]) * FACTOR + offset;
}
