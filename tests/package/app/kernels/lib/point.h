#pragma once
#define IDS "../ids.h"
#include IDS

typedef struct {
  float2 at;
  Id id;
} Point;
