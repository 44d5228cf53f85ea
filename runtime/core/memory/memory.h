/* Buffers, images and samplers. An image is rows of pixels in the same kind of storage as a buffer's. */
#ifndef WCL_CORE_MEMORY_MEMORY_H
#define WCL_CORE_MEMORY_MEMORY_H

#include "runtime/core/memory/mappings.h"
#include "runtime/core/platform/context.h"

enum { MAX_MEMORY_PROPERTIES = 5, MAX_SAMPLER_PROPERTIES = 7 };

typedef struct ImageLayout {
  cl_image_format format;
  size_t pixel_size;
  /* Width, height, and depth or layers; 1 where there is no such dimension. */
  size_t extent[3];
  size_t row_pitch, slice_pitch;
} ImageLayout;

struct Memory {
  Object object;
  cl_mem_object_type type;
  cl_mem_flags flags;
  cl_mem_properties properties[MAX_MEMORY_PROPERTIES];
  size_t properties_size;
  /* The object that this sub-buffer or image was made from. */
  Memory *parent;
  /* Its own, or that of its ancestor; the object starts at `offset` in it. */
  Storage *storage, own_storage;
  size_t offset, size;
  ImageLayout image;
  bool has_device_address;
  /* Of an allocation, or of a root buffer with a device address. */
  AddressRange address;
  Mappings mappings;
  Destructor *destructors;
};

typedef struct Sampler {
  Object object;
  cl_bool normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
  cl_sampler_properties properties[MAX_SAMPLER_PROPERTIES];
  size_t properties_size;
} Sampler;

extern const ObjectClass memory_class, sampler_class;

static inline Memory *find_memory(cl_mem handle) { return object_find(&memory_class, handle); }
static inline Range memory_range(const Memory *memory) { return (Range){0, memory->size}; }
static inline bool is_image(const Memory *memory) { return memory->type != CL_MEM_OBJECT_BUFFER; }
static inline bool is_image_array(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

/* With storage of its own, of which nothing is allocated yet. NULL when memory runs out. */
Memory *memory_new_buffer(Context *context, cl_mem_flags flags, size_t size);
/* Under CL_MEM_COPY_HOST_PTR it only allocates the host's copy, and the caller fills that. The caller releases
 * `*memory` even on failure. */
cl_int memory_new(Context *context, cl_mem_flags flags, size_t size, void *host_ptr, Memory **memory);
cl_int memory_new_view(Memory *parent, cl_mem_flags flags, size_t offset, size_t size, Memory **memory);
/* Makes a root buffer known by its address in the host's memory. */
cl_int memory_give_address(Memory *memory);

/* The object's bytes on the host, which need not be up to date; NULL when memory runs out. */
uint8_t *memory_host(Memory *memory);
cl_int fail_no_room(const Memory *memory);

#endif
