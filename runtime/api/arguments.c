/* Setting a kernel's arguments. */
#include "runtime/api/launch.h"
#include "runtime/api/request.h"

#include <stdio.h>
#include <string.h>

cl_int fail_argument(cl_int code, const Kernel *kernel, cl_uint index, const char *problem) {
  const WclArgument *argument = &kernel->signature->arguments[index];
  return fail(code, "argument %u of '%s' (%s %s): %s", index, kernel->signature->name,
              argument->type_name ? argument->type_name : "", argument->name ? argument->name : "", problem);
}

static uint8_t *place_in_block(const Kernel *kernel, cl_uint index) {
  return kernel->block + kernel->signature->arguments[index].offset;
}

/* The object whose handle `value` points to, if it is of the class and of the kernel's context. */
static void *object_at(const Kernel *kernel, const ObjectClass *type, const void *value) {
  void *handle = NULL;
  memcpy((void *)&handle, value, sizeof handle);
  Object *object = object_lookup(type, handle);
  return object && object->context == kernel->object.context ? object : NULL;
}

static cl_int set_buffer(Kernel *kernel, cl_uint index, const void *value) {
  bool is_null = !value || memcmp(value, (void *)&(cl_mem){NULL}, sizeof(cl_mem)) == 0;
  const Memory *buffer = is_null ? NULL : object_at(kernel, &memory_class, value);
  if (!is_null && (!buffer || is_image(buffer)))
    return fail_argument(CL_INVALID_MEM_OBJECT, kernel, index, "the value is not a live buffer of this context");
  kernel->arguments[index] = (Argument){.is_set = true, .memory = buffer ? buffer->object.handle : NULL};
  return CL_SUCCESS;
}

static cl_int set_image(Kernel *kernel, cl_uint index, const void *value) {
  static const cl_mem_object_type types[] = {[WCL_IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
                                             [WCL_IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
                                             [WCL_IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                             [WCL_IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
                                             [WCL_IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                             [WCL_IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D};
  const WclArgument *argument = &kernel->signature->arguments[index];
  const Memory *image = object_at(kernel, &memory_class, value);
  if (!image || image->type != types[argument->image_kind])
    return fail_argument(CL_INVALID_MEM_OBJECT, kernel, index,
                         "the value is not a live image of this type and context");
  if ((image->flags & CL_MEM_WRITE_ONLY && argument->access != WCL_WRITE_ONLY) ||
      (image->flags & CL_MEM_READ_ONLY && argument->access != WCL_READ_ONLY))
    return fail_argument(CL_INVALID_ARG_VALUE, kernel, index, "the image's flags forbid the access that is declared");
  const ImageLayout *layout = &image->image;
  bool is_array = is_image_array(image->type);
  WclImage description = {.width = layout->extent[0],
                          .height = layout->extent[1],
                          .depth = is_array ? 1 : layout->extent[2],
                          .layers = is_array ? layout->extent[2] : 1,
                          .row_pitch = layout->row_pitch,
                          .slice_pitch = layout->slice_pitch,
                          .channel_order = layout->format.image_channel_order,
                          .channel_type = layout->format.image_channel_data_type};
  memcpy(place_in_block(kernel, index), &description, sizeof description);
  kernel->arguments[index] = (Argument){.is_set = true, .memory = image->object.handle};
  return CL_SUCCESS;
}

static cl_int set_sampler(Kernel *kernel, cl_uint index, const void *value) {
  /* From CL_ADDRESS_NONE on. */
  static const uint8_t addressing[] = {0, WCL_SAMPLER_CLAMP_TO_EDGE, WCL_SAMPLER_CLAMP, WCL_SAMPLER_REPEAT,
                                       WCL_SAMPLER_MIRRORED_REPEAT};
  const Sampler *sampler = object_at(kernel, &sampler_class, value);
  if (!sampler)
    return fail_argument(CL_INVALID_SAMPLER, kernel, index, "the value is not a live sampler of this context");
  uint32_t bits = (sampler->normalized ? WCL_SAMPLER_NORMALIZED : 0) |
                  addressing[sampler->addressing - CL_ADDRESS_NONE] |
                  (sampler->filter == CL_FILTER_LINEAR ? WCL_SAMPLER_LINEAR : WCL_SAMPLER_NEAREST);
  memcpy(place_in_block(kernel, index), &bits, sizeof bits);
  kernel->arguments[index].is_set = true;
  return CL_SUCCESS;
}

static cl_int set_local(Kernel *kernel, cl_uint index, size_t size, const void *value) {
  if (value) return fail_argument(CL_INVALID_ARG_VALUE, kernel, index, "a local pointer takes a size, and no value");
  kernel->arguments[index] = (Argument){.is_set = true, .size = size};
  return CL_SUCCESS;
}

cl_int set_kernel_arg(Kernel *kernel, cl_uint index, size_t size, const void *value) {
  TRY(check_argument_index(kernel, index));
  const WclArgument *argument = &kernel->signature->arguments[index];
  if (argument->kind == WCL_ARGUMENT_LOCAL) return set_local(kernel, index, size, value);
  if (!value && argument->kind != WCL_ARGUMENT_BUFFER)
    return fail_argument(CL_INVALID_ARG_VALUE, kernel, index, "arg_value is NULL");
  if (size != argument_size(argument)) {
    char problem[64];
    (void)snprintf(problem, sizeof problem, "it takes %zu bytes, but arg_size is %zu", argument_size(argument), size);
    return fail_argument(CL_INVALID_ARG_SIZE, kernel, index, problem);
  }
  if (argument->kind == WCL_ARGUMENT_BUFFER) return set_buffer(kernel, index, value);
  if (argument->kind == WCL_ARGUMENT_IMAGE) return set_image(kernel, index, value);
  if (argument->kind == WCL_ARGUMENT_SAMPLER) return set_sampler(kernel, index, value);
  memcpy(place_in_block(kernel, index), value, size);
  kernel->arguments[index].is_set = true;
  return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
  API_CALL;
  return set_kernel_arg(find_kernel(kernel), arg_index, arg_size, arg_value);
}
