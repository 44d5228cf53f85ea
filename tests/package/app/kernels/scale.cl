#include "lib/point.h"
#include <factor.h>
#ifndef __OPENCL_VERSION__
#include "host-only.h"
#endif

kernel void scale(global Point *points) {
  points[get_global_id(0)].at *= FACTOR;
  points[get_global_id(0)].id += STEP;
}
