#include "runtime/api/tensor.h"

#define REFUSE(...) fail(CL_INVALID_PROPERTY, "the tensor's " __VA_ARGS__)

/* A 4-bit element takes a byte. */
static const uint8_t element_sizes[] = {
    [CL_TENSOR_DTYPE_UINT4_EXP] = 1,    [CL_TENSOR_DTYPE_UINT8_EXP] = 1,     [CL_TENSOR_DTYPE_UINT16_EXP] = 2,
    [CL_TENSOR_DTYPE_UINT32_EXP] = 4,   [CL_TENSOR_DTYPE_UINT64_EXP] = 8,    [CL_TENSOR_DTYPE_INT4_EXP] = 1,
    [CL_TENSOR_DTYPE_INT8_EXP] = 1,     [CL_TENSOR_DTYPE_INT16_EXP] = 2,     [CL_TENSOR_DTYPE_INT32_EXP] = 4,
    [CL_TENSOR_DTYPE_INT64_EXP] = 8,    [CL_TENSOR_DTYPE_FP8E4M3_EXP] = 1,   [CL_TENSOR_DTYPE_FP8E5M2_EXP] = 1,
    [CL_TENSOR_DTYPE_FP16_EXP] = 2,     [CL_TENSOR_DTYPE_FP32_EXP] = 4,      [CL_TENSOR_DTYPE_FP64_EXP] = 8,
    [CL_TENSOR_DTYPE_BFLOAT16_EXP] = 2, [CL_TENSOR_DTYPE_COMPLEX64_EXP] = 8, [CL_TENSOR_DTYPE_COMPLEX128_EXP] = 16};

static cl_int check_tensor_properties(const cl_tensor_properties_exp *properties) {
  for (int i = 0; i < CL_MAX_TENSOR_PROPERTIES_EXP && properties[i] <= CL_TENSOR_PROPERTY_MUTABLE_LAYOUT_EXP; i++)
    if (!properties[i]) return CL_SUCCESS;
  return REFUSE("list of properties has an unknown one, or no end");
}

/* Counts in doubles, which are exact for every size that could be allocated. `strides` may be NULL. */
static cl_int count_blas_elements(const cl_tensor_desc_exp *tensor, const cl_tensor_dim_exp *leading,
                                  const cl_tensor_stride_exp *strides, double *count) {
  uint32_t left = (1U << tensor->rank) - 1;
  *count = 1;
  for (cl_uint i = 0; i + 1 < tensor->rank; i++) {
    if (leading[i] >= tensor->rank || !(left >> leading[i] & 1))
      return REFUSE("leading dimension %u is %u, which is beyond its rank or named twice", i, leading[i]);
    left &= ~(1U << leading[i]);
    *count *= (double)tensor->shape[leading[i]];
    if (!strides) continue;
    if ((double)strides[i] < *count) return REFUSE("stride %u is so short that elements would overlap", i);
    *count = (double)strides[i];
  }
  *count *= (double)tensor->shape[__builtin_ctz(left)];
  return CL_SUCCESS;
}

static cl_int count_elements(const cl_tensor_desc_exp *tensor, double *count) {
  const cl_tensor_layout_blas_exp *blas = tensor->layout;
  const cl_tensor_layout_blas_pitched_exp *pitched = tensor->layout;
  const cl_tensor_layout_ml_exp *ml = tensor->layout;
  switch (tensor->layout ? tensor->layout_type : CL_TENSOR_LAYOUT_OPAQUE_EXP) {
  case CL_TENSOR_LAYOUT_BLAS_EXP: return count_blas_elements(tensor, blas->leading_dims, NULL, count);
  case CL_TENSOR_LAYOUT_BLAS_PITCHED_EXP:
    return count_blas_elements(tensor, pitched->leading_dims, pitched->leading_strides, count);
  case CL_TENSOR_LAYOUT_ML_EXP:
    *count = 1;
    for (cl_uint i = 0; i < tensor->rank; i++) *count *= (double)tensor->shape[i];
    if (ml->ml_type >= CL_TENSOR_LAYOUT_ML_C_EXP && ml->ml_type <= CL_TENSOR_LAYOUT_ML_NHWC_EXP) return CL_SUCCESS;
    return REFUSE("ML layout %u is unknown", ml->ml_type);
  default: return REFUSE("layout is NULL, opaque or of an unknown type");
  }
}

cl_int check_tensor(const cl_tensor_desc_exp *tensor, size_t *size) {
  if (!tensor) return REFUSE("description is NULL");
  if (!tensor->rank || tensor->rank > CL_MEM_MAX_TENSOR_RANK_EXP)
    return REFUSE("rank is %u, not from 1 to %d", tensor->rank, CL_MEM_MAX_TENSOR_RANK_EXP);
  if (!tensor->dtype || tensor->dtype >= sizeof element_sizes) return REFUSE("type %u is unknown", tensor->dtype);
  for (cl_uint i = 0; i < tensor->rank; i++)
    if (!tensor->shape[i]) return REFUSE("dimension %u is 0", i);
  TRY(check_tensor_properties(tensor->properties));
  double count = 0;
  TRY(count_elements(tensor, &count));
  double bytes = count * element_sizes[tensor->dtype];
  *size = bytes < UINT32_MAX ? (size_t)bytes : UINT32_MAX;
  return CL_SUCCESS;
}
