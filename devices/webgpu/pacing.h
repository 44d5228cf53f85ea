/* How many work-items of a shader go in one submission. Too many, and a watchdog resets the GPU: Windows waits two
 * seconds. Too few, and a large GPU is mostly idle. So a shader starts with a slice that any GPU takes in one wave, and
 * the sizes then follow the measured times, which are in nanoseconds. */
#ifndef WCL_WEBGPU_PACING_H
#define WCL_WEBGPU_PACING_H

#include "runtime/device.h"

/* How long a batch should keep the GPU: far below a watchdog's patience, and far above the cost of one more batch. */
enum { BATCH_TIME = 100000000 };

/* The time of a work-item, when the launch's integer arguments had this product. They are often counts of a loop. */
typedef struct Cost {
  double item_time, magnitude;
} Cost;

/* Starts zeroed. */
typedef struct Pace {
  Cost latest, at_largest_magnitude;
  /* What a slice takes however small it is. */
  double latency;
  double last_items, last_time;
  /* The latest slice took about as long as expected. */
  bool is_steady;
} Pace;

static inline bool pace_is_known(const Pace *pace) { return pace->latest.item_time > 0; }

Cost pace_predict(const Pace *pace, const DeviceLaunch *launch);
double pace_slice_items(const Pace *pace, Cost cost);
/* A batch that held `items` at the predicted cost took `batch_time`, which is `slowdown` times what was expected. */
void pace_learn(Pace *pace, Cost predicted, double items, double batch_time, double slowdown);

#endif
