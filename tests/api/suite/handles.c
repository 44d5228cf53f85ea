/* Every function refuses a null, released, wrong-typed or made-up handle in its first place. */
#include "check.h"

static void refuse_as_context(void *bad) {
  const cl_int code = CL_INVALID_CONTEXT;
  const char *source = "";
  const cl_image_format format = {CL_RGBA, CL_FLOAT};
  const cl_image_desc desc = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 1};
  EQUAL(clRetainContext(bad), code);
  EQUAL(clReleaseContext(bad), code);
  EQUAL(clGetContextInfo(bad, CL_CONTEXT_DEVICES, 0, NULL, NULL), code);
  EQUAL(clSetContextDestructorCallback(bad, NULL, NULL), code);
  EQUAL(clSetDefaultDeviceCommandQueue(bad, device, queue), code);
  EQUAL(clGetSupportedImageFormats(bad, 0, CL_MEM_OBJECT_IMAGE2D, 0, NULL, NULL), code);
  REFUSED(clCreateCommandQueue(bad, device, 0, &error), code);
  REFUSED(clCreateCommandQueueWithProperties(bad, device, NULL, &error), code);
  REFUSED(clCreateBuffer(bad, 0, 4, NULL, &error), code);
  REFUSED(clCreateBufferWithProperties(bad, NULL, 0, 4, NULL, &error), code);
  REFUSED(clCreateImage(bad, 0, &format, &desc, NULL, &error), code);
  REFUSED(clCreateImageWithProperties(bad, NULL, 0, &format, &desc, NULL, &error), code);
  REFUSED(clCreateImage2D(bad, 0, &format, 1, 1, 0, NULL, &error), code);
  REFUSED(clCreateImage3D(bad, 0, &format, 1, 1, 2, 0, 0, NULL, &error), code);
  REFUSED(clCreatePipe(bad, 0, 1, 1, NULL, &error), code);
  REFUSED(clCreateSampler(bad, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &error), code);
  REFUSED(clCreateSamplerWithProperties(bad, NULL, &error), code);
  REFUSED(clCreateProgramWithSource(bad, 1, &source, NULL, &error), code);
  REFUSED(clCreateProgramWithIL(bad, source, 1, &error), code);
  REFUSED(clCreateProgramWithBinary(bad, 1, &device, SIZES(1), (const unsigned char **)&source, NULL, &error), code);
  REFUSED(clCreateProgramWithBuiltInKernels(bad, 1, &device, "k", &error), code);
  REFUSED(clLinkProgram(bad, 0, NULL, NULL, 0, NULL, NULL, NULL, &error), code);
  REFUSED(clCreateUserEvent(bad, &error), code);
  CHECK(!clSVMAlloc(bad, 0, 4, 0));
  clSVMFree(bad, info_text);
}

/* With a bad queue, or a good one and a bad memory object. */
static void refuse_memory_commands(void *on, void *memory, cl_int code) {
  const size_t *zero = SIZES(0), *one = SIZES(1, 1, 1);
  size_t pitch = 0;
  char *host = info_text;
  EQUAL(clEnqueueReadBuffer(on, memory, CL_TRUE, 0, 1, host, NO_EVENTS), code);
  EQUAL(clEnqueueWriteBuffer(on, memory, CL_TRUE, 0, 1, host, NO_EVENTS), code);
  EQUAL(clEnqueueReadBufferRect(on, memory, CL_TRUE, zero, zero, one, 0, 0, 0, 0, host, NO_EVENTS), code);
  EQUAL(clEnqueueWriteBufferRect(on, memory, CL_TRUE, zero, zero, one, 0, 0, 0, 0, host, NO_EVENTS), code);
  EQUAL(clEnqueueFillBuffer(on, memory, host, 1, 0, 1, NO_EVENTS), code);
  EQUAL(clEnqueueCopyBuffer(on, memory, memory, 0, 1, 1, NO_EVENTS), code);
  EQUAL(clEnqueueCopyBufferRect(on, memory, memory, zero, one, one, 0, 0, 0, 0, NO_EVENTS), code);
  EQUAL(clEnqueueReadImage(on, memory, CL_TRUE, zero, one, 0, 0, host, NO_EVENTS), code);
  EQUAL(clEnqueueWriteImage(on, memory, CL_TRUE, zero, one, 0, 0, host, NO_EVENTS), code);
  EQUAL(clEnqueueFillImage(on, memory, host, zero, one, NO_EVENTS), code);
  EQUAL(clEnqueueCopyImage(on, memory, memory, zero, zero, one, NO_EVENTS), code);
  EQUAL(clEnqueueCopyImageToBuffer(on, memory, memory, zero, one, 0, NO_EVENTS), code);
  EQUAL(clEnqueueCopyBufferToImage(on, memory, memory, 0, zero, one, NO_EVENTS), code);
  REFUSED(clEnqueueMapBuffer(on, memory, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS, &error), code);
  REFUSED(clEnqueueMapImage(on, memory, CL_TRUE, CL_MAP_READ, zero, one, &pitch, &pitch, NO_EVENTS, &error), code);
  EQUAL(clEnqueueUnmapMemObject(on, memory, host, NO_EVENTS), code);
  EQUAL(clEnqueueMigrateMemObjects(on, 1, (cl_mem *)&memory, 0, NO_EVENTS), code);
}

static void refuse_as_queue(void *bad) {
  const cl_int code = CL_INVALID_COMMAND_QUEUE;
  cl_event event = NULL;
  EQUAL(clRetainCommandQueue(bad), code);
  EQUAL(clReleaseCommandQueue(bad), code);
  EQUAL(clGetCommandQueueInfo(bad, CL_QUEUE_DEVICE, 0, NULL, NULL), code);
  EQUAL(clSetCommandQueueProperty(bad, 0, CL_TRUE, NULL), code);
  EQUAL(clFlush(bad), code);
  EQUAL(clFinish(bad), code);
  refuse_memory_commands(bad, new_buffer(16, NULL), code);
  EQUAL(clEnqueueNDRangeKernel(bad, NULL, 1, NULL, SIZES(1), NULL, NO_EVENTS), code);
  EQUAL(clEnqueueTask(bad, NULL, NO_EVENTS), code);
  EQUAL(clEnqueueNativeKernel(bad, NULL, NULL, 0, 0, NULL, NULL, NO_EVENTS), code);
  EQUAL(clEnqueueMarker(bad, &event), code);
  EQUAL(clEnqueueBarrier(bad), code);
  EQUAL(clEnqueueWaitForEvents(bad, 1, &event), code);
  EQUAL(clEnqueueMarkerWithWaitList(bad, NO_EVENTS), code);
  EQUAL(clEnqueueBarrierWithWaitList(bad, NO_EVENTS), code);
  EQUAL(clEnqueueSVMFree(bad, 0, NULL, NULL, NULL, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMemcpy(bad, CL_TRUE, info_text, last_report, 1, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMemFill(bad, info_text, "a", 1, 1, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMap(bad, CL_TRUE, CL_MAP_READ, info_text, 1, NO_EVENTS), code);
  EQUAL(clEnqueueSVMUnmap(bad, info_text, NO_EVENTS), code);
  EQUAL(clEnqueueSVMMigrateMem(bad, 0, NULL, NULL, 0, NO_EVENTS), code);
}

static void refuse_as_memory(void *bad) {
  const cl_int code = CL_INVALID_MEM_OBJECT;
  EQUAL(clRetainMemObject(bad), code);
  EQUAL(clReleaseMemObject(bad), code);
  EQUAL(clGetMemObjectInfo(bad, CL_MEM_SIZE, 0, NULL, NULL), code);
  EQUAL(clGetImageInfo(bad, CL_IMAGE_WIDTH, 0, NULL, NULL), code);
  EQUAL(clGetPipeInfo(bad, CL_PIPE_PACKET_SIZE, 0, NULL, NULL), code);
  EQUAL(clSetMemObjectDestructorCallback(bad, NULL, NULL), code);
  REFUSED(clCreateSubBuffer(bad, 0, CL_BUFFER_CREATE_TYPE_REGION, SIZES(0, 1), &error), code);
  refuse_memory_commands(queue, bad, code);
}

static void refuse_as_program(void *bad) {
  const cl_int code = CL_INVALID_PROGRAM;
  EQUAL(clRetainProgram(bad), code);
  EQUAL(clReleaseProgram(bad), code);
  EQUAL(clBuildProgram(bad, 0, NULL, NULL, NULL, NULL), code);
  EQUAL(clCompileProgram(bad, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL), code);
  REFUSED(clLinkProgram(context, 0, NULL, NULL, 1, (cl_program *)&bad, NULL, NULL, &error), code);
  EQUAL(clSetProgramReleaseCallback(bad, NULL, NULL), code);
  EQUAL(clSetProgramSpecializationConstant(bad, 0, 1, "a"), code);
  EQUAL(clGetProgramInfo(bad, CL_PROGRAM_SOURCE, 0, NULL, NULL), code);
  EQUAL(clGetProgramBuildInfo(bad, device, CL_PROGRAM_BUILD_LOG, 0, NULL, NULL), code);
  REFUSED(clCreateKernel(bad, "k", &error), code);
  EQUAL(clCreateKernelsInProgram(bad, 0, NULL, NULL), code);
}

static void refuse_as_kernel(void *bad) {
  const cl_int code = CL_INVALID_KERNEL;
  EQUAL(clRetainKernel(bad), code);
  EQUAL(clReleaseKernel(bad), code);
  REFUSED(clCloneKernel(bad, &error), code);
  EQUAL(clSetKernelArg(bad, 0, 1, "a"), code);
  EQUAL(clSetKernelArgSVMPointer(bad, 0, NULL), code);
  EQUAL(clSetKernelArgDevicePointerEXT(bad, 0, 0), code);
  EQUAL(clSetKernelExecInfo(bad, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL), code);
  EQUAL(clGetKernelInfo(bad, CL_KERNEL_NUM_ARGS, 0, NULL, NULL), code);
  EQUAL(clGetKernelArgInfo(bad, 0, CL_KERNEL_ARG_NAME, 0, NULL, NULL), code);
  EQUAL(clGetKernelWorkGroupInfo(bad, device, CL_KERNEL_WORK_GROUP_SIZE, 0, NULL, NULL), code);
  EQUAL(clGetKernelSubGroupInfo(bad, device, CL_KERNEL_MAX_NUM_SUB_GROUPS, 0, NULL, 0, NULL, NULL), code);
  EQUAL(clEnqueueNDRangeKernel(queue, bad, 1, NULL, SIZES(1), NULL, NO_EVENTS), code);
  EQUAL(clEnqueueTask(queue, bad, NO_EVENTS), code);
}

static void refuse_as_event(void *bad) {
  const cl_int code = CL_INVALID_EVENT;
  EQUAL(clRetainEvent(bad), code);
  EQUAL(clReleaseEvent(bad), code);
  EQUAL(clWaitForEvents(1, (cl_event *)&bad), code);
  EQUAL(clGetEventInfo(bad, CL_EVENT_CONTEXT, 0, NULL, NULL), code);
  EQUAL(clGetEventProfilingInfo(bad, CL_PROFILING_COMMAND_END, 0, NULL, NULL), code);
  EQUAL(clSetUserEventStatus(bad, CL_COMPLETE), code);
  EQUAL(clSetEventCallback(bad, CL_COMPLETE, NULL, NULL), code);
  EQUAL(clCancelCommandWASMCL(bad), code);
  EQUAL(clEnqueueWaitForEvents(queue, 1, (cl_event *)&bad), code);
  EQUAL(clEnqueueMarkerWithWaitList(queue, 1, (cl_event *)&bad, NULL), CL_INVALID_EVENT_WAIT_LIST);
}

static void refuse_as_sampler(void *bad) {
  EQUAL(clRetainSampler(bad), CL_INVALID_SAMPLER);
  EQUAL(clReleaseSampler(bad), CL_INVALID_SAMPLER);
  EQUAL(clGetSamplerInfo(bad, CL_SAMPLER_CONTEXT, 0, NULL, NULL), CL_INVALID_SAMPLER);
}

static void refuse_all(void (*refuse)(void *), void *doomed) {
  release(doomed);
  /* New objects must not come to answer to the old handle. */
  for (int i = 0; i < 5000; i++) OK(clReleaseEvent(clCreateUserEvent(context, NULL)));
  void *const handles[] = {NULL, doomed, device, info_text + 1, (void *)UINTPTR_MAX};
  for (size_t i = 0; i < COUNT_OF(handles); i++) refuse(handles[i]);
}

TEST(bad_handles_are_refused) {
  refuse_all(refuse_as_context, MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &error)));
  refuse_all(refuse_as_queue, new_queue(0));
  refuse_all(refuse_as_memory, new_buffer(16, NULL));
  refuse_all(refuse_as_program, new_program(""));
  refuse_all(refuse_as_kernel, new_kernel("kernel void k() {}", NULL));
  refuse_all(refuse_as_event, new_user_event());
  refuse_all(refuse_as_sampler, MADE(clCreateSamplerWithProperties(context, NULL, &error)));
}

TEST(objects_of_another_context_are_refused) {
  cl_context other = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &error));
  cl_mem foreign = MADE(clCreateBuffer(other, 0, 16, NULL, &error));
  cl_event events[] = {MADE(clCreateUserEvent(other, &error)), new_user_event()};
  refuse_memory_commands(queue, foreign, CL_INVALID_CONTEXT);
  EQUAL(clEnqueueBarrierWithWaitList(queue, 1, events, NULL), CL_INVALID_CONTEXT);
  EQUAL(clWaitForEvents(2, events), CL_INVALID_CONTEXT);
  cl_kernel kernel = new_kernel("kernel void k(global int *p) {}", NULL);
  EQUAL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&foreign), CL_INVALID_MEM_OBJECT);
  EQUAL(clEnqueueTask(MADE(clCreateCommandQueue(other, device, 0, &error)), kernel, NO_EVENTS), CL_INVALID_CONTEXT);
}
