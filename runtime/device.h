/* What a device implements. Every operation returns at once and may be called on any thread; the runtime holds no
 * lock of its own while it calls one, so a device may report a completion before it returns. */
#ifndef WCL_RUNTIME_DEVICE_H
#define WCL_RUNTIME_DEVICE_H

#include "compiler/compiler.h"

typedef struct DeviceInfo {
  bool is_gpu;
  char name[128], vendor[64];
  uint32_t compute_units;
  uint32_t max_group_size, max_group_dimensions[3], preferred_group_multiple;
  uint32_t local_memory_size, constant_buffer_size;
  uint64_t global_memory_size, max_allocation_size;
  /* Kernels work on the host's memory: nothing is uploaded or downloaded, and SVM works. */
  bool shares_host_memory;
  /* Commands of one priority run in the order of their submission. So the runtime may submit one as soon as it has
   * submitted all that it waits for to this device; it cancels the command if one of those fails. */
  bool runs_in_order;
  /* In nanoseconds, of a clock of its own that it times commands by; else 0. */
  uint32_t timer_resolution;
  WclTarget target;
} DeviceInfo;

/* The bytes of one root memory object, on one device. Sub-buffers and images from buffers are ranges of it. */
typedef struct DeviceMemory {
  size_t size;
  /* On a device that shares the host's memory: the bytes. */
  uint8_t *host;
  /* The device's own, made on first use. */
  void *state;
} DeviceMemory;

/* One side of a transfer: `memory` at `offset`, or the host's memory at `host` + `offset` when `memory` is NULL. */
typedef struct DeviceLocation {
  DeviceMemory *memory;
  uint8_t *host;
  size_t offset, row_pitch, slice_pitch;
} DeviceLocation;

/* Any alignment. `region` is bytes, rows and slices. The places may be disjoint parts of the same memory. */
typedef struct DeviceCopy {
  DeviceLocation to, from;
  size_t region[3];
} DeviceCopy;

typedef struct DeviceFill {
  DeviceLocation to;
  size_t region[3];
  uint8_t pattern[128];
  uint32_t pattern_size;
} DeviceFill;

/* What a pointer slot points to: `size` bytes of local memory, a range of `memory`, or for other and null pointers
 * (when `memory` is NULL) the address `offset`. */
typedef struct DeviceBinding {
  DeviceMemory *memory;
  size_t offset, size;
  /* The bytes that stores may reach before that place, and from it on: SIZE_MAX for the host's memory at large. */
  size_t room_before, room_after;
} DeviceBinding;

/* Addresses in the host's memory, which ascend and do not overlap. */
typedef struct DeviceRange {
  uintptr_t start;
  size_t size;
} DeviceRange;

typedef struct DeviceRanges {
  const DeviceRange *items;
  uint32_t count;
} DeviceRanges;

/* Where a pointer that a kernel finds in memory may lead, besides the launch's bindings. */
typedef enum DeviceReach {
  REACH_BINDINGS,
  /* To the command's `allocations`: unified memory, device addresses and programs' variables. */
  REACH_ALLOCATIONS,
  /* Anywhere: the kernel was given a raw pointer of the host's, or SVM, which has system grain. */
  REACH_HOST
} DeviceReach;

/* An executable on one device. */
typedef struct DeviceProgram {
  const WclProgram *program;
  /* The device's own: its cache of generated code. */
  void *state;
  /* The runtime's, to be called with no lock held. It takes a WclStrayStore, and tells the user once. */
  void (*report_stray_store)(struct DeviceProgram *program, uint32_t kernel_index, uint32_t stray);
} DeviceProgram;

typedef struct DeviceLaunch {
  DeviceProgram *program;
  uint32_t kernel_index;
  /* Unused dimensions have size 1 and offset 0. No size is 0. The last group of a dimension may be partial. */
  uint32_t dimensions, global_offset[3], global_size[3], local_size[3];
  /* The user left the local size to us, and it came from choose_local_size. */
  bool local_size_is_free;
  /* The argument block, aligned to WCL_BLOCK_ALIGN. Its slots are not filled in. */
  uint8_t *arguments;
  /* One for each of the kernel's slots. */
  const DeviceBinding *bindings;
  DeviceReach reach;
} DeviceLaunch;

typedef struct DeviceCommand DeviceCommand;

/* Recorded commands, at least one, that run in order until one fails. Only their kinds and their unions are filled in.
 * They come again and again, perhaps in several sequences at once, so the device may keep a plan in each one's `state`.
 */
typedef struct DeviceSequence {
  DeviceCommand *const *commands;
  uint32_t count;
} DeviceSequence;

typedef enum DeviceCommandKind { DEVICE_COPY, DEVICE_FILL, DEVICE_LAUNCH, DEVICE_SEQUENCE } DeviceCommandKind;

typedef enum DeviceStatus {
  DEVICE_OK,
  DEVICE_OUT_OF_HOST_MEMORY,
  DEVICE_OUT_OF_MEMORY,
  DEVICE_FAULT, /* the kernel trapped, or its code could not be made */
  DEVICE_CANCELLED,
  DEVICE_LOST
} DeviceStatus;

/* The runtime owns the command, and keeps it and all that it points to alive until `finished`. */
struct DeviceCommand {
  DeviceCommandKind kind;
  union {
    DeviceCopy copy;
    DeviceFill fill;
    DeviceLaunch launch;
    DeviceSequence sequence;
  };
  /* On a device that shares the host's memory, for any of its launches with REACH_ALLOCATIONS. They stay alive. */
  DeviceRanges allocations;
  /* Higher runs sooner, where the device has a choice. */
  int priority;
  /* The submitter is about to wait, and will call `help`: waking a worker for a small command would be a waste. */
  bool caller_will_help;
  /* The submitter is the call that enqueued the command, and can spare a few microseconds to run it. */
  bool caller_may_run;
  /* Asks for the two times, in nanoseconds of host_now. They may be equal, on a coarse clock. */
  bool timed;
  uint64_t start_time, end_time;
  /* Set by the runtime at any time, to stop the command early. Kernels poll it. */
  _Atomic uint32_t cancelled;
  /* Each is called once, on any thread, with no lock of the device held. `started` may be NULL. `message` is a
   * sentence, valid during the call, or NULL for DEVICE_OK. */
  void (*started)(DeviceCommand *command);
  void (*finished)(DeviceCommand *command, DeviceStatus status, const char *message);
  /* The device's own. */
  DeviceCommand *next;
  void *state;
};

/* `info` is NULL when the device is absent, and then `reason` says why. Both are valid during the call. If a device
 * that was found is lost, it is called once more, with NULL and the reason, before the unfinished commands fail. */
typedef void DeviceFound(void *user, const DeviceInfo *info, const char *reason);

typedef struct DeviceDriver {
  /* Finds out whether the device exists. May be called again after it was absent or lost. */
  void (*discover)(DeviceFound *found, void *user);
  void (*choose_local_size)(const WclKernel *kernel, uint32_t dimensions, const uint32_t global_size[3],
                            uint32_t local_size[3]);
  /* The address at which kernels will see a program's segment, whose bytes are in `memory`. */
  uint32_t (*segment_address)(WclSegmentKind kind, const DeviceMemory *memory);
  /* The command runs without any further call: a device that batches flushes by itself, soon. */
  void (*submit)(DeviceCommand *command);
  /* Lets a thread that would otherwise sleep run submitted work. Returns whether it did any. May be NULL. */
  bool (*help)(void);
  /* Finishes the cancelled commands that are waiting behind others. May be NULL: they then end in their turn. */
  void (*drop_cancelled)(void);
  /* No unfinished command uses them. The device keeps no pointer to them after the call. */
  void (*release_memory)(DeviceMemory *memory);
  void (*release_program)(DeviceProgram *program);
  void (*release_recorded)(DeviceCommand *recorded);
} DeviceDriver;

/* There is at most one live device on each side, and memory has a copy for each. */
typedef enum Side { SIDE_HOST, SIDE_GPU, SIDE_COUNT } Side;

/* The runtime knows the drivers only through this table, which is in devices/drivers.c. */
extern const DeviceDriver *const device_drivers[SIDE_COUNT];

#endif
