/* Creating and describing images. */
#include "runtime/api/image.h"

#include "runtime/api/memory.h"
#include "runtime/api/properties.h"
#include "runtime/api/reply.h"
#include "runtime/api/request.h"
#include "runtime/core/memory/pixel.h"

#include <string.h>

typedef struct ImageRequest {
  cl_mem_flags flags;
  const cl_image_format *format;
  const cl_image_desc *desc;
  void *host_ptr;
  const cl_mem_properties *properties;
  /* The code for a pitch or a size of 0: the functions of OpenCL 1.1 have no descriptor to blame. */
  cl_int bad_layout;
} ImageRequest;

static bool is_image_type(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

static bool has_rows(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
}

static cl_int read_extent(const ImageRequest *request, size_t extent[3]) {
  const cl_image_desc *desc = request->desc;
  if (!desc) return fail(CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL");
  cl_mem_object_type type = desc->image_type;
  if (!is_image_type(type)) return fail(CL_INVALID_IMAGE_DESCRIPTOR, "0x%X is not a type of image", type);
  if (desc->num_mip_levels || desc->num_samples)
    return fail(CL_INVALID_IMAGE_DESCRIPTOR, "num_mip_levels and num_samples must be 0");
  bool is_3d = type == CL_MEM_OBJECT_IMAGE3D;
  extent[0] = desc->image_width;
  extent[1] = has_rows(type) ? desc->image_height : 1;
  extent[2] = is_3d ? desc->image_depth : is_image_array(type) ? desc->image_array_size : 1;
  size_t side = is_3d                                  ? MAX_IMAGE_3D_SIZE
                : type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? MAX_IMAGE_BUFFER_SIZE
                                                       : MAX_IMAGE_SIZE;
  size_t limits[] = {side, side, is_3d ? side : MAX_IMAGE_LAYERS};
  for (int i = 0; i < 3; i++)
    if (!extent[i] || extent[i] > limits[i])
      return fail(extent[i] ? CL_INVALID_IMAGE_SIZE : request->bad_layout, "the image's %s is %zu, not from 1 to %zu",
                  i == 0   ? "width"
                  : i == 1 ? "height"
                           : "depth or array size",
                  extent[i], limits[i]);
  return CL_SUCCESS;
}

/* The pitches of the memory that the user supplies, or dense ones. */
static cl_int read_pitches(const ImageRequest *request, bool has_memory, ImageLayout *layout, uint64_t *size) {
  bool is_sliced = has_slices(request->desc->image_type);
  size_t row_pitch = request->desc->image_row_pitch, slice_pitch = is_sliced ? request->desc->image_slice_pitch : 0;
  if (!has_memory && (row_pitch || slice_pitch))
    return fail(request->bad_layout, "without host_ptr the pitches must be 0");
  if ((uint64_t)(row_pitch | slice_pitch) >> 32) return fail(request->bad_layout, "a pitch has over 32 bits");
  size_t row = layout->extent[0] * layout->pixel_size;
  if (!row_pitch) row_pitch = row;
  if (row_pitch < row || row_pitch % layout->pixel_size)
    return fail(request->bad_layout, "the row pitch %zu is not a whole number of pixels that holds a row", row_pitch);
  uint64_t slice = (uint64_t)row_pitch * layout->extent[1];
  if (slice_pitch && (slice_pitch < slice || slice_pitch % row_pitch))
    return fail(request->bad_layout, "the slice pitch %zu is not a whole number of rows that holds a slice",
                slice_pitch);
  if (slice_pitch) slice = slice_pitch;
  layout->row_pitch = row_pitch;
  layout->slice_pitch = (size_t)slice;
  *size = slice * layout->extent[2];
  return CL_SUCCESS;
}

static cl_int create_view(const Context *context, const ImageRequest *request, ImageLayout *layout, Memory **image) {
  cl_mem_object_type type = request->desc->image_type;
  Memory *parent = object_lookup(&memory_class, request->desc->mem_object);
  if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER && type != CL_MEM_OBJECT_IMAGE2D)
    return fail(CL_INVALID_IMAGE_DESCRIPTOR, "only 1D buffer images and 2D images are made from a memory object");
  if (!parent || parent->object.context != context ||
      (is_image(parent) && (type != CL_MEM_OBJECT_IMAGE2D || parent->type != type)))
    return fail(CL_INVALID_IMAGE_DESCRIPTOR, "mem_object is not a buffer of this context, or a 2D image for another");
  cl_mem_flags flags = request->flags;
  TRY(inherit_flags(parent, &flags));
  uint64_t size = parent->size;
  if (!is_image(parent)) {
    TRY(read_pitches(request, true, layout, &size));
  } else if (memcmp(&parent->image.format, &layout->format, sizeof layout->format) == 0 &&
             memcmp(parent->image.extent, layout->extent, sizeof layout->extent) == 0) {
    *layout = parent->image;
  } else {
    return fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the image differs in format or size from the one it is made of");
  }
  if (size > parent->size)
    return fail(CL_INVALID_IMAGE_SIZE, "the image takes %llu bytes, but its buffer has %zu", size, parent->size);
  return memory_new_view(parent, flags, 0, (size_t)size, image);
}

static cl_int create_own(Context *context, const ImageRequest *request, ImageLayout *layout, Memory **image) {
  uint64_t size = 0;
  TRY(read_pitches(request, request->host_ptr, layout, &size));
  Location given = {NULL, request->host_ptr, 0, layout->row_pitch, layout->slice_pitch};
  size_t region[] = {layout->extent[0] * layout->pixel_size, layout->extent[1], layout->extent[2]};
  if (!(request->flags & CL_MEM_USE_HOST_PTR) && size <= SIZE_MAX) {
    layout->row_pitch = region[0];
    layout->slice_pitch = region[0] * region[1];
    size = layout->slice_pitch * region[2];
  }
  if (size > context_max_allocation(context))
    return fail(CL_INVALID_IMAGE_SIZE, "the image takes %llu bytes, more than CL_DEVICE_MAX_MEM_ALLOC_SIZE", size);
  TRY(memory_new(context, request->flags, (size_t)size, request->host_ptr, image));
  if (request->flags & CL_MEM_COPY_HOST_PTR)
    copy_on_host((Location){*image, NULL, 0, layout->row_pitch, layout->slice_pitch}, given, region);
  return CL_SUCCESS;
}

static cl_int create_image(cl_context context, const ImageRequest *request, Memory **image) {
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  if (!context_has_images(owner)) return fail(CL_INVALID_OPERATION, "no device of the context has images");
  size_t properties_size = 0;
  TRY(check_properties(request->properties, (cl_properties[]){0}, CL_INVALID_PROPERTY, &properties_size));
  TRY(check_memory_flags(request->flags));
  if (!request->format || !pixel_size(*request->format))
    return fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL, or not a format that OpenCL defines");
  ImageLayout layout = {.format = *request->format, .pixel_size = pixel_size(*request->format)};
  TRY(read_extent(request, layout.extent));
  bool is_view = request->desc->mem_object || request->desc->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (!is_view || !(request->flags & HOST_POINTER_FLAGS)) TRY(check_host_ptr(request->flags, request->host_ptr));
  if (!pixel_format_is_supported(layout.format))
    return fail(CL_IMAGE_FORMAT_NOT_SUPPORTED, "the format is not among those of clGetSupportedImageFormats");
  TRY(is_view ? create_view(owner, request, &layout, image) : create_own(owner, request, &layout, image));
  (*image)->type = request->desc->image_type;
  (*image)->image = layout;
  keep_properties(*image, request->properties, properties_size);
  return CL_SUCCESS;
}

static cl_mem hand_over_image(cl_context context, ImageRequest request, cl_int *errcode_ret) {
  Memory *image = NULL;
  cl_int status = create_image(context, &request, &image);
  return object_hand_over(image, status, errcode_ret);
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                   const cl_image_format *image_format, const cl_image_desc *image_desc, void *host_ptr,
                                   cl_int *errcode_ret) {
  API_CALL;
  ImageRequest request = {flags, image_format, image_desc, host_ptr, properties, CL_INVALID_IMAGE_DESCRIPTOR};
  return hand_over_image(context, request, errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *image_format,
                     const cl_image_desc *image_desc, void *host_ptr, cl_int *errcode_ret) {
  API_CALL;
  ImageRequest request = {flags, image_format, image_desc, host_ptr, NULL, CL_INVALID_IMAGE_DESCRIPTOR};
  return hand_over_image(context, request, errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format, size_t image_width,
                       size_t image_height, size_t image_row_pitch, void *host_ptr, cl_int *errcode_ret) {
  API_CALL;
  cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                        .image_width = image_width,
                        .image_height = image_height,
                        .image_row_pitch = image_row_pitch};
  return hand_over_image(context, (ImageRequest){flags, image_format, &desc, host_ptr, NULL, CL_INVALID_IMAGE_SIZE},
                         errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *image_format, size_t image_width,
                       size_t image_height, size_t image_depth, size_t image_row_pitch, size_t image_slice_pitch,
                       void *host_ptr, cl_int *errcode_ret) {
  API_CALL;
  if (image_depth == 1 && find_context(context))
    return no_object(fail(CL_INVALID_IMAGE_SIZE, "image_depth must be above 1"), errcode_ret);
  cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE3D,
                        .image_width = image_width,
                        .image_height = image_height,
                        .image_depth = image_depth,
                        .image_row_pitch = image_row_pitch,
                        .image_slice_pitch = image_slice_pitch};
  return hand_over_image(context, (ImageRequest){flags, image_format, &desc, host_ptr, NULL, CL_INVALID_IMAGE_SIZE},
                         errcode_ret);
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type image_type,
                                  cl_uint num_entries, cl_image_format *image_formats, cl_uint *num_image_formats) {
  API_CALL;
  const Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  TRY(check_memory_flags(flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
  if (!is_image_type(image_type)) return fail(CL_INVALID_VALUE, "0x%X is not a type of image", image_type);
  if (image_formats && !num_entries) return fail(CL_INVALID_VALUE, "num_entries is 0, but there is a list to fill");
  cl_uint count = context_has_images(owner) ? list_pixel_formats(image_formats, image_formats ? num_entries : 0) : 0;
  if (num_image_formats) *num_image_formats = count;
  return CL_SUCCESS;
}

cl_int clGetImageInfo(cl_mem image, cl_image_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
  API_CALL;
  const Memory *memory = find_memory(image);
  if (!memory) return CL_INVALID_MEM_OBJECT;
  if (!is_image(memory)) return fail(CL_INVALID_MEM_OBJECT, "a buffer is given where an image is wanted");
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  const ImageLayout *layout = &memory->image;
  switch (param_name) {
  case CL_IMAGE_FORMAT: return reply_bytes(reply, &layout->format, sizeof layout->format);
  case CL_IMAGE_ELEMENT_SIZE: return reply_size(reply, layout->pixel_size);
  case CL_IMAGE_ROW_PITCH: return reply_size(reply, layout->row_pitch);
  case CL_IMAGE_SLICE_PITCH: return reply_size(reply, has_slices(memory->type) ? layout->slice_pitch : 0);
  case CL_IMAGE_WIDTH: return reply_size(reply, layout->extent[0]);
  case CL_IMAGE_HEIGHT: return reply_size(reply, has_rows(memory->type) ? layout->extent[1] : 0);
  case CL_IMAGE_DEPTH: return reply_size(reply, memory->type == CL_MEM_OBJECT_IMAGE3D ? layout->extent[2] : 0);
  case CL_IMAGE_ARRAY_SIZE: return reply_size(reply, is_image_array(memory->type) ? layout->extent[2] : 0);
  case CL_IMAGE_BUFFER: return reply_object(reply, memory->parent && !is_image(memory->parent) ? memory->parent : NULL);
  case CL_IMAGE_NUM_MIP_LEVELS:
  case CL_IMAGE_NUM_SAMPLES: return reply_uint(reply, 0);
  default: return fail_unknown_query(param_name);
  }
}
