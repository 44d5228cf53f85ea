#include "scenarios.h"

enum { COUNT = 64, MAX_OBJECTS = 16 };

typedef struct Scene {
  cl_int status;
  cl_context context;
  cl_command_queue queues[2];
  Owned objects[MAX_OBJECTS];
  size_t object_count;
} Scene;

#define STEP(scene, call) ((scene)->status = (scene)->status ? (scene)->status : (call))
/* For a call that is given `&scene->status`. */
#define MAKE(scene, call) ((scene)->status ? NULL : add_object(scene, OWNED(call))->object)

const char round_source[] = "constant int steps[] = {1, 2};"
                            "kernel void k(global int *p, int n) { p[get_global_id(0)] += steps[n]; }";

static char printed[16];
static atomic_int callbacks_set, callbacks_run;

static Owned *add_object(Scene *s, Owned owned) {
  s->objects[s->object_count] = owned;
  return &s->objects[s->object_count++];
}

static void CL_CALLBACK collect_text(const char *text, size_t length, size_t complete, void *user_data) {
  (void)complete, (void)user_data;
  strncat(printed, text, length);
}

static void CL_CALLBACK on_complete(cl_event event, cl_int status, void *user_data) {
  (void)event, (void)status, (void)user_data;
  callbacks_run++;
}

static void CL_CALLBACK on_destruction(cl_mem memory, void *user_data) {
  (void)memory, (void)user_data;
  callbacks_run++;
}

static void open_queues(Scene *s, bool crosses) {
  const cl_device_id devices[] = {device, crosses && gpu_device ? gpu_device : device};
  for (int i = 0; i < 2; i++)
    s->queues[i] = MAKE(s, clCreateCommandQueueWithProperties(s->context, devices[i], NULL, &s->status));
}

static void open_context(Scene *s) {
  const cl_context_properties properties[] = {CL_PRINTF_CALLBACK_ARM, (cl_context_properties)collect_text, 0};
  const cl_device_id devices[] = {device, gpu_device};
  s->context = MAKE(s, clCreateContext(properties, gpu_device ? 2 : 1, devices, NULL, NULL, &s->status));
}

static cl_int close_scene(Scene *s) {
  for (int i = 0; i < 2; i++)
    if (s->queues[i]) clFinish(s->queues[i]);
  while (s->object_count) let_go(&s->objects[--s->object_count]);
  /* An upload may outlive the command that failed beside it, and holds its buffer meanwhile. */
  await_count(&callbacks_run, callbacks_set);
  return s->status;
}

static cl_program from_source(Scene *s, const char *source) {
  return MAKE(s, clCreateProgramWithSource(s->context, 1, &source, NULL, &s->status));
}

static cl_kernel kernel_of(Scene *s, cl_program program, const char *options) {
  STEP(s, clBuildProgram(program, 1, &device, options, NULL, NULL));
  return MAKE(s, clCreateKernel(program, "k", &s->status));
}

/* Runs one work-item, whose first argument points to 40, and expects 42 there afterwards. */
static void expect_answer(Scene *s, cl_kernel kernel) {
  cl_int value = 40;
  cl_mem buffer = MAKE(s, clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, &s->status));
  STEP(s, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
  STEP(s, clEnqueueTask(s->queues[0], kernel, NO_EVENTS));
  STEP(s, clEnqueueReadBuffer(s->queues[0], buffer, CL_TRUE, 0, sizeof value, &value, NO_EVENTS));
  if (!s->status) EQUAL(value, 42);
}

cl_int run_in(cl_context own, cl_program program, bool crosses) {
  Scene *s = &(Scene){.context = own};
  cl_int values[COUNT] = {[COUNT - 1] = 40};
  const cl_buffer_region half = {sizeof values / 2, sizeof values / 2};
  open_queues(s, crosses);
  cl_kernel kernel = MAKE(s, clCreateKernel(program, "k", &s->status));
  cl_mem parent = MAKE(s, clCreateBuffer(own, CL_MEM_COPY_HOST_PTR, sizeof values, values, &s->status));
  cl_mem child = MAKE(s, clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, &s->status));
  cl_event gate = MAKE(s, clCreateUserEvent(own, &s->status));
  cl_event *ran = (cl_event *)&add_object(s, OWNED((cl_event)NULL))->object;
  callbacks_set += !STEP(s, clSetMemObjectDestructorCallback(parent, on_destruction, NULL));
  STEP(s, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&child));
  STEP(s, clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1}));
  STEP(s, clEnqueueNDRangeKernel(s->queues[1], kernel, 1, NULL, SIZES(COUNT / 2), NULL, 1, &gate, ran));
  callbacks_set += !STEP(s, clSetEventCallback(*ran, CL_COMPLETE, on_complete, NULL));
  if (gate) OK(clSetUserEventStatus(gate, CL_COMPLETE));
  if (s->status) return close_scene(s);
  cl_int *mapped =
      clEnqueueMapBuffer(s->queues[0], parent, CL_TRUE, CL_MAP_READ, 0, sizeof values, 1, ran, NULL, &s->status);
  if (mapped) EQUAL(mapped[COUNT - 1], 42);
  STEP(s, clEnqueueUnmapMemObject(s->queues[0], parent, mapped, NO_EVENTS));
  return close_scene(s);
}

cl_int build_and_run(void) {
  Scene *s = &(Scene){0};
  open_context(s);
  cl_program program = from_source(s, round_source);
  STEP(s, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  STEP(s, run_in(s->context, program, true));
  return close_scene(s);
}

cl_int share_local_memory(void) {
  Scene *s = &(Scene){0};
  open_context(s);
  open_queues(s, false);
  cl_program program = from_source(s, "kernel void k(global int *p, local int *tile) {"
                                      "  tile[get_local_id(0)] = abs(p[get_global_id(0)]);"
                                      "  barrier(CLK_LOCAL_MEM_FENCE);"
                                      "  p[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];"
                                      "}");
  cl_kernel kernel = kernel_of(s, program, NULL);
  cl_int values[COUNT * COUNT];
  for (int i = 0; i < COUNT * COUNT; i++) values[i] = -i;
  cl_mem buffer = MAKE(s, clCreateBuffer(s->context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &s->status));
  STEP(s, clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
  STEP(s, clSetKernelArg(kernel, 1, COUNT * sizeof *values, NULL));
  STEP(s, clEnqueueNDRangeKernel(s->queues[0], kernel, 1, NULL, SIZES(COUNT * COUNT), SIZES(COUNT), NO_EVENTS));
  STEP(s, clEnqueueReadBuffer(s->queues[0], buffer, CL_TRUE, 0, sizeof values, values, NO_EVENTS));
  for (int i = 0; i < COUNT * COUNT && !s->status; i++) EQUAL(values[i], i ^ (COUNT - 1));
  return close_scene(s);
}

cl_int link_and_reload(void) {
  static unsigned char binary[4096];
  Scene *s = &(Scene){0};
  open_context(s);
  open_queues(s, false);
  cl_program header = from_source(s, "int step_up(int x);");
  cl_program parts[] = {from_source(s, "#include \"step.h\"\nkernel void k(global int *p) { *p = step_up(*p); }"),
                        from_source(s, "int step_up(int x) { return x + 2; }")};
  for (int i = 0; i < 2; i++)
    STEP(s, clCompileProgram(parts[i], 1, &device, NULL, 1, &header, (const char *[]){"step.h"}, NULL, NULL));
  cl_program linked = MAKE(s, clLinkProgram(s->context, 1, &device, NULL, 2, parts, NULL, NULL, &s->status));
  size_t size = 0;
  const unsigned char *binaries[] = {binary};
  STEP(s, clGetProgramInfo(linked, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  if (size > sizeof binary) abort();
  STEP(s, clGetProgramInfo(linked, CL_PROGRAM_BINARIES, sizeof binaries, (void *)binaries, NULL));
  cl_program loaded = MAKE(s, clCreateProgramWithBinary(s->context, 1, &device, &size, binaries, NULL, &s->status));
  expect_answer(s, kernel_of(s, loaded, NULL));
  return close_scene(s);
}

cl_int sample_and_print(void) {
  Scene *s = &(Scene){0};
  open_context(s);
  open_queues(s, false);
  cl_program program = from_source(s, "kernel void k(global int *p, image2d_t image, sampler_t sampler) {"
                                      "  printf(\"%d!\", *p += read_imagei(image, sampler, (int2)(9, 9)).x);"
                                      "}");
  cl_kernel kernel = kernel_of(s, program, NULL);
  const cl_image_format format = {CL_R, CL_SIGNED_INT8};
  cl_mem image = MAKE(s, clCreateImage2D(s->context, 0, &format, 3, 3, 0, NULL, &s->status));
  cl_sampler sampler =
      MAKE(s, clCreateSampler(s->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &s->status));
  STEP(s, clEnqueueFillImage(s->queues[0], image, (cl_int[4]){2}, SIZES(1, 1), SIZES(2, 2, 1), NO_EVENTS));
  STEP(s, clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&image));
  STEP(s, clSetKernelArg(kernel, 2, sizeof(cl_sampler), (void *)&sampler));
  printed[0] = 0;
  expect_answer(s, kernel);
  if (!s->status) SAME_TEXT(printed, "42!");
  return close_scene(s);
}

cl_int check_and_profile(void) {
  Scene *s = &(Scene){0};
  open_context(s);
  open_queues(s, false);
  cl_program program = from_source(s, "kernel void k(global int *p) { *p += 2; }");
  expect_answer(s, kernel_of(s, program, "-wasmcl-check -wasmcl-profile"));
  cl_profile_line_wasmcl line = {0};
  STEP(s, clGetProgramInfo(program, CL_PROGRAM_PROFILE_WASMCL, sizeof line, &line, NULL));
  if (!s->status) EQUAL(line.executions, is_cpu);
  return close_scene(s);
}

static void CL_CALLBACK store_one(void *arguments) { **(cl_int **)arguments = 1; }

cl_int share_addresses(void) {
  Scene *s = &(Scene){0};
  open_context(s);
  open_queues(s, false);
  cl_program program = from_source(s, "kernel void k(global int *p, global int *a, global int *b) { *p += *a + *b; }");
  cl_kernel kernel = kernel_of(s, program, NULL);
  const cl_mem_properties properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
  cl_mem buffer = MAKE(s, clCreateBufferWithProperties(s->context, properties, 0, 4, NULL, &s->status));
  cl_mem_device_address_ext address = 0;
  STEP(s, clGetMemObjectInfo(buffer, CL_MEM_DEVICE_ADDRESS_EXT, sizeof address, &address, NULL));
  const void *place = (void *)&buffer;
  STEP(s, clEnqueueNativeKernel(s->queues[0], store_one, (void *)&buffer, sizeof(cl_mem), 1, &buffer, &place, 0, 0, 0));
  void *shared = s->status ? NULL : clSVMAlloc(s->context, 0, 4, 0);
  STEP(s, shared ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY);
  STEP(s, clEnqueueSVMMemFill(s->queues[0], shared, &(cl_int){1}, 4, 4, NO_EVENTS));
  STEP(s, clSetKernelArgSVMPointer(kernel, 1, shared));
  STEP(s, clSetKernelArgDevicePointerEXT(kernel, 2, address));
  STEP(s, clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT, sizeof address, &address));
  cl_kernel clone = MAKE(s, clCloneKernel(kernel, &s->status));
  expect_answer(s, clone);
  STEP(s, clEnqueueSVMFree(s->queues[0], 1, &shared, NULL, NULL, NO_EVENTS));
  return close_scene(s);
}

cl_int record_and_update(void) {
  Scene *s = &(Scene){0};
  open_context(s);
  open_queues(s, false);
  cl_kernel kernel = kernel_of(s, from_source(s, "kernel void k(global int *p, int n) { *p += n; }"), NULL);
  cl_int *memory = s->status ? NULL : clDeviceMemAllocINTEL(s->context, device, NULL, 4, 0, &s->status), value = 0;
  const cl_command_buffer_properties_khr properties[] = {
      CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR | CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0};
  cl_command_buffer_khr commands = s->status ? NULL : clCreateCommandBufferKHR(1, s->queues, properties, &s->status);
  add_object(s, (Owned){commands, (cl_int(*)(void *))clReleaseCommandBufferKHR});
  cl_mutable_dispatch_config_khr config = {.num_args = 1,
                                           .arg_list = &(cl_mutable_dispatch_arg_khr){1, 4, &(cl_int){20}}};
  STEP(s, clSetKernelArgMemPointerINTEL(kernel, 0, memory));
  STEP(s, clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){1}));
  for (int i = 0; i < 2; i++)
    STEP(s, clCommandNDRangeKernelKHR(commands, NULL, NULL, kernel, 1, NULL, SIZES(1), NULL, 0, NULL, NULL,
                                      &config.command));
  STEP(s, clFinalizeCommandBufferKHR(commands));
  STEP(s, clEnqueueMemFillINTEL(s->queues[0], memory, &(cl_int){19}, 4, 4, NO_EVENTS));
  STEP(s, clEnqueueCommandBufferKHR(0, NULL, commands, NO_EVENTS));
  STEP(s, clUpdateMutableCommandsKHR(commands, 1, &(cl_command_buffer_update_type_khr){0}, (const void *[]){&config}));
  STEP(s, clEnqueueCommandBufferKHR(0, NULL, commands, NO_EVENTS));
  STEP(s, clEnqueueMemcpyINTEL(s->queues[0], CL_TRUE, &value, memory, 4, NO_EVENTS));
  if (!s->status) EQUAL(value, 42);
  if (memory) OK(clMemBlockingFreeINTEL(s->context, memory));
  return close_scene(s);
}
