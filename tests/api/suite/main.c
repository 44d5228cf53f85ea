/* Usage: program cpu|gpu|both [TEST...]. Prints "ok NAME" or "failed NAME" for each test, after its complaints. */
#include "check.h"

#include <time.h>

enum { MAX_KEPT = 1024 };

#ifndef PATIENCE_MS
#define PATIENCE_MS 60000
#endif

cl_platform_id platform;
cl_device_id device, gpu_device;
cl_context context;
cl_command_queue queue, gpu_queue;
bool is_cpu;
_Thread_local cl_int error;
char last_report[1024], info_text[8192];

static Test *first_test, **last_link = &first_test;
static atomic_int complaints, contexts_destroyed;
static Owned kept[MAX_KEPT];
static size_t kept_count;

void add_test(Test *test) {
  *last_link = test;
  last_link = &test->next;
}

void check_equal(long long actual, long long expected, const char *text, const char *file, int line) {
  if (actual == expected || complaints++ > 20) return;
  printf("%s:%d: %s is %lld, not %lld (last error: %s)\n", file, line, text, actual, expected, clGetLastErrorWASMCL());
}

void check_text(const char *actual, const char *expected, bool whole, const char *file, int line) {
  if (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL) return;
  complaints++;
  printf("%s:%d: '%s' %s '%s'\n", file, line, actual, whole ? "is not" : "lacks", expected);
}

bool check_extension(const char *name) {
  if (strstr(INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), name)) return true;
  complaints++;
  printf("the device lacks %s\n", name);
  return false;
}

static Owned *add_kept(Owned owned) {
  if (kept_count == MAX_KEPT) abort();
  kept[kept_count] = owned;
  return &kept[kept_count++];
}

void *keep(Owned owned, const char *text, const char *file, int line) {
  check_equal(error, CL_SUCCESS, text, file, line);
  return add_kept(owned)->object;
}

cl_event *kept_event(void) { return (cl_event *)&add_kept(OWNED((cl_event)NULL))->object; }

void let_go(Owned *owned) {
  if (owned->object) OK(owned->release(owned->object));
  owned->object = NULL;
}

void release(void *object) {
  Owned *owned = kept;
  while (owned < kept + kept_count && owned->object != object) owned++;
  if (owned == kept + kept_count) abort();
  let_go(owned);
}

void sleep_milliseconds(int count) { nanosleep(&(struct timespec){count / 1000, count % 1000 * 1000000L}, NULL); }

static int awaited(const atomic_int *counter, int value) {
  for (int i = 0; i < PATIENCE_MS && *counter < value; i++) sleep_milliseconds(1);
  return *counter;
}

void await_count(const atomic_int *counter, int value) { EQUAL(awaited(counter, value), value); }

static void CL_CALLBACK note_report(const char *text, const void *details, size_t size, void *user_data) {
  (void)details, (void)size;
  (void)snprintf(user_data, sizeof last_report, "%s", text);
}

static void CL_CALLBACK note_destruction(cl_context destroyed, void *user_data) {
  (void)destroyed, (void)user_data;
  contexts_destroyed++;
}

static bool run_test(const Test *test) {
  complaints = contexts_destroyed = 0;
  last_report[0] = 0;
  const cl_device_id devices[] = {device, gpu_device};
  context = MADE(clCreateContext(NULL, gpu_device ? 2 : 1, devices, note_report, last_report, &error));
  OK(clSetContextDestructorCallback(context, note_destruction, NULL));
  queue = new_queue(0);
  if (gpu_device) gpu_queue = MADE(clCreateCommandQueue(context, gpu_device, 0, &error));
  test->run();
  while (kept_count) let_go(&kept[--kept_count]);
  EQUAL(awaited(&contexts_destroyed, 1), 1);
  printf("%s %s\n", complaints ? "failed" : "ok", test->name);
  return !complaints;
}

static bool is_chosen(const Test *test, int count, char **names) {
  if ((test->setting == BOTH_DEVICES) != (gpu_device != NULL) || (test->setting == CPU_DEVICE && !is_cpu)) return false;
  for (int i = 0; i < count; i++)
    if (strstr(test->name, names[i])) return true;
  return !count;
}

int main(int argc, char **argv) {
  if (argc < 2) return EXIT_FAILURE;
  /* So that a crash loses no complaint. */
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  OK(clGetPlatformIDs(1, &platform, NULL));
  is_cpu = strcmp(argv[1], "gpu") != 0;
  OK(clGetDeviceIDs(platform, is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  if (strcmp(argv[1], "both") == 0) OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &gpu_device, NULL));
  if (complaints) return EXIT_FAILURE;
  bool passed = true;
  for (const Test *test = first_test; test; test = test->next)
    if (is_chosen(test, argc - 2, argv + 2)) passed &= run_test(test);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
