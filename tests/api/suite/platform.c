/* The platform, its devices, contexts and queues, and the features that no device has. */
#include "check.h"

TEST(platform_describes_itself) {
  cl_uint count = 0;
  OK(clGetPlatformIDs(0, NULL, &count));
  EQUAL(count, 1);
  EQUAL(clGetPlatformIDs(0, &platform, NULL), CL_INVALID_VALUE);
  EQUAL(clGetPlatformIDs(1, NULL, NULL), CL_INVALID_VALUE);
  CONTAINS(INFO_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_VERSION), "OpenCL 3.1 ");
  SAME_TEXT(INFO_TEXT(clGetPlatformInfo, platform, CL_PLATFORM_NAME), "wasmcl");
  EQUAL(INFO_SIZE(clGetPlatformInfo, platform, CL_PLATFORM_NAME), sizeof "wasmcl");
  EQUAL(INFO(cl_version, clGetPlatformInfo, platform, CL_PLATFORM_NUMERIC_VERSION), CL_MAKE_VERSION(3, 1, 0));
  EQUAL(clGetPlatformInfo(platform, CL_PLATFORM_NAME, 3, info_text, NULL), CL_INVALID_VALUE);
  EQUAL(clGetPlatformInfo(platform, CL_DEVICE_NAME, 0, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clGetPlatformInfo((cl_platform_id)device, CL_PLATFORM_NAME, 0, NULL, NULL), CL_INVALID_PLATFORM);
  OK(clUnloadCompiler());
  OK(clUnloadPlatformCompiler(platform));
  EQUAL(clUnloadPlatformCompiler(NULL), CL_INVALID_PLATFORM);
}

TEST(extension_functions_are_found_by_name) {
  CHECK(clGetExtensionFunctionAddressForPlatform(platform, "clCreateProgramWithILKHR") ==
        (void *)clCreateProgramWithILKHR);
  CHECK(clGetExtensionFunctionAddress("clCancelCommandWASMCL") == (void *)clCancelCommandWASMCL);
  CHECK(!clGetExtensionFunctionAddressForPlatform(NULL, "clCreateProgramWithILKHR"));
  CHECK(!clGetExtensionFunctionAddress("clNoSuchFunction"));
  CHECK(!clGetExtensionFunctionAddress(NULL));
}

static void CL_CALLBACK count_call(void *counter) { ++*(atomic_int *)counter; }

TEST(devices_are_found_by_type) {
  cl_device_id found = NULL;
  cl_uint count = 9;
  OK(clGetDeviceIDs(platform, is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1, &found, &count));
  CHECK(found == device && count == 1);
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &found, &count));
  CHECK(found == device && count == 1);
  EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &found, &count), CL_DEVICE_NOT_FOUND);
  EQUAL(count, 0);
  EQUAL(clGetDeviceIDs(platform, is_cpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU, 1, &found, NULL),
        CL_DEVICE_NOT_FOUND);
  CONTAINS(clGetLastErrorWASMCL(), "WASMCL_DEVICE");
  EQUAL(clGetDeviceIDs(platform, 1 << 20, 1, &found, NULL), CL_INVALID_DEVICE_TYPE);
  EQUAL(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &found, NULL), CL_INVALID_VALUE);
  atomic_int calls = 0;
  OK(clDiscoverDevicesWASMCL(CL_DEVICE_TYPE_ALL, count_call, &calls));
  await_count(&calls, 1);
  EQUAL(clDiscoverDevicesWASMCL(CL_DEVICE_TYPE_ALL, NULL, NULL), CL_INVALID_VALUE);
  OK(clRetainDevice(device));
  OK(clReleaseDevice(device));
  OK(clReleaseDevice(device));
  EQUAL(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_REFERENCE_COUNT), 1);
  EQUAL(clRetainDevice(NULL), CL_INVALID_DEVICE);
  EQUAL(clReleaseDevice((cl_device_id)context), CL_INVALID_DEVICE);
}

TEST(device_answers_every_query) {
  for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED; name++) {
    bool is_unassigned = name == 0x105F || (name >= 0x106A && name <= 0x106E);
    if (!is_unassigned) OK(clGetDeviceInfo(device, name, sizeof info_text, info_text, NULL));
  }
  EQUAL(clGetDeviceInfo(device, CL_PLATFORM_NAME, 0, NULL, NULL), CL_INVALID_VALUE);
  EQUAL(clGetDeviceInfo(device, CL_DEVICE_TYPE, 4, info_text, NULL), CL_INVALID_VALUE);
  CHECK(INFO(cl_platform_id, clGetDeviceInfo, device, CL_DEVICE_PLATFORM) == platform);
  EQUAL(INFO(cl_uint, clGetDeviceInfo, device, CL_DEVICE_ADDRESS_BITS), 8 * sizeof(void *));
  CHECK(INFO(cl_ulong, clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= 32 << 20);
  CHECK(INFO(size_t, clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 128);
  EQUAL(INFO(cl_bitfield, clGetDeviceInfo, device, CL_DEVICE_SVM_CAPABILITIES) != 0, is_cpu);
}

TEST(extension_lists_agree) {
  cl_name_version entries[64];
  size_t size = 0, length = 0;
  OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof entries, entries, &size));
  const char *text = INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  for (size_t i = 0; i < size / sizeof *entries; i++) {
    CONTAINS(text, entries[i].name);
    length += strlen(entries[i].name) + 1;
  }
  EQUAL(length, strlen(text) + 1);
  OK(clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION, sizeof entries, entries, &size));
  for (size_t i = 0; i < size / sizeof *entries; i++) CONTAINS(text, entries[i].name);
}

TEST(timers_advance) {
  cl_ulong on_device = 0, before = 0, after = 0;
  OK(clGetDeviceAndHostTimer(device, &on_device, &before));
  sleep_milliseconds(3);
  OK(clGetHostTimer(device, &after));
  CHECK(on_device > 0 && after >= before + 2000000);
  EQUAL(clGetHostTimer(device, NULL), CL_INVALID_VALUE);
  EQUAL(clGetDeviceAndHostTimer(NULL, &on_device, &before), CL_INVALID_DEVICE);
}

TEST(absent_features_answer_as_specified) {
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  cl_uint count = 0;
  EQUAL(clCreateSubDevices(device, equally, 0, NULL, &count), CL_INVALID_VALUE);
  EQUAL(clCreateSubDevices(NULL, equally, 0, NULL, &count), CL_INVALID_DEVICE);
  EQUAL(clSetDefaultDeviceCommandQueue(context, device, queue), CL_INVALID_OPERATION);
  REFUSED(clCreatePipe(context, 0, 4, 4, NULL, &error), CL_INVALID_OPERATION);
  EQUAL(clGetPipeInfo(new_buffer(4, NULL), CL_PIPE_PACKET_SIZE, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
  REFUSED(clCreateProgramWithBuiltInKernels(context, 1, &device, "k", &error), CL_INVALID_VALUE);
  cl_kernel kernel = new_kernel("kernel void k() {}", NULL);
  cl_program program = INFO(cl_program, clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  EQUAL(clSetProgramReleaseCallback(program, NULL, NULL), CL_INVALID_OPERATION);
  EQUAL(clGetCommandQueueInfo(queue, CL_QUEUE_SIZE, 0, NULL, NULL), CL_INVALID_COMMAND_QUEUE);
  CHECK(!INFO(cl_command_queue, clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE_DEFAULT));
}

TEST(contexts_echo_their_properties) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
  const cl_device_id twice[] = {device, device};
  cl_context made = MADE(clCreateContext(properties, 2, twice, NULL, NULL, &error));
  EQUAL(INFO(cl_uint, clGetContextInfo, made, CL_CONTEXT_NUM_DEVICES), 1);
  CHECK(INFO(cl_device_id, clGetContextInfo, made, CL_CONTEXT_DEVICES) == device);
  EQUAL(INFO_SIZE(clGetContextInfo, made, CL_CONTEXT_PROPERTIES), sizeof properties);
  SAME_BYTES(INFO_TEXT(clGetContextInfo, made, CL_CONTEXT_PROPERTIES), properties, sizeof properties);
  EQUAL(INFO_SIZE(clGetContextInfo, context, CL_CONTEXT_PROPERTIES), 0);
  OK(clRetainContext(made));
  EQUAL(INFO(cl_uint, clGetContextInfo, made, CL_CONTEXT_REFERENCE_COUNT), 2);
  OK(clReleaseContext(made));
  made = MADE(clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, &error));
  CHECK(INFO(cl_device_id, clGetContextInfo, made, CL_CONTEXT_DEVICES) == device);
}

TEST(bad_contexts_are_refused) {
  const cl_context_properties p = (cl_context_properties)platform;
  const cl_context_properties unknown[] = {1, 1, 0}, wrong[] = {CL_CONTEXT_PLATFORM, 5, 0},
                              repeated[] = {CL_CONTEXT_PLATFORM, p, CL_CONTEXT_PLATFORM, p, 0};
  REFUSED(clCreateContext(unknown, 1, &device, NULL, NULL, &error), CL_INVALID_PROPERTY);
  REFUSED(clCreateContext(wrong, 1, &device, NULL, NULL, &error), CL_INVALID_PLATFORM);
  REFUSED(clCreateContext(repeated, 1, &device, NULL, NULL, &error), CL_INVALID_PROPERTY);
  REFUSED(clCreateContext(NULL, 0, &device, NULL, NULL, &error), CL_INVALID_VALUE);
  REFUSED(clCreateContext(NULL, 1, &device, NULL, &error, &error), CL_INVALID_VALUE);
  REFUSED(clCreateContext(NULL, 1, (cl_device_id *)&queue, NULL, NULL, &error), CL_INVALID_DEVICE);
  REFUSED(clCreateContextFromType(NULL, CL_DEVICE_TYPE_ACCELERATOR, NULL, NULL, &error), CL_DEVICE_NOT_FOUND);
  REFUSED(clCreateContextFromType(NULL, 0, NULL, NULL, &error), CL_INVALID_DEVICE_TYPE);
  EQUAL(clSetContextDestructorCallback(context, NULL, NULL), CL_INVALID_VALUE);
}

static char destruction_order[8];

static void CL_CALLBACK note_letter(cl_context destroyed, void *letter) {
  (void)destroyed;
  destruction_order[strlen(destruction_order)] = *(char *)letter;
}

TEST(context_outlives_its_objects_and_calls_destructors_in_reverse) {
  cl_context made = MADE(clCreateContext(NULL, 1, &device, NULL, NULL, &error));
  cl_mem buffer = MADE(clCreateBuffer(made, 0, 4, NULL, &error));
  OK(clSetContextDestructorCallback(made, note_letter, "a"));
  OK(clSetContextDestructorCallback(made, note_letter, "b"));
  release(made);
  SAME_TEXT(destruction_order, "");
  EQUAL(clReleaseContext(made), CL_INVALID_CONTEXT);
  release(buffer);
  SAME_TEXT(destruction_order, "ba");
}

TEST(errors_reach_the_callback_as_sentences) {
  EQUAL(clEnqueueReadBuffer(queue, new_buffer(16, NULL), CL_TRUE, 8, 9, info_text, NO_EVENTS), CL_INVALID_VALUE);
  SAME_TEXT(last_report, "clEnqueueReadBuffer: 9 bytes at offset 8 do not fit in a buffer of 16");
  SAME_TEXT(clGetLastErrorWASMCL(), "9 bytes at offset 8 do not fit in a buffer of 16");
}

TEST(queues_echo_their_properties) {
  const cl_queue_properties properties[] = {CL_QUEUE_PRIORITY_KHR, CL_QUEUE_PRIORITY_LOW_KHR, CL_QUEUE_PROPERTIES,
                                            CL_QUEUE_PROFILING_ENABLE, 0};
  cl_command_queue made = MADE(clCreateCommandQueueWithProperties(context, device, properties, &error));
  EQUAL(INFO_SIZE(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY), sizeof properties);
  SAME_BYTES(INFO_TEXT(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY), properties, sizeof properties);
  EQUAL(INFO_SIZE(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES_ARRAY), 0);
  CHECK(INFO(cl_context, clGetCommandQueueInfo, made, CL_QUEUE_CONTEXT) == context);
  CHECK(INFO(cl_device_id, clGetCommandQueueInfo, made, CL_QUEUE_DEVICE) == device);
  OK(clRetainCommandQueue(made));
  EQUAL(INFO(cl_uint, clGetCommandQueueInfo, made, CL_QUEUE_REFERENCE_COUNT), 2);
  OK(clReleaseCommandQueue(made));
  cl_command_queue_properties old = 0;
  OK(clSetCommandQueueProperty(made, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_TRUE, &old));
  EQUAL(old, CL_QUEUE_PROFILING_ENABLE);
  EQUAL(INFO(cl_bitfield, clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES),
        old | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  EQUAL(clSetCommandQueueProperty(made, 1 << 20, CL_TRUE, NULL), CL_INVALID_VALUE);
}

TEST(bad_queues_are_refused) {
  const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                           CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0},
                            bad_priority[] = {CL_QUEUE_PRIORITY_KHR, 3, 0}, sized[] = {CL_QUEUE_SIZE, 64, 0};
  REFUSED(clCreateCommandQueueWithProperties(context, device, on_device, &error), CL_INVALID_QUEUE_PROPERTIES);
  REFUSED(clCreateCommandQueueWithProperties(context, device, bad_priority, &error), CL_INVALID_VALUE);
  REFUSED(clCreateCommandQueueWithProperties(context, device, sized, &error), CL_INVALID_VALUE);
  REFUSED(clCreateCommandQueue(context, device, 1 << 20, &error), CL_INVALID_VALUE);
  REFUSED(clCreateCommandQueue(context, NULL, 0, &error), CL_INVALID_DEVICE);
  REFUSED(clCreateCommandQueue(NULL, device, 0, &error), CL_INVALID_CONTEXT);
}
