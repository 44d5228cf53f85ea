/* Kernels and whole modules: entries, linking, and what a back end starts from. */
#ifndef WCL_IR_KERNEL_H
#define WCL_IR_KERNEL_H

#include "compiler/ir/ir.h"

/* Makes the entry of a kernel whose code is the ordinary function `body`. The front end has filled the first part of
 * `kernel` and of each argument; this lays out the argument block. `body` has a parameter for each argument: a
 * private pointer for an aggregate, a private pointer to a WclImage for an image, and an i32 for a sampler. */
IrFunction *ir_new_kernel_entry(IrFunction *body, WclKernel *kernel);

/* Copies the functions and variables of `from`, which it only reads, into `into`, and joins those that are not
 * internal by name. Logs an error for two definitions of one name, or declarations that disagree. */
void ir_link(IrModule *into, const IrModule *from);

/* Makes a linked module executable: reports what is undefined or recursive, optimizes, lays out the segments
 * (WCL_SEGMENT_COUNT of them) and completes each WclKernel. */
void ir_finish_module(IrModule *module, WclSegment *segments);

/* What is known about a launch when code is generated for it. Zeros mean that nothing is. */
typedef struct IrSpecialization {
  uint32_t local_size[3];
  /* Every group has the enqueued size. */
  bool uniform_groups;
  bool zero_offset;
  /* No two of the kernel's pointer slots overlap, unless it only reads both. */
  bool distinct_buffers;
  /* The argument block, from which the formats of images and the values of samplers are taken. */
  const uint8_t *arguments;
} IrSpecialization;

/* Copies one kernel of a finished module, which it only reads, with all that it calls, into a new module in `c`,
 * and optimizes it for the launch. Returns the entry. Only private and local variables are left: the others have
 * become offsets from the segments' pointer slots. No function but the entry holds a barrier. */
IrFunction *ir_extract_kernel(Compilation *c, const IrModule *module, uint32_t kernel_index,
                              const IrSpecialization *known);

#endif
