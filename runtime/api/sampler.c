/* Samplers. */
#include "runtime/api/properties.h"
#include "runtime/api/reply.h"
#include "runtime/core/memory/memory.h"

#include <string.h>

/* `defaults` serve where the list says nothing. */
static cl_int create_sampler(cl_context context, const cl_sampler_properties *list, Sampler defaults,
                             Sampler **result) {
  static const cl_properties known[] = {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE,
                                        CL_SAMPLER_FILTER_MODE, 0};
  Context *owner = find_context(context);
  if (!owner) return CL_INVALID_CONTEXT;
  if (!context_has_images(owner)) return fail(CL_INVALID_OPERATION, "no device of the context has images");
  size_t size = 0;
  TRY(check_properties(list, known, CL_INVALID_VALUE, &size));
  cl_properties normalized = property_value(list, CL_SAMPLER_NORMALIZED_COORDS, defaults.normalized);
  cl_properties addressing = property_value(list, CL_SAMPLER_ADDRESSING_MODE, defaults.addressing);
  cl_properties filter = property_value(list, CL_SAMPLER_FILTER_MODE, defaults.filter);
  if (normalized > CL_TRUE) return fail(CL_INVALID_VALUE, "normalized_coords is neither CL_TRUE nor CL_FALSE");
  if (addressing < CL_ADDRESS_NONE || addressing > CL_ADDRESS_MIRRORED_REPEAT)
    return fail(CL_INVALID_VALUE, "0x%llX is not an addressing mode", addressing);
  if (filter != CL_FILTER_NEAREST && filter != CL_FILTER_LINEAR)
    return fail(CL_INVALID_VALUE, "0x%llX is not a filter mode", filter);

  Sampler *sampler = *result = object_new(&sampler_class, sizeof *sampler, owner);
  if (!sampler) return fail_out_of_memory();
  sampler->normalized = (cl_bool)normalized;
  sampler->addressing = (cl_addressing_mode)addressing;
  sampler->filter = (cl_filter_mode)filter;
  sampler->properties_size = size;
  if (size) memcpy(sampler->properties, list, size);
  return CL_SUCCESS;
}

cl_sampler clCreateSamplerWithProperties(cl_context context, const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret) {
  API_CALL;
  Sampler *sampler = NULL,
          defaults = {.normalized = CL_TRUE, .addressing = CL_ADDRESS_CLAMP, .filter = CL_FILTER_NEAREST};
  cl_int status = create_sampler(context, sampler_properties, defaults, &sampler);
  return object_hand_over(sampler, status, errcode_ret);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode,
                           cl_filter_mode filter_mode, cl_int *errcode_ret) {
  API_CALL;
  Sampler *sampler = NULL,
          given = {.normalized = normalized_coords, .addressing = addressing_mode, .filter = filter_mode};
  cl_int status = create_sampler(context, NULL, given, &sampler);
  return object_hand_over(sampler, status, errcode_ret);
}

cl_int clRetainSampler(cl_sampler sampler) {
  API_CALL;
  return object_retain_for_user(&sampler_class, sampler);
}

cl_int clReleaseSampler(cl_sampler sampler) {
  API_CALL;
  return object_release_for_user(&sampler_class, sampler);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size, void *param_value,
                        size_t *param_value_size_ret) {
  API_CALL;
  const Sampler *found = object_find(&sampler_class, sampler);
  if (!found) return CL_INVALID_SAMPLER;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  switch (param_name) {
  case CL_SAMPLER_REFERENCE_COUNT: return reply_uint(reply, found->object.user_references);
  case CL_SAMPLER_CONTEXT: return reply_object(reply, found->object.context);
  case CL_SAMPLER_NORMALIZED_COORDS: return reply_uint(reply, found->normalized);
  case CL_SAMPLER_ADDRESSING_MODE: return reply_uint(reply, found->addressing);
  case CL_SAMPLER_FILTER_MODE: return reply_uint(reply, found->filter);
  case CL_SAMPLER_PROPERTIES: return reply_bytes(reply, found->properties, found->properties_size);
  default: return fail_unknown_query(param_name);
  }
}
