/* The WGSL back end, as the WebGPU device sees it. To run a kernel:
 *
 *   1. Give each buffer slot a storage binding, at most wgsl_binding_budget of them, and fill in a WgslLaunch.
 *   2. Look the launch's wgsl_key up in a cache; on a miss call wgsl_generate and make a pipeline.
 *   3. For each wgsl_next_dispatch, write a uniform block with wgsl_fill_uniform and dispatch.
 *
 * The entry point is `main`. All bindings are in group 0: the uniform block at WGSL_UNIFORM_BINDING, and storage
 * binding i at WGSL_FIRST_STORAGE_BINDING + i. A shader may leave some undeclared, so use an explicit layout. The
 * shaders need no optional feature but the launch's. Partial work-groups at the end of a range are their business. */
#ifndef WCL_WGSL_WGSL_H
#define WCL_WGSL_WGSL_H

#include "compiler/compiler.h"

enum {
  WGSL_UNIFORM_BINDING = 0,
  WGSL_FIRST_STORAGE_BINDING = 1,
  WGSL_MAX_BINDINGS = 32,
  /* The binding of a null pointer. */
  WGSL_NO_BINDING = 255,
  /* A binding's size is a multiple of this, and not 0: pad allocations. */
  WGSL_BINDING_GRANULE = 16,
  /* A sub-buffer's offset in its binding is a multiple of this. A slot's may be anything. */
  WGSL_OFFSET_ALIGN = 128
};

/* Kernels see one virtual 32-bit address space. The two segments keep their addresses from launch to launch. */
enum { WGSL_CONSTANTS_ADDRESS = 0x04000000, WGSL_GLOBALS_ADDRESS = 0x08000000, WGSL_BUFFERS_ADDRESS = 0x10000000 };

/* What one of the kernel's WclSlots points to. A local slot has only a size.
 *
 * Slots in the same GPUBuffer must share a binding: a buffer passed twice, or with its sub-buffers. Any others may,
 * when the device has copied them into one packed buffer. Bindings are numbered from 0, without gaps. */
typedef struct WgslPlace {
  uint32_t binding, offset, size;
} WgslPlace;

/* The optional parts of WGSL that a shader may use. */
typedef struct WgslFeatures {
  /* The least and the most; zeros without `subgroups` and `subgroup_id`. Any work-group may be rounded up to one row
   * of the most. */
  uint32_t subgroup_sizes[2];
  uint32_t has_packed_dot_products;
  /* Of NaN and a number, `min` and `max` give the number, which WGSL does not promise. */
  uint32_t has_numeric_extremes;
} WgslFeatures;

/* How much a launch gains from a shader that takes longer to compile, and that serves fewer other launches. */
typedef enum WgslScale {
  WGSL_SMALL,
  /* Loops are unrolled, and the shader depends on whether pitches are multiples of 4 or 16. */
  WGSL_MEDIUM,
  /* An invocation may also take several work-items. */
  WGSL_LARGE
} WgslScale;

typedef struct WgslLaunch {
  const WclKernel *kernel;
  /* Unused dimensions have size 1 and offset 0. */
  uint32_t dimensions, global_offset[3], global_size[3], local_size[3];
  /* The argument block. What its pointer slots hold is ignored. */
  const uint8_t *arguments;
  /* One for each of the kernel's slots. */
  const WgslPlace *places;
  /* The device's maxComputeWorkgroupStorageSize. Local memory beyond it goes to the scratch buffer, so the device
   * may report more local memory than the adapter has. */
  uint32_t workgroup_storage;
  /* The adapter is a real GPU, whose driver copes with larger shaders than a software one does. */
  bool is_hardware;
  WgslFeatures features;
  WgslScale scale;
} WgslLaunch;

/* How many of the device's `storage_buffers` per stage the slots may take: the scratch buffer may need one. Reads
 * only the sizes of the launch's local places. */
uint32_t wgsl_binding_budget(const WgslLaunch *launch, uint32_t storage_buffers);

/* Launches of one kernel with equal keys run the same shader. */
uint32_t wgsl_key_words(const WclKernel *kernel);
void wgsl_key(const WgslLaunch *launch, uint32_t *key);

typedef struct WgslShader {
  WclStatus status;
  /* From malloc; the caller frees both. `text` is NULL unless the status is WCL_OK, and `log` while it is empty. */
  char *text, *log;
  /* Includes the scratch buffer, which is the last. */
  uint32_t binding_count;
  /* Bit i is set when binding i is "storage", and clear when it is "read-only-storage". */
  uint32_t writable_bindings;
  /* When not 0, each work-group of a dispatch needs this many bytes of a scratch buffer, for private and local
   * arrays that WGSL cannot hold. Its contents do not matter, so one buffer serves all dispatches. */
  uint32_t scratch_per_group;
  /* The kernel looks at the addresses of buffers, so together they have to fit the address space. */
  bool uses_addresses;
  /* Where one is not 0, it replaces the launch's local size from step 3 on. */
  uint32_t local_size[2];
} WgslShader;

/* Takes a finished module. Without a launch it makes a shader for precompiled binaries, which serves every launch that
 * wgsl_generic_serves. That one's pipeline takes overrides by number: 0 to 2 are the local size, and 3 + i is the size
 * in bytes of slot i, for each local slot. */
struct IrModule;
WgslShader wgsl_generate(const struct IrModule *module, uint32_t kernel_index, const WgslLaunch *launch);
bool wgsl_generic_serves(const WgslLaunch *launch);

/* A box of work-groups. Starts zeroed. */
typedef struct WgslDispatch {
  uint32_t first_group[3], groups[3];
} WgslDispatch;

/* Steps to the next box of the range, or returns false. A box has at most 65,535 groups in a dimension, and at most
 * `max_groups` (1 or more) in all: as many as the scratch buffer has room for, or fewer to keep dispatches short. */
bool wgsl_next_dispatch(const WgslLaunch *launch, uint32_t max_groups, WgslDispatch *dispatch);

/* A multiple of 16. */
uint32_t wgsl_uniform_size(const WclKernel *kernel);
/* `block` is 4-byte aligned. Returns NULL, or a sentence on why the shader cannot run this launch. */
const char *wgsl_fill_uniform(const WgslShader *shader, const WgslLaunch *launch, const WgslDispatch *dispatch,
                              void *block);

/* For the driver, after finish_module: warns of each line where only a literal asks for slow, soft doubles. */
void wgsl_log_advice(const struct IrModule *module);

#endif
