/* Imported memory, and tensors. */
#include "check.h"

static cl_mem import(cl_import_properties_arm type, void *memory, size_t size) {
  const cl_import_properties_arm properties[] = {CL_IMPORT_TYPE_ARM, type, 0};
  return EXT(clImportMemoryARM)(context, CL_MEM_READ_WRITE, properties, memory, size, &error);
}

TEST(imported_memory_is_current_between_commands) {
  NEEDS("cl_arm_import_memory_host");
  cl_int input[64] = {0}, sums[64] = {0};
  cl_mem buffers[2];
  for (int i = 0; i < 2; i++) buffers[i] = MADE(import(CL_IMPORT_TYPE_HOST_ARM, i ? sums : input, sizeof input));
  cl_kernel kernel =
      new_kernel("kernel void k(global int *a, global int *b) { b[get_global_id(0)] += a[get_global_id(0)]; }", NULL);
  for (cl_uint i = 0; i < 2; i++) SET_ARG(kernel, i, cl_mem, buffers[i]);
  for (int round = 1; round <= 3; round++) {
    input[63] = round;
    sums[0] += 100;
    run_kernel(queue, kernel, 64);
    run_kernel(queue, kernel, 64);
    OK(clFinish(queue));
    CHECK(sums[0] == 100 * round && sums[63] == round * (round + 1));
  }
  OK(clEnqueueFillBuffer(queue, buffers[1], &(cl_int){9}, 4, 4, 4, NO_EVENTS));
  OK(clFinish(queue));
  CHECK(sums[0] == 300 && sums[1] == 9);
  REFUSED(import(CL_IMPORT_TYPE_HOST_ARM, NULL, 4), CL_INVALID_VALUE);
  REFUSED(import(CL_IMPORT_TYPE_DMA_BUF_ARM, input, 4), CL_INVALID_PROPERTY);
  CONTAINS(last_report, "no dma_buf");
}

static const cl_tensor_layout_blas_exp row_major = {{1}};
static const cl_tensor_desc_exp matrix = {.rank = 2,
                                          .dtype = CL_TENSOR_DTYPE_FP32_EXP,
                                          .shape = {3, 4},
                                          .layout = &row_major,
                                          .layout_type = CL_TENSOR_LAYOUT_BLAS_EXP};

static cl_mem create_tensor(const cl_tensor_desc_exp *tensor, size_t size) {
  const cl_mem_properties properties[] = {CL_MEM_TENSOR_EXP, (uintptr_t)tensor, 0};
  return clCreateBufferWithProperties(context, properties, 0, size, NULL, &error);
}

TEST(tensors_are_buffers_with_a_checked_description) {
  NEEDS("cl_exp_tensor");
  cl_mem whole = MADE(create_tensor(&matrix, 1024));
  cl_mem_properties properties[3] = {0};
  OK(clGetMemObjectInfo(whole, CL_MEM_PROPERTIES, sizeof properties, properties, NULL));
  EQUAL(properties[0], CL_MEM_TENSOR_EXP);
  cl_tensor_view_exp place = {128, &matrix};
  cl_mem view = MADE(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_TENSOR_VIEW_EXP, &place, &error));
  EQUAL(INFO(size_t, clGetMemObjectInfo, view, CL_MEM_SIZE), 48);
  cl_kernel kernel = new_kernel("kernel void k(global int *p) { p[get_global_id(0)] = get_global_id(0); }", NULL);
  SET_ARG(kernel, 0, cl_mem, view);
  run_kernel(queue, kernel, 12);
  EQUAL(read_int(whole, 32 + 11), 11);

  cl_tensor_desc_exp wrong[] = {matrix, matrix, matrix, matrix, matrix};
  wrong[0].rank = CL_MEM_MAX_TENSOR_RANK_EXP + 1;
  wrong[1].shape[1] = 0;
  wrong[2].properties[0] = 9;
  wrong[3].layout = NULL;
  wrong[4].layout = &(cl_tensor_layout_blas_exp){{2}};
  for (size_t i = 0; i < COUNT_OF(wrong); i++) REFUSED(create_tensor(&wrong[i], 48), CL_INVALID_PROPERTY);
  REFUSED(create_tensor(NULL, 48), CL_INVALID_PROPERTY);
}

OWN_TEST(the_size_of_a_tensor_follows_from_its_description) {
  cl_tensor_layout_blas_pitched_exp padded = {{1}, {6}};
  cl_tensor_desc_exp tensor = matrix;
  tensor.layout = &padded;
  tensor.layout_type = CL_TENSOR_LAYOUT_BLAS_PITCHED_EXP;
  EQUAL(INFO(size_t, clGetMemObjectInfo, MADE(create_tensor(&tensor, 0)), CL_MEM_SIZE), 3 * 6 * 4);
  REFUSED(create_tensor(&tensor, 48), CL_INVALID_BUFFER_SIZE);
  tensor.shape[0] = CL_ULONG_MAX;
  REFUSED(create_tensor(&tensor, 0), CL_INVALID_BUFFER_SIZE);
  padded.leading_strides[0] = 3;
  REFUSED(create_tensor(&tensor, 0), CL_INVALID_PROPERTY);
}
