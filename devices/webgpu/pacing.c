#include "devices/webgpu/pacing.h"

#include "devices/launch.h"

#include <math.h>
#include <string.h>

enum {
  LEAST_ITEMS = 1024,
  /* The first work-items may be cheaper than the rest, so slices grow in steps. */
  MAX_GROWTH = 64,
  /* A batch this short mostly measures the event loop. It can prove a shader fast, but not slow. */
  NOISE_TIME = 20000000,
  /* Slow work-items get slices of several waves, which fill the GPU, up to this time. */
  WAVES = 4,
  LONG_SLICE_TIME = 1000000000
};

static const double unknown_item_time = (double)BATCH_TIME / LEAST_ITEMS;

static double magnitude_of(const DeviceLaunch *launch) {
  const WclKernel *kernel = launch_kernel(launch);
  double product = 1;
  for (const WclArgument *argument = kernel->arguments; argument < kernel->arguments + kernel->argument_count;
       argument++) {
    if (argument->kind != WCL_ARGUMENT_VALUE || argument->size > sizeof(int64_t) || argument->size < sizeof(int32_t))
      continue;
    int32_t value;
    memcpy(&value, launch->arguments + argument->offset, sizeof value);
    const char *type = argument->layout ? argument->layout : "";
    if (value > 1 && !strstr(type, "float") && !strstr(type, "double")) product *= value;
  }
  return fmin(product, 1e300);
}

static double scaled(Cost cost, double magnitude) { return cost.item_time * fmax(magnitude / cost.magnitude, 1); }

static double item_time_at(const Pace *pace, double magnitude) {
  if (!pace_is_known(pace)) return unknown_item_time;
  double bound = fmin(scaled(pace->at_largest_magnitude, magnitude), unknown_item_time);
  return fmin(scaled(pace->latest, magnitude), fmax(bound, pace->latest.item_time));
}

Cost pace_predict(const Pace *pace, const DeviceLaunch *launch) {
  double magnitude = magnitude_of(launch);
  return (Cost){item_time_at(pace, magnitude), magnitude};
}

double pace_slice_items(const Pace *pace, Cost cost) {
  /* No slice is quicker than its latency, so one that is beyond the limit anyway may as well fill the GPU. */
  double patience = fmax(LONG_SLICE_TIME, 1.5 * pace->latency);
  return fmax(fmax(BATCH_TIME, fmin(WAVES * pace->latency, patience)) / cost.item_time, LEAST_ITEMS);
}

void pace_learn(Pace *pace, Cost predicted, double items, double batch_time, double slowdown) {
  double time = predicted.item_time * items * slowdown;
  bool shrank_in_vain = items * 1.5 < pace->last_items && time > 0.75 * pace->last_time && slowdown > 1.25;
  if (!pace_is_known(pace) || shrank_in_vain || time < pace->latency) pace->latency = time;
  pace->last_items = items;
  pace->last_time = time;
  pace->is_steady = slowdown > 0.5 && slowdown < 2;

  Cost cost = {predicted.item_time * fmax(slowdown, 1.0 / MAX_GROWTH), predicted.magnitude};
  if (batch_time < NOISE_TIME) cost.item_time = fmin(cost.item_time, item_time_at(pace, cost.magnitude));
  pace->latest = cost;
  if (2 * cost.magnitude >= pace->at_largest_magnitude.magnitude) pace->at_largest_magnitude = cost;
}
