/* Addressing a part of an image. */
#ifndef WCL_API_IMAGE_H
#define WCL_API_IMAGE_H

#include "runtime/core/commands/transfer.h"

/* Checks an origin and a region in pixels, and gives their place and their size in bytes, rows and slices. The
 * layers of any array count as slices. */
cl_int locate_in_image(Memory *image, const size_t *origin, const size_t *region, Location *place, size_t bytes[3]);

static inline bool has_slices(cl_mem_object_type type) { return is_image_array(type) || type == CL_MEM_OBJECT_IMAGE3D; }

#endif
