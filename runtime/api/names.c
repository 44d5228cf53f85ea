#include "runtime/api/names.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NAMES = 64 };

typedef struct Names {
  const char *items[MAX_NAMES];
  size_t count;
} Names;

static bool contains(const char *const *list, size_t count, const char *name) {
  for (size_t i = 0; i < count && list[i]; i++)
    if (strcmp(list[i], name) == 0) return true;
  return false;
}

static void add(Names *names, const char *name) {
  if (names->count < MAX_NAMES && !contains(names->items, names->count, name)) names->items[names->count++] = name;
}

static void add_all(Names *names, const char *const *list) {
  while (*list) add(names, *list++);
}

static Names list_extensions(const Device *device) {
  static const char *const of_the_runtime[] = {"cl_khr_command_buffer",
                                               "cl_khr_command_buffer_mutable_dispatch",
                                               "cl_khr_create_command_queue",
                                               "cl_khr_device_uuid",
                                               "cl_khr_expect_assume",
                                               "cl_khr_extended_versioning",
                                               "cl_khr_il_program",
                                               "cl_khr_priority_hints",
                                               "cl_khr_spirv_linkonce_odr",
                                               "cl_khr_spirv_no_integer_wrap_decoration",
                                               "cl_khr_spirv_queries",
                                               "cl_khr_suggested_local_work_size",
                                               "cl_arm_import_memory",
                                               "cl_arm_import_memory_host",
                                               "cl_arm_printf",
                                               "cl_exp_tensor",
                                               "cl_intel_unified_shared_memory",
                                               NULL};
  Names names = {0};
  const char *const *of_the_cpu = wcl_extensions(&(WclTarget){.back_end = WCL_WASM});
  const WclTarget least = {.back_end = WCL_WGSL, .embedded_profile = true};
  for (const char *const *name = wcl_extensions(device ? &device->info.target : &least); *name; name++)
    if (device || contains(of_the_cpu, SIZE_MAX, *name)) add(&names, *name);
  add_all(&names, of_the_runtime);
  if (device && device_has_images(device)) add(&names, "cl_khr_image2d_from_buffer");
  if (device && device->info.shares_host_memory)
    add_all(&names, (const char *[]){CL_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, "cl_intel_function_pointers", NULL});
  return names;
}

static void write_entry(const Reply *reply, size_t index, const char *name, cl_version version) {
  if (!reply->value) return;
  cl_name_version entry = {.version = version};
  (void)snprintf(entry.name, sizeof entry.name, "%s", name);
  memcpy((cl_name_version *)reply->value + index, &entry, sizeof entry);
}

static cl_version version_of(const char *name, cl_version usual) {
  static const struct {
    const char *name;
    cl_version version;
  } others[] = {{CL_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME, CL_MAKE_VERSION(1, 0, 2)},
                {CL_KHR_COMMAND_BUFFER_EXTENSION_NAME, CL_MAKE_VERSION(0, 9, 7)},
                {CL_KHR_COMMAND_BUFFER_MUTABLE_DISPATCH_EXTENSION_NAME, CL_MAKE_VERSION(0, 9, 3)},
                {CL_KHR_INTEGER_DOT_PRODUCT_EXTENSION_NAME, CL_MAKE_VERSION(2, 0, 0)},
                {"cl_exp_tensor", CL_MAKE_VERSION(0, 2, 1)},
                {CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_NAME, CL_MAKE_VERSION(1, 2, 0)}};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++)
    if (strcmp(others[i].name, name) == 0) return others[i].version;
  return usual;
}

static cl_int reply_entries(const Reply *reply, const Names *names, cl_version usual) {
  TRY(reply_reserve(reply, names->count * sizeof(cl_name_version)));
  for (size_t i = 0; i < names->count; i++) write_entry(reply, i, names->items[i], version_of(names->items[i], usual));
  return CL_SUCCESS;
}

cl_int reply_extensions(const Reply *reply, const Device *device, bool with_versions) {
  Names names = list_extensions(device);
  if (with_versions) return reply_entries(reply, &names, CL_MAKE_VERSION(1, 0, 0));
  char text[MAX_NAMES * CL_NAME_VERSION_MAX_NAME_SIZE] = "";
  for (size_t i = 0, length = 0; i < names.count; i++)
    length += snprintf(text + length, sizeof text - length, "%s%s", i ? " " : "", names.items[i]);
  return reply_text(reply, text);
}

cl_int reply_features(const Reply *reply, const Device *device) {
  Names names = {0};
  add_all(&names, wcl_features(&device->info.target));
  return reply_entries(reply, &names, CL_MAKE_VERSION(3, 0, 0));
}

cl_int reply_versions(const Reply *reply, const char *name, const cl_version *versions, size_t count) {
  TRY(reply_reserve(reply, count * sizeof(cl_name_version)));
  for (size_t i = 0; i < count; i++) write_entry(reply, i, name, versions[i]);
  return CL_SUCCESS;
}
