/* The harness of the API tests. Each test gets a fresh context and queue, and must leave nothing alive. */
#ifndef TESTS_API_CHECK_H
#define TESTS_API_CHECK_H

#define CL_TARGET_OPENCL_VERSION 310
#define CL_ENABLE_BETA_EXTENSIONS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_0_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS

#include <CL/cl_exp_tensor.h>
#include <CL/cl_ext.h>
#include <CL/cl_wasmcl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* When a test runs: on any one device, on the CPU device, or in a context of both. */
typedef enum Setting { ANY_DEVICE, CPU_DEVICE, BOTH_DEVICES } Setting;

typedef struct Test {
  const char *name;
  void (*run)(void);
  Setting setting;
  struct Test *next;
} Test;

void add_test(Test *test);

#define TEST_ON(setting, name)                                \
  static void name(void);                                     \
  __attribute__((constructor)) static void add_##name(void) { \
    static Test test = {#name, name, setting, NULL};          \
    add_test(&test);                                          \
  }                                                           \
  static void name(void)
#define TEST(name) TEST_ON(ANY_DEVICE, name)
/* Of what wasmcl promises beyond the specifications, so no other platform is asked. */
#define OWN_TEST_ON TEST_ON
#define OWN_TEST TEST

extern cl_platform_id platform;
/* With both devices, `device` and `queue` are the CPU's. */
extern cl_device_id device, gpu_device;
extern cl_context context;
extern cl_command_queue queue, gpu_queue;
extern bool is_cpu;
/* For the errcode_ret of any call. */
extern _Thread_local cl_int error;
/* What the context's callback heard last. */
extern char last_report[1024];

void check_equal(long long actual, long long expected, const char *text, const char *file, int line);
void check_text(const char *actual, const char *expected, bool whole, const char *file, int line);

#define EQUAL(actual, expected) check_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define CHECK(condition) check_equal(!!(condition), true, #condition, __FILE__, __LINE__)
#define OK(call) EQUAL(call, CL_SUCCESS)
#define SAME_BYTES(a, b, size) EQUAL(memcmp(a, b, size), 0)
#define SAME_TEXT(actual, expected) check_text(actual, expected, true, __FILE__, __LINE__)
#define CONTAINS(actual, part) check_text(actual, part, false, __FILE__, __LINE__)
/* For a call that is given `&error`. */
#define REFUSED(call, code) (error = CL_SUCCESS, CHECK(!(call)), check_equal(error, code, #call, __FILE__, __LINE__))
/* The same for success. The object is released when the test ends. */
#define MADE(call) (error = 1, keep(OWNED(call), #call, __FILE__, __LINE__))

typedef struct Owned {
  void *object;
  cl_int (*release)(void *object);
} Owned;

// clang-format off
#define OWNED(object)                                                                                            \
  ((Owned){object, (cl_int (*)(void *))_Generic(object, cl_context: clReleaseContext, cl_event: clReleaseEvent,  \
                                                cl_command_queue: clReleaseCommandQueue, cl_mem: clReleaseMemObject, \
                                                cl_program: clReleaseProgram, cl_kernel: clReleaseKernel,        \
                                                cl_sampler: clReleaseSampler)})
// clang-format on

void *keep(Owned owned, const char *text, const char *file, int line);
/* Leaves `owned` empty, which it may be already. */
void let_go(Owned *owned);
/* Releases a kept object early. */
void release(void *object);

/* The answer to a query of exactly that type. The arguments are those before param_value_size. */
#define INFO(Type, function, ...)                                           \
  ({                                                                        \
    Type answer = {0};                                                      \
    size_t answer_size = 0;                                                 \
    OK(function(__VA_ARGS__, sizeof(Type), (void *)&answer, &answer_size)); \
    EQUAL(answer_size, sizeof(Type));                                       \
    answer;                                                                 \
  })
#define INFO_SIZE(function, ...)                      \
  ({                                                  \
    size_t answer_size = SIZE_MAX;                    \
    OK(function(__VA_ARGS__, 0, NULL, &answer_size)); \
    answer_size;                                      \
  })
/* Valid until the next one. */
extern char info_text[8192];
#define INFO_TEXT(function, ...) (OK(function(__VA_ARGS__, sizeof info_text, info_text, NULL)), info_text)

/* Fails and ends a test on a device without the extension. */
#define NEEDS(extension) \
  if (!check_extension(extension)) return
bool check_extension(const char *name);
/* An extension's function, found as a portable program finds it. */
#define EXT(name) ((__typeof__(&name))clGetExtensionFunctionAddressForPlatform(platform, #name))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define SIZES(...) ((const size_t[3]){__VA_ARGS__})
#define NO_EVENTS 0, NULL, NULL
#define SET_ARG(kernel, index, Type, value) OK(clSetKernelArg(kernel, index, sizeof(Type), (void *)&(Type){value}))

cl_program new_program(const char *source);
cl_program built_program(const char *source, const char *options);
/* The source's kernel named k. */
cl_kernel new_kernel(const char *source, const char *options);
/* `contents` may be NULL. */
cl_mem new_buffer(size_t size, const void *contents);
cl_mem new_sub_buffer(cl_mem parent, size_t origin, size_t size);
cl_command_queue new_queue(cl_command_queue_properties flags);
cl_event new_user_event(void);
/* An event that is released when the test ends, for a clEnqueue function to fill in. */
cl_event *kept_event(void);

void run_kernel(cl_command_queue on, cl_kernel kernel, size_t global_size);
void read_buffer(cl_mem buffer, size_t size, void *to);
cl_int read_int(cl_mem buffer, size_t index);
cl_int status_of(cl_event event);
/* Waits, for up to a minute, until another thread has made the counter reach the value. */
void await_count(const atomic_int *counter, int value);
void sleep_milliseconds(int count);

/* xorshift; the state is not 0. */
uint32_t next_random(uint32_t *state);
void fill_random(void *bytes, size_t size, uint32_t seed);

#endif
