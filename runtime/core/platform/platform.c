#include "runtime/core/platform/platform.h"

#include "runtime/core/platform/context.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const ObjectClass device_class = {.name = "device", .invalid = CL_INVALID_DEVICE};

/* What is known about the device of one side. */
typedef struct Search {
  const char *name;
  cl_device_type type;
  Device *found;
  bool is_running, found_nothing, ran_out_of_memory;
  char reason[SENTENCE_SIZE];
} Search;

typedef struct Listener {
  DeferredCall deferred;
  cl_device_type types;
  void(CL_CALLBACK *done)(void *);
  void *user_data;
  struct Listener *next;
} Listener;

static Search searches[SIDE_COUNT] = {{.name = "cpu", .type = CL_DEVICE_TYPE_CPU},
                                      {.name = "gpu", .type = CL_DEVICE_TYPE_GPU}};
static Listener *listeners;

/* Generation 0, which no object's handle has. */
cl_platform_id platform_handle(void) { return (cl_platform_id)0x3C1C10; }

cl_int check_platform(cl_platform_id platform) {
  if (!platform || platform == platform_handle()) return CL_SUCCESS;
  return fail(CL_INVALID_PLATFORM, "the platform is not the one that clGetPlatformIDs gives");
}

cl_int check_device_types(cl_device_type types) {
  const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                               CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  if (types == CL_DEVICE_TYPE_ALL || (types && !(types & ~known))) return CL_SUCCESS;
  return fail(CL_INVALID_DEVICE_TYPE, "0x%llx is not a set of device types", types);
}

/* The value of WASMCL_DEVICE if it hides this device, else NULL. */
static const char *hiding_setting(const Search *search) {
  const char *only = getenv("WASMCL_DEVICE");
  return only && *only && strcmp(only, search->name) != 0 ? only : NULL;
}

bool cpu_is_gpu(void) { return is_switched_on("WASMCL_CPU_AS_GPU"); }

/* Programs for GPUs take the device's largest group, and count on it to be no larger than this. */
enum { GPU_GROUP_SIZE = 1024 };

static void limit_groups(DeviceInfo *info, uint32_t size) {
  info->max_group_size = size;
  for (int i = 0; i < 3; i++) info->max_group_dimensions[i] = size;
}

static cl_device_type resolve_default(cl_device_type types) {
  if (cpu_is_gpu() && types & (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU))
    return CL_DEVICE_TYPE_CPU;
  if (!(types & CL_DEVICE_TYPE_DEFAULT)) return types;
  return types | (hiding_setting(&searches[SIDE_HOST]) ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
}

static bool is_searching(cl_device_type types) {
  for (Side side = 0; side < SIDE_COUNT; side++)
    if ((searches[side].type & types) && searches[side].is_running) return true;
  return false;
}

static void call_listener(DeferredCall *deferred) {
  Listener listener = *(Listener *)deferred;
  free(deferred);
  monitor_unlock();
  listener.done(listener.user_data);
  monitor_lock();
}

static void answer_listeners(void) {
  for (Listener **link = &listeners; *link;) {
    Listener *listener = *link;
    if (is_searching(listener->types)) {
      link = &listener->next;
      continue;
    }
    *link = listener->next;
    monitor_defer(&listener->deferred, call_listener);
  }
}

static Device *new_device(const Search *search, const DeviceInfo *info) {
  Device *device = object_new(&device_class, sizeof *device, NULL);
  if (!device || !object_publish(device)) {
    object_release(device);
    return NULL;
  }
  device->info = *info;
  if (!info->is_gpu && cpu_is_gpu()) limit_groups(&device->info, GPU_GROUP_SIZE);
  device->info.target.is_lp64 = sizeof(void *) == 8;
  device->info.target.checks_all = is_switched_on("WASMCL_CHECK");
  device->info.target.profiles_all = !info->is_gpu && is_switched_on("WASMCL_PROFILE");
  device->side = (Side)(search - searches);
  device->driver = device_drivers[device->side];
  return device;
}

static void lose_device(Search *search, const char *reason) {
  Device *device = search->found;
  search->found = NULL;
  device->is_lost = true;
  snprintf(device->why_lost, sizeof device->why_lost, "%s", reason);
  contexts_report_loss(device);
}

static void on_device_news(void *user, const DeviceInfo *info, const char *reason) {
  Search *search = user;
  monitor_lock();
  if (search->is_running) {
    search->is_running = false;
    search->found = info ? new_device(search, info) : NULL;
    search->found_nothing = !info;
    search->ran_out_of_memory = info && !search->found;
    if (!info) snprintf(search->reason, sizeof search->reason, "%s", reason);
    answer_listeners();
    monitor_wake();
  } else if (search->found && !info) {
    lose_device(search, reason);
  }
  monitor_leave();
}

static void start_searches(cl_device_type types, bool try_again) {
  for (Search *search = searches; search < searches + SIDE_COUNT; search++) {
    if (!(search->type & types) || search->found || search->is_running || hiding_setting(search)) continue;
    if (search->found_nothing && !try_again) continue;
    search->is_running = true;
    monitor_unlock();
    device_drivers[search - searches]->discover(on_device_news, search);
    monitor_lock();
  }
}

cl_int platform_discover(cl_device_type types, void(CL_CALLBACK *done)(void *), void *user_data) {
  Listener *listener = malloc(sizeof *listener);
  if (!listener) return fail_out_of_memory();
  types = resolve_default(types);
  start_searches(types, true);
  *listener = (Listener){.types = types, .done = done, .user_data = user_data, .next = listeners};
  listeners = listener;
  answer_listeners();
  return CL_SUCCESS;
}

static cl_int explain_absence(cl_device_type types) {
  for (Side side = SIDE_COUNT; side-- > 0;) {
    const Search *search = &searches[side];
    if ((search->type & types) && !hiding_setting(search))
      return fail(CL_DEVICE_NOT_FOUND, "there is no %s device: %s", side == SIDE_GPU ? "GPU" : "CPU", search->reason);
  }
  for (const Search *search = searches; search < searches + SIDE_COUNT; search++)
    if (search->type & types)
      return fail(CL_DEVICE_NOT_FOUND, "WASMCL_DEVICE is '%s', which hides the device; it may be 'cpu' or 'gpu'",
                  hiding_setting(search));
  return fail(CL_DEVICE_NOT_FOUND, "the platform has only a CPU and a GPU device");
}

cl_int platform_select(cl_device_type types, Device *found[SIDE_COUNT], cl_uint *count) {
  types = resolve_default(types);
  start_searches(types, false);
  for (monitor_run_deferred(); is_searching(types); monitor_run_deferred()) {
    TRY(check_may_sleep());
    monitor_sleep(NULL);
  }
  *count = 0;
  for (const Search *search = searches; search < searches + SIDE_COUNT; search++) {
    if (!(search->type & types)) continue;
    if (search->ran_out_of_memory) return fail_out_of_memory();
    if (search->found) found[(*count)++] = search->found;
  }
  return *count ? CL_SUCCESS : explain_absence(types);
}

static bool is_listed(const char *const *names, const char *name) {
  for (; *names; names++)
    if (strcmp(*names, name) == 0) return true;
  return false;
}

bool device_has_feature(const Device *device, const char *name) {
  return is_listed(wcl_features(&device->info.target), name);
}

bool device_has_extension(const Device *device, const char *name) {
  return is_listed(wcl_extensions(&device->info.target), name);
}

bool device_has_images(const Device *device) { return device_has_feature(device, "__opencl_c_images"); }
