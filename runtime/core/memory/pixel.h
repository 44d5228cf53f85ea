/* Image formats. */
#ifndef WCL_CORE_MEMORY_PIXEL_H
#define WCL_CORE_MEMORY_PIXEL_H

#include "runtime/core/base/opencl.h"

#include <stdbool.h>

/* In bytes; 0 for a format that OpenCL does not define. */
size_t pixel_size(cl_image_format format);
bool pixel_format_is_supported(cl_image_format format);
/* Writes up to `capacity` of the supported formats, and returns how many there are. */
cl_uint list_pixel_formats(cl_image_format *formats, cl_uint capacity);
/* Converts four floats or integers as write_imagef, write_imagei or write_imageui would. The format is supported. */
void pack_pixel(cl_image_format format, const void *color, void *pixel);

#endif
