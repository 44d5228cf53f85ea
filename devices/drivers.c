#include "runtime/device.h"

extern const DeviceDriver wasm_threads_driver, webgpu_driver;

const DeviceDriver *const device_drivers[SIDE_COUNT] = {
    [SIDE_HOST] = &wasm_threads_driver, [SIDE_GPU] = &webgpu_driver};
