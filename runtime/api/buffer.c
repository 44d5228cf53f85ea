/* Creating buffers and sub-buffers. */
#include "runtime/api/memory.h"
#include "runtime/api/properties.h"
#include "runtime/api/request.h"

static cl_int check_buffer_size(const Context *context, size_t size, const void *used_memory) {
  if (!size) return fail(CL_INVALID_BUFFER_SIZE, "the size is 0");
  if (size > context_max_allocation(context))
    return fail(CL_INVALID_BUFFER_SIZE, "the size %zu is above CL_DEVICE_MAX_MEM_ALLOC_SIZE, %llu", size,
                context_max_allocation(context));
  const AddressRange *svm = used_memory ? address_map_find(&context->addresses, used_memory) : NULL;
  if (svm && !svm->buffer && size > (size_t)(svm->start + svm->size - (const char *)used_memory))
    return fail(CL_INVALID_BUFFER_SIZE, "the buffer would reach past the end of the SVM allocation at host_ptr");
  return CL_SUCCESS;
}

static cl_int create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                            void *host_ptr, Memory **buffer) {
  static const cl_properties known[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 0};
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  size_t properties_size = 0;
  TRY(check_properties(properties, known, CL_INVALID_PROPERTY, &properties_size));
  bool wants_address = property_value(properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE);
  if (wants_address && !context_has_svm(owner))
    return fail(CL_INVALID_OPERATION, "only the CPU device gives buffers an address");
  TRY(check_memory_flags(flags));
  TRY(check_buffer_size(owner, size, flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL));
  TRY(check_host_ptr(flags, host_ptr));

  TRY(memory_new(owner, flags, size, host_ptr, buffer));
  keep_properties(*buffer, properties, properties_size);
  if (flags & CL_MEM_COPY_HOST_PTR)
    copy_on_host((Location){.memory = *buffer}, (Location){.host = host_ptr}, (size_t[]){size, 1, 1});
  return wants_address ? memory_give_address(*buffer) : CL_SUCCESS;
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret) {
  API_CALL;
  Memory *buffer = NULL;
  cl_int status = create_buffer(context, NULL, flags, size, host_ptr, &buffer);
  return object_hand_over(buffer, status, errcode_ret);
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                                    size_t size, void *host_ptr, cl_int *errcode_ret) {
  API_CALL;
  Memory *buffer = NULL;
  cl_int status = create_buffer(context, properties, flags, size, host_ptr, &buffer);
  return object_hand_over(buffer, status, errcode_ret);
}

static cl_int create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const cl_buffer_region *region, Memory **result) {
  Memory *parent = find_memory(buffer);
  if (!parent) return CL_INVALID_MEM_OBJECT;
  if (is_image(parent) || parent->parent)
    return fail(CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be made of an image or of another sub-buffer");
  TRY(check_memory_flags(flags));
  TRY(inherit_flags(parent, &flags));
  if (type != CL_BUFFER_CREATE_TYPE_REGION)
    return fail(CL_INVALID_VALUE, "buffer_create_type is not CL_BUFFER_CREATE_TYPE_REGION");
  TRY(check_not_null(region, "buffer_create_info"));
  if (!region->size) return fail(CL_INVALID_BUFFER_SIZE, "the size is 0");
  TRY(check_range(parent, region->origin, region->size));
  if (region->origin % MEMORY_ALIGNMENT)
    return fail(CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin %zu is not a multiple of %d bytes", region->origin,
                MEMORY_ALIGNMENT);
  return memory_new_view(parent, flags, region->origin, region->size, result);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                         const void *buffer_create_info, cl_int *errcode_ret) {
  API_CALL;
  Memory *result = NULL;
  cl_int status = create_sub_buffer(buffer, flags, buffer_create_type, buffer_create_info, &result);
  return object_hand_over(result, status, errcode_ret);
}
