/* Makes OpenCL calls for host.js, on wasmcl or on a native driver. It reads commands from the file that its argument
 * names, and answers each with a line: "@", an error code and bytes. Bytes are written as "x" and hex digits. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 256 };

typedef struct Bytes {
  char *start;
  size_t size;
} Bytes;

static char *cursor;
static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_kernel kernel;
static struct {
  cl_mem memory;
  cl_sampler sampler;
  size_t size, region[3];
} arguments[MAX_ARGUMENTS];

static char *next_word(void) {
  char *word = cursor;
  cursor += strcspn(cursor, " \n");
  if (*cursor) *cursor++ = '\0';
  return word;
}

static size_t next_number(void) { return strtoul(next_word(), NULL, 10); }

/* "-" is NULL. */
static Bytes next_bytes(void) {
  char *word = next_word();
  if (*word != 'x') return (Bytes){0};
  size_t size = strlen(word) / 2;
  for (size_t i = 0; i < size; i++) word[i] = (char)strtoul((char[]){word[2 * i + 1], word[2 * i + 2], 0}, NULL, 16);
  word[size] = '\0';
  return (Bytes){word, size};
}

/* Three numbers after a flag that says whether they count. */
static const size_t *next_sizes(size_t *sizes) {
  bool is_given = next_number();
  for (int i = 0; i < 3; i++) sizes[i] = next_number();
  return is_given ? sizes : NULL;
}

static void *allocate(size_t size) {
  void *memory = calloc(size + 1, 1);
  if (!memory) abort();
  return memory;
}

static Bytes answer;

static void *answer_with(size_t size) {
  answer = (Bytes){allocate(size), size};
  return answer.start;
}

static cl_int describe(void) {
  bool of_platform = !strcmp(next_word(), "platform");
  cl_uint name = (cl_uint)next_number();
  size_t room = 1 << 16;
  void *value = answer_with(room);
  return of_platform ? clGetPlatformInfo(platform, name, room, value, &answer.size)
                     : clGetDeviceInfo(device, name, room, value, &answer.size);
}

static cl_int build(void) {
  bool is_il = !strcmp(next_word(), "il");
  Bytes code = next_bytes(), options = next_bytes();
  cl_int error = CL_SUCCESS;
  if (program) clReleaseProgram(program);
  program = is_il ? clCreateProgramWithIL(context, code.start, code.size, &error)
                  : clCreateProgramWithSource(context, 1, (const char **)&code.start, &code.size, &error);
  if (error) return error;
  error = clBuildProgram(program, 1, &device, options.start, NULL, NULL);
  size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, answer_with(size), NULL);
  return error;
}

static cl_int choose_kernel(void) {
  for (int i = 0; i < MAX_ARGUMENTS; i++) {
    if (arguments[i].memory) clReleaseMemObject(arguments[i].memory);
    if (arguments[i].sampler) clReleaseSampler(arguments[i].sampler);
  }
  memset(arguments, 0, sizeof arguments);
  if (kernel) clReleaseKernel(kernel);
  cl_int error = CL_SUCCESS;
  kernel = clCreateKernel(program, next_word(), &error);
  return error;
}

static cl_int set_value(void) {
  cl_uint index = (cl_uint)next_number();
  size_t size = next_number();
  return clSetKernelArg(kernel, index, size, next_bytes().start);
}

static cl_int set_buffer(void) {
  cl_uint index = (cl_uint)next_number();
  size_t size = next_number();
  Bytes data = next_bytes();
  cl_int error = CL_SUCCESS;
  if (!data.start) {
    /* The format writes local memory of this size and a null pointer alike. */
    error = clSetKernelArg(kernel, index, size, NULL);
    return error == CL_INVALID_ARG_SIZE ? clSetKernelArg(kernel, index, sizeof(cl_mem), NULL) : error;
  }
  arguments[index].size = data.size;
  arguments[index].memory = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, data.size, data.start, &error);
  return error ? error : clSetKernelArg(kernel, index, sizeof(cl_mem), &arguments[index].memory);
}

static cl_int set_image(void) {
  cl_uint index = (cl_uint)next_number();
  Bytes data = next_bytes();
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D};
  shape.image_width = arguments[index].region[0] = next_number();
  shape.image_height = arguments[index].region[1] = next_number();
  arguments[index].region[2] = 1;
  arguments[index].size = data.size;
  cl_image_format format = {.image_channel_order = (cl_uint)next_number()};
  format.image_channel_data_type = (cl_uint)next_number();
  cl_int error = CL_SUCCESS;
  arguments[index].memory = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, data.start, &error);
  return error ? error : clSetKernelArg(kernel, index, sizeof(cl_mem), &arguments[index].memory);
}

static cl_int set_sampler(void) {
  cl_uint index = (cl_uint)next_number(), normalized = (cl_uint)next_number(), addressing = (cl_uint)next_number();
  cl_int error = CL_SUCCESS;
  arguments[index].sampler = clCreateSampler(context, normalized, addressing, (cl_uint)next_number(), &error);
  return error ? error : clSetKernelArg(kernel, index, sizeof(cl_sampler), &arguments[index].sampler);
}

static cl_int launch(void) {
  cl_uint dimensions = (cl_uint)next_number();
  size_t sizes[3][3];
  const size_t *offset = next_sizes(sizes[0]), *global = next_sizes(sizes[1]), *local = next_sizes(sizes[2]);
  cl_event done = NULL;
  cl_int error = clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, &done);
  if (error) return error;
  error = clWaitForEvents(1, &done);
  clReleaseEvent(done);
  return error;
}

static cl_int read_back(void) {
  size_t index = next_number(), origin[3] = {0}, size = arguments[index].size, *region = arguments[index].region;
  cl_mem memory = arguments[index].memory;
  void *data = answer_with(size);
  return region[0] ? clEnqueueReadImage(queue, memory, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL)
                   : clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, size, data, 0, NULL, NULL);
}

static void run_command(const char *name) {
  static const struct {
    const char *name;
    cl_int (*run)(void);
  } commands[] = {{"describe", describe},   {"build", build},       {"kernel", choose_kernel},
                  {"value", set_value},     {"buffer", set_buffer}, {"image", set_image},
                  {"sampler", set_sampler}, {"launch", launch},     {"read", read_back}};
  cl_int error = CL_INVALID_OPERATION;
  answer = (Bytes){0};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    if (!strcmp(name, commands[i].name)) error = commands[i].run();
  char *hex = allocate(2 * answer.size);
  for (size_t i = 0; i < 2 * answer.size; i++)
    hex[i] = "0123456789abcdef"[(unsigned char)answer.start[i / 2] >> (i % 2 ? 0 : 4) & 15];
  (void)printf("@%d %s\n", error, hex);
  (void)fflush(stdout);
  free(hex);
  free(answer.start);
}

static void CL_CALLBACK report(const char *message, const void *details, size_t size, void *user) {
  (void)details, (void)size, (void)user;
  (void)fprintf(stderr, "%s\n", message);
}

int main(int count, char **words) {
  if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return fputs("there is no OpenCL device\n", stderr), 1;
  context = clCreateContext(NULL, 1, &device, report, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  FILE *script = count == 2 && queue ? fopen(words[1], "r") : NULL;
  if (!script) return fputs("there is no queue, or no script\n", stderr), 1;
  char *line = NULL;
  for (size_t room = 0; getline(&line, &room, script) > 0;) {
    cursor = line;
    run_command(next_word());
  }
  free(line);
  return fclose(script);
}
