/* Creating buffers and sub-buffers. */
#include "runtime/api/memory.h"
#include "runtime/api/properties.h"
#include "runtime/api/request.h"
#include "runtime/api/tensor.h"

static cl_int check_buffer_size(const Context *context, size_t size, const void *used_memory) {
  if (!size) return fail(CL_INVALID_BUFFER_SIZE, "the size is 0");
  if (size > context_max_allocation(context))
    return fail(CL_INVALID_BUFFER_SIZE, "the size %zu is above CL_DEVICE_MAX_MEM_ALLOC_SIZE, %llu", size,
                context_max_allocation(context));
  const AddressRange *range = address_map_find(&context->addresses, (uintptr_t)used_memory);
  if (is_allocation(range) && size > bytes_from(range, (uintptr_t)used_memory))
    return fail(CL_INVALID_BUFFER_SIZE, "the buffer would reach past the end of the allocation at host_ptr");
  if (is_on_gpu(range) || (range && range->kind == ADDRESS_FREED))
    return fail(CL_INVALID_HOST_PTR, "host_ptr lies in an allocation that is on the GPU, or has been freed");
  return CL_SUCCESS;
}

/* A size of 0 stands for the tensor's. */
static cl_int fit_tensor(const cl_mem_properties *properties, size_t *size) {
  if (!has_property(properties, CL_MEM_TENSOR_EXP)) return CL_SUCCESS;
  size_t needed = 0;
  TRY(check_tensor((void *)(uintptr_t)property_value(properties, CL_MEM_TENSOR_EXP, 0), &needed));
  if (!*size) *size = needed;
  if (*size >= needed) return CL_SUCCESS;
  return fail(CL_INVALID_BUFFER_SIZE, "the size is %zu, but the tensor takes %zu bytes", *size, needed);
}

static cl_int create_buffer(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                            void *host_ptr, Memory **buffer) {
  static const cl_properties known[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_MEM_TENSOR_EXP, 0};
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  size_t properties_size = 0;
  TRY(check_properties(properties, known, CL_INVALID_PROPERTY, &properties_size));
  bool wants_address = property_value(properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE);
  if (wants_address && !context_has_svm(owner))
    return fail(CL_INVALID_OPERATION, "only the CPU device gives buffers an address");
  TRY(check_memory_flags(flags));
  TRY(fit_tensor(properties, &size));
  TRY(check_buffer_size(owner, size, host_ptr));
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

static cl_int check_import_properties(const cl_import_properties_arm *list) {
  for (; list && *list; list += 2) {
    bool is_plain = list[0] == CL_IMPORT_TYPE_ARM ? list[1] == CL_IMPORT_TYPE_HOST_ARM
                                                  : list[0] == CL_IMPORT_TYPE_PROTECTED_ARM && !list[1];
    if (!is_plain)
      return fail(CL_INVALID_PROPERTY, "only the host's memory can be imported (CL_IMPORT_TYPE_HOST_ARM): the web has "
                                       "no dma_buf, Android hardware buffer or protected memory");
  }
  return CL_SUCCESS;
}

static cl_int import_memory(cl_context context, cl_mem_flags flags, const cl_import_properties_arm *properties,
                            void *memory, size_t size, Memory **buffer) {
  if (!find_context(context)) return CL_INVALID_CONTEXT;
  TRY(check_import_properties(properties));
  TRY(check_not_null(memory, "memory"));
  TRY(create_buffer(context, NULL, flags | CL_MEM_USE_HOST_PTR, size, memory, buffer));
  (*buffer)->storage->is_imported = true;
  return CL_SUCCESS;
}

cl_mem clImportMemoryARM(cl_context context, cl_mem_flags flags, const cl_import_properties_arm *properties,
                         void *memory, size_t size, cl_int *errcode_ret) {
  API_CALL;
  Memory *buffer = NULL;
  cl_int status = import_memory(context, flags, properties, memory, size, &buffer);
  return object_hand_over(buffer, status, errcode_ret);
}

static cl_int read_region(cl_buffer_create_type type, const void *info, cl_buffer_region *region) {
  if (type != CL_BUFFER_CREATE_TYPE_REGION && type != CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP)
    return fail(CL_INVALID_VALUE, "buffer_create_type is neither that of a region nor that of a tensor view");
  TRY(check_not_null(info, "buffer_create_info"));
  if (type == CL_BUFFER_CREATE_TYPE_REGION) {
    *region = *(const cl_buffer_region *)info;
    return CL_SUCCESS;
  }
  const cl_tensor_view_exp *view = info;
  region->origin = view->origin;
  return check_tensor(view->tensor_desc, &region->size);
}

static cl_int create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                                Memory **result) {
  Memory *parent = find_memory(buffer);
  if (!parent) return CL_INVALID_MEM_OBJECT;
  if (is_image(parent) || parent->parent)
    return fail(CL_INVALID_MEM_OBJECT, "a sub-buffer cannot be made of an image or of another sub-buffer");
  TRY(check_memory_flags(flags));
  TRY(inherit_flags(parent, &flags));
  cl_buffer_region region;
  TRY(read_region(type, info, &region));
  if (!region.size) return fail(CL_INVALID_BUFFER_SIZE, "the size is 0");
  TRY(check_range(parent, region.origin, region.size));
  if (region.origin % MEMORY_ALIGNMENT)
    return fail(CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin %zu is not a multiple of %d bytes", region.origin,
                MEMORY_ALIGNMENT);
  TRY(memory_new_view(parent, flags, region.origin, region.size, result));
  if (type == CL_BUFFER_CREATE_TYPE_REGION) return CL_SUCCESS;
  const cl_mem_properties properties[] = {CL_MEM_TENSOR_EXP, (uintptr_t)((const cl_tensor_view_exp *)info)->tensor_desc,
                                          0};
  keep_properties(*result, properties, sizeof properties);
  return CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                         const void *buffer_create_info, cl_int *errcode_ret) {
  API_CALL;
  Memory *result = NULL;
  cl_int status = create_sub_buffer(buffer, flags, buffer_create_type, buffer_create_info, &result);
  return object_hand_over(result, status, errcode_ret);
}
