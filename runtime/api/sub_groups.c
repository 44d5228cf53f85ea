/* How a kernel's work-groups fall into sub-groups. */
#include "runtime/api/kernel.h"
#include "runtime/api/reply.h"

static cl_int count_items(const size_t *local_size, size_t bytes, uint64_t *items) {
  if (!local_size || !bytes || bytes > 3 * sizeof(size_t) || bytes % sizeof(size_t))
    return fail(CL_INVALID_VALUE, "input_value is not a local size of 1, 2 or 3 size_t");
  *items = 1;
  for (size_t i = 0; i < bytes / sizeof(size_t); i++) *items *= local_size[i];
  return CL_SUCCESS;
}

/* Zeros if no local size has that many. The room for the answer says how many dimensions it has. */
static cl_int reply_local_size(const Reply *reply, const WclKernel *code, const Device *device, size_t count) {
  const uint32_t *required = code->required_size;
  uint32_t limit = kernel_group_limit(code, device), size = code->sub_group_size;
  size_t dimensions = reply->value && reply->capacity < 3 * sizeof(size_t) ? reply->capacity / sizeof(size_t) : 3;
  size_t local_size[3] = {count * size, 1, 1};
  bool fits = count && count <= limit / size && local_size[0] <= device->info.max_group_dimensions[0];
  if (required[0]) fits = count == (limit - 1) / size + 1;
  if (code->required_sub_groups) fits &= count == code->required_sub_groups;
  for (size_t i = 0; i < 3; i++) {
    if (required[0]) local_size[i] = required[i];
    fits &= i < dimensions || local_size[i] == 1;
  }
  return reply_bytes(reply, fits ? local_size : (size_t[3]){0}, (dimensions ? dimensions : 1) * sizeof(size_t));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name,
                               size_t input_value_size, const void *input_value, size_t param_value_size,
                               void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  const Kernel *found = find_kernel(kernel);
  if (!found) return CL_INVALID_KERNEL;
  const Device *target = NULL;
  TRY(choose_kernel_device(found, device, &target));
  const WclKernel *code = kernel_on(found, target);
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  uint32_t size = code->sub_group_size;
  uint64_t items = 0;
  switch (param_name) {
  case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    TRY(count_items(input_value, input_value_size, &items));
    return reply_size(reply, size);
  case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
    TRY(count_items(input_value, input_value_size, &items));
    return reply_size(reply, (size_t)((items + size - 1) / size));
  case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
    if (!input_value || input_value_size != sizeof(size_t))
      return fail(CL_INVALID_VALUE, "input_value is not one size_t");
    return reply_local_size(reply, code, target, *(const size_t *)input_value);
  case CL_KERNEL_MAX_NUM_SUB_GROUPS: return reply_size(reply, (kernel_group_limit(code, target) - 1) / size + 1);
  case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return reply_size(reply, code->required_sub_groups);
  case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: return reply_size(reply, code->requires_sub_group_size ? size : 0);
  default: return fail_unknown_query(param_name);
  }
}

cl_int clGetKernelSubGroupInfoKHR(cl_kernel in_kernel, cl_device_id in_device, cl_kernel_sub_group_info param_name,
                                  size_t input_value_size, const void *input_value, size_t param_value_size,
                                  void *param_value, size_t *param_value_size_ret) {
  return clGetKernelSubGroupInfo(in_kernel, in_device, param_name, input_value_size, input_value, param_value_size,
                                 param_value, param_value_size_ret);
}
