#include "lib/point.h"

typedef long Id;
