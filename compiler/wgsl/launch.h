/* What the generated shaders and the code that launches them agree on. */
#ifndef WCL_WGSL_LAUNCH_H
#define WCL_WGSL_LAUNCH_H

#include "compiler/kernel/specialization.h"
#include "compiler/wgsl/wgsl.h"

/* The low part of the virtual address space. */
enum { ARGUMENTS_ADDRESS = 0x00010000, PRIVATE_ADDRESS = 0x00100000, LOCAL_ADDRESS = 0x02000000 };

/* The widest element of an array, and what every object is aligned to. */
enum { WIDEST_ELEMENT = 16 };

/* What every implementation of WebGPU offers. */
enum { DEFAULT_WORKGROUP_STORAGE = 16384, DEFAULT_STORAGE_BUFFERS = 8, PRIVATE_STORAGE = 8192 };

enum { FIRST_SLOT_OVERRIDE = 3, MOST_ITEMS_PER_INVOCATION = 4 };

/* The uniform block is this, a UniformPlace for each slot, and the argument block. emit/module.c declares the same. */
typedef struct UniformRange {
  uint32_t first_item[3], work_dim;
  /* The driver cannot know that these two are zeros, so it cannot simplify what uses them. */
  uint32_t first_group[3], zero_bits, global_size[3], zero;
  uint32_t global_offset[4], group_count[4], dispatch_size[4];
} UniformRange;

typedef struct UniformPlace {
  uint32_t address;
  /* The offset in the binding, in units of place_alignment. */
  uint32_t start;
  /* The address that the binding's first byte would have. */
  uint32_t origin;
  uint32_t padding;
} UniformPlace;

/* Below WIDEST_ELEMENT only for a pointer into the middle of a unified allocation. */
static inline uint32_t place_alignment(const WgslPlace *place) {
  return 1U << __builtin_ctz(place->offset | WIDEST_ELEMENT);
}

/* The fixed address of a segment's slot, or 0 for any other. */
uint32_t launch_segment_address(const WclSlot *slot);
Specialization launch_specialization(const WgslLaunch *launch);
static inline bool launch_uses_subgroups(const WgslLaunch *launch) {
  return launch->kernel->uses_sub_groups && launch->features.subgroup_sizes[0];
}
bool launch_has_uniform_groups(const WgslLaunch *launch);
/* Whether invocations may take several work-items each along dimension 0 or 1, and whether the range then keeps its
 * whole groups. */
typedef enum Fit { FIT_NOT, FIT_PARTLY, FIT_WHOLLY } Fit;
Fit launch_fit(const WgslLaunch *launch, uint32_t dimension);
/* Whether wgsl_binding_budget keeps a binding free for the scratch buffer. */
bool launch_allows_scratch(const WgslLaunch *launch);

#endif
