/* What a device says about itself. */
#include "runtime/api/names.h"
#include "runtime/api/recording.h"
#include "runtime/host.h"

/* The answers that are the same for both devices. */
typedef struct Fact {
  uint16_t name;
  uint8_t size;
  bool needs_images;
  uint32_t value;
} Fact;

#define FACT(name, Type, value) \
  { name, sizeof(Type), false, value }
#define IMAGE_FACT(name, Type, value) \
  { name, sizeof(Type), true, value }

static const Fact facts[] = {
    FACT(CL_DEVICE_VENDOR_ID, cl_uint, 0),
    FACT(CL_DEVICE_NUMERIC_VERSION, cl_version, CL_MAKE_VERSION(3, 1, 0)),
    FACT(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, cl_version, CL_MAKE_VERSION(1, 2, 0)),
    FACT(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, cl_uint, 3),
    FACT(CL_DEVICE_ADDRESS_BITS, cl_uint, 8 * sizeof(void *)),
    FACT(CL_DEVICE_ENDIAN_LITTLE, cl_bool, CL_TRUE),
    FACT(CL_DEVICE_COMPILER_AVAILABLE, cl_bool, CL_TRUE),
    FACT(CL_DEVICE_LINKER_AVAILABLE, cl_bool, CL_TRUE),
    FACT(CL_DEVICE_REFERENCE_COUNT, cl_uint, 1),
    FACT(CL_DEVICE_MAX_PARAMETER_SIZE, size_t, 4096),
    FACT(CL_DEVICE_MAX_CONSTANT_ARGS, cl_uint, 32),
    FACT(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint, 8 * MEMORY_ALIGNMENT),
    FACT(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, cl_uint, MEMORY_ALIGNMENT),
    FACT(CL_DEVICE_PRINTF_BUFFER_SIZE, size_t, PRINTF_BUFFER_SIZE),
    FACT(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, cl_bitfield,
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    FACT(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, cl_bitfield,
         CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR | CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR),
    FACT(CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR, cl_bitfield,
         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    FACT(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, cl_bitfield, 0),
    FACT(CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR, cl_bitfield, ALL_MUTABLE_FIELDS),
    /* A kernel that follows unified pointers is kept to the allocations, away from the host's other memory. */
    FACT(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, cl_bitfield, 0),
    FACT(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, cl_bool, CL_TRUE),
    FACT(CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR, cl_bitfield,
         CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR | CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR),
    FACT(CL_DEVICE_LUID_VALID_KHR, cl_bool, CL_FALSE),
    FACT(CL_DEVICE_LUID_KHR, cl_ulong, 0),
    FACT(CL_DEVICE_NODE_MASK_KHR, cl_uint, 0),
    FACT(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, cl_bool, CL_TRUE),
    /* The compiler vectorizes across work-items, so scalar code is best. */
    FACT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, cl_uint, 1),
    FACT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, cl_uint, 1),
    FACT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, cl_uint, 1),
    FACT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, cl_uint, 1),
    FACT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, cl_uint, 1),
    FACT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, cl_uint, 1),
    /* The web hides the hardware. Programs divide by these, so they get nominal values. */
    FACT(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint, 1000),
    FACT(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, cl_device_mem_cache_type, CL_READ_WRITE_CACHE),
    FACT(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, cl_uint, 64),
    FACT(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, cl_ulong, 1 << 20),
    FACT(CL_DEVICE_ERROR_CORRECTION_SUPPORT, cl_bool, CL_FALSE),
    /* 0 means the type's own alignment. */
    FACT(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, cl_uint, 0),
    FACT(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, cl_uint, 0),
    FACT(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, cl_uint, 0),

    IMAGE_FACT(CL_DEVICE_IMAGE_SUPPORT, cl_bool, CL_TRUE),
    IMAGE_FACT(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint, 128),
    IMAGE_FACT(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, cl_uint, 64),
    IMAGE_FACT(CL_DEVICE_MAX_SAMPLERS, cl_uint, 16),
    IMAGE_FACT(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, MAX_IMAGE_SIZE),
    IMAGE_FACT(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, MAX_IMAGE_SIZE),
    IMAGE_FACT(CL_DEVICE_IMAGE3D_MAX_WIDTH, size_t, MAX_IMAGE_3D_SIZE),
    IMAGE_FACT(CL_DEVICE_IMAGE3D_MAX_HEIGHT, size_t, MAX_IMAGE_3D_SIZE),
    IMAGE_FACT(CL_DEVICE_IMAGE3D_MAX_DEPTH, size_t, MAX_IMAGE_3D_SIZE),
    IMAGE_FACT(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, size_t, MAX_IMAGE_LAYERS),
    IMAGE_FACT(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, size_t, MAX_IMAGE_BUFFER_SIZE),
    IMAGE_FACT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, cl_uint, 1),
    IMAGE_FACT(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, cl_uint, 1),

    /* What neither device has: partitions, pipes, device queues, built-in kernels. */
    FACT(CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT, cl_bitfield, 0),
    FACT(CL_DEVICE_PARENT_DEVICE, cl_device_id, 0),
    FACT(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, cl_uint, 0),
    FACT(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, 0),
    FACT(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, cl_bitfield, 0),
    {CL_DEVICE_PARTITION_TYPE, 0, false, 0},
    FACT(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, cl_bool, CL_FALSE),
    FACT(CL_DEVICE_PIPE_SUPPORT, cl_bool, CL_FALSE),
    FACT(CL_DEVICE_MAX_PIPE_ARGS, cl_uint, 0),
    FACT(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, cl_uint, 0),
    FACT(CL_DEVICE_PIPE_MAX_PACKET_SIZE, cl_uint, 0),
    FACT(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, cl_bitfield, 0),
    FACT(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, cl_bitfield, 0),
    FACT(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, cl_uint, 0),
    FACT(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, cl_uint, 0),
    FACT(CL_DEVICE_MAX_ON_DEVICE_QUEUES, cl_uint, 0),
    FACT(CL_DEVICE_MAX_ON_DEVICE_EVENTS, cl_uint, 0),
    FACT(CL_DEVICE_BUILT_IN_KERNELS, char, 0),
    {CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, 0, false, 0}};

static const size_t sub_group_sizes[] = {4, 8, 16, 32, 64};

static cl_int reply_fact(const Reply *reply, const Device *device, cl_device_info name) {
  for (const Fact *fact = facts; fact < facts + sizeof facts / sizeof *facts; fact++) {
    if (fact->name != name) continue;
    /* Little-endian, so the first bytes are the value at any width. */
    cl_ulong value = !fact->needs_images || device_has_images(device) ? fact->value : 0;
    return reply_bytes(reply, &value, fact->size);
  }
  return fail_unknown_query(name);
}

/* The web has no serial numbers, so an id is a hash of names: FNV-1a, which goes on from word to word. */
static cl_int reply_uuid(const Reply *reply, const char *owner, const char *name) {
  uint32_t words[CL_UUID_SIZE_KHR / sizeof(uint32_t)], hash = 2166136261U;
  for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
    for (const char *letter = i % 2 ? owner : name; *letter; letter++) hash = (hash ^ (uint8_t)*letter) * 16777619U;
    words[i] = hash;
  }
  return reply_bytes(reply, words, sizeof words);
}

static cl_ulong with_feature(const Device *device, const char *feature, cl_ulong value) {
  return device_has_feature(device, feature) ? value : 0;
}

static cl_device_atomic_capabilities atomic_capabilities(const Device *device) {
  return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
         with_feature(device, "__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
         with_feature(device, "__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
         with_feature(device, "__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
         with_feature(device, "__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

static cl_int reply_language(const Reply *reply, const Device *device, cl_device_info name) {
  static const cl_version c_versions[] = {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0), CL_MAKE_VERSION(1, 2, 0),
                                          CL_MAKE_VERSION(3, 0, 0), CL_MAKE_VERSION(3, 1, 0)};
  static const cl_version spirv_versions[] = {CL_MAKE_VERSION(1, 0, 0), CL_MAKE_VERSION(1, 1, 0),
                                              CL_MAKE_VERSION(1, 2, 0), CL_MAKE_VERSION(1, 3, 0),
                                              CL_MAKE_VERSION(1, 4, 0)};
  const cl_bitfield float_atomics = CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT | CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT |
                                    CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT |
                                    CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT | CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT;
  const cl_device_fp_config basic = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  /* In conversions, which is where OpenCL C lets a kernel choose. */
  const cl_device_fp_config directed = CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
  static const char *const instruction_sets[] = {"OpenCL.std"};
  const DeviceInfo *info = &device->info;
  WclSpirvSupport spirv = wcl_spirv_support(&info->target);
  switch (name) {
  case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR:
    return reply_bytes(reply, (const void *)instruction_sets, sizeof instruction_sets);
  case CL_DEVICE_SPIRV_EXTENSIONS_KHR:
    return reply_bytes(reply, (const void *)spirv.extensions, spirv.extension_count * sizeof(const char *));
  case CL_DEVICE_SPIRV_CAPABILITIES_KHR:
    return reply_bytes(reply, spirv.capabilities, spirv.capability_count * sizeof(cl_uint));
  /* WebGPU does not tell whether its packed products are instructions. */
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
  case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: {
    const cl_device_integer_dot_product_acceleration_properties_khr none = {0};
    return reply_bytes(reply, &none, sizeof none);
  }
  case CL_DEVICE_OPENCL_C_VERSION: return reply_text(reply, "OpenCL C 1.2 wasmcl");
  case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
    return reply_versions(reply, "OpenCL C", c_versions, sizeof c_versions / sizeof *c_versions);
  case CL_DEVICE_IL_VERSION: return reply_text(reply, "SPIR-V_1.0 SPIR-V_1.1 SPIR-V_1.2 SPIR-V_1.3 SPIR-V_1.4");
  case CL_DEVICE_ILS_WITH_VERSION:
    return reply_versions(reply, "SPIR-V", spirv_versions, sizeof spirv_versions / sizeof *spirv_versions);
  case CL_DEVICE_OPENCL_C_FEATURES: return reply_features(reply, device);
  case CL_DEVICE_EXTENSIONS: return reply_extensions(reply, device, false);
  case CL_DEVICE_EXTENSIONS_WITH_VERSION: return reply_extensions(reply, device, true);
  case CL_DEVICE_SINGLE_FP_CONFIG:
    return reply_ulong(reply, basic | (info->target.has_fma ? CL_FP_FMA : 0) | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT |
                                  (info->is_gpu ? 0 : CL_FP_DENORM));
  case CL_DEVICE_HALF_FP_CONFIG: return reply_ulong(reply, basic | CL_FP_FMA | CL_FP_DENORM);
  case CL_DEVICE_DOUBLE_FP_CONFIG:
    return reply_ulong(reply, with_feature(device, "__opencl_c_fp64", basic | directed | CL_FP_FMA | CL_FP_DENORM));
  case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return reply_uint(reply, with_feature(device, "__opencl_c_fp64", 1));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
    return reply_uint(reply, with_feature(device, "__opencl_c_fp64", info->is_gpu ? 1 : 2));
  case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
    return reply_uint(reply, with_feature(device, "__opencl_c_read_write_images", 64));
  case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
  case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
    return reply_size(reply, with_feature(device, "__opencl_c_program_scope_global_variables", 1 << 20));
  case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
    return reply_uint(reply, device_has_feature(device, "__opencl_c_generic_address_space"));
  case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    return reply_uint(reply, device_has_feature(device, "__opencl_c_work_group_collective_functions"));
  case CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: return reply_ulong(reply, float_atomics);
  case CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT:
    return reply_ulong(reply, with_feature(device, "__opencl_c_ext_fp64_global_atomic_add", float_atomics));
  case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES: return reply_ulong(reply, atomic_capabilities(device));
  case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
    return reply_ulong(reply,
                       atomic_capabilities(device) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
  default: return reply_fact(reply, device, name);
  }
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void *param_value,
                       size_t *param_value_size_ret) {
  API_CALL;
  const Device *found = find_device(device);
  if (!found) return CL_INVALID_DEVICE;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  const DeviceInfo *info = &found->info;
  const cl_device_svm_capabilities all_svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                                             CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS;
  const cl_bitfield alone = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
  const cl_bitfield concurrently = alone | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                                   CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  switch (param_name) {
  case CL_DEVICE_TYPE:
    return reply_ulong(reply, info->is_gpu || cpu_is_gpu() ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
  case CL_DEVICE_PLATFORM: return reply_pointer(reply, platform_handle());
  case CL_DEVICE_NAME: return reply_text(reply, info->name);
  case CL_DEVICE_VENDOR: return reply_text(reply, info->vendor);
  case CL_DEVICE_UUID_KHR: return reply_uuid(reply, info->vendor, info->name);
  case CL_DRIVER_UUID_KHR: return reply_uuid(reply, "wasmcl", WASMCL_VERSION);
  case CL_DEVICE_VERSION: return reply_text(reply, OPENCL_VERSION_TEXT);
  case CL_DRIVER_VERSION: return reply_text(reply, WASMCL_VERSION);
  case CL_DEVICE_PROFILE: return reply_text(reply, info->target.embedded_profile ? "EMBEDDED_PROFILE" : "FULL_PROFILE");
  /* The format has no way to say "none", other than a date before any release of the tests. */
  case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return reply_text(reply, "v0000-01-01-00");
  case CL_DEVICE_AVAILABLE: return reply_uint(reply, !found->is_lost);
  case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
    return reply_size(reply, info->timer_resolution > host_timer_resolution() ? info->timer_resolution
                                                                              : host_timer_resolution());
  case CL_DEVICE_MAX_COMPUTE_UNITS: return reply_uint(reply, info->compute_units);
  case CL_DEVICE_MAX_WORK_GROUP_SIZE: return reply_size(reply, info->max_group_size);
  case CL_DEVICE_MAX_NUM_SUB_GROUPS: return reply_uint(reply, info->max_group_size / sub_group_sizes[0]);
  case CL_DEVICE_SUB_GROUP_SIZES_INTEL: return reply_bytes(reply, sub_group_sizes, sizeof sub_group_sizes);
  case CL_DEVICE_MAX_WORK_ITEM_SIZES: return reply_sizes(reply, info->max_group_dimensions);
  case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return reply_size(reply, info->preferred_group_multiple);
  case CL_DEVICE_GLOBAL_MEM_SIZE: return reply_ulong(reply, info->global_memory_size);
  case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return reply_ulong(reply, info->max_allocation_size);
  case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return reply_ulong(reply, info->constant_buffer_size);
  case CL_DEVICE_LOCAL_MEM_SIZE: return reply_ulong(reply, info->local_memory_size);
  case CL_DEVICE_LOCAL_MEM_TYPE: return reply_uint(reply, info->is_gpu ? CL_LOCAL : CL_GLOBAL);
  case CL_DEVICE_HOST_UNIFIED_MEMORY: return reply_uint(reply, info->shares_host_memory);
  case CL_DEVICE_SVM_CAPABILITIES: return reply_ulong(reply, info->shares_host_memory ? all_svm : 0);
  case CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL:
    return reply_ulong(reply, info->shares_host_memory ? concurrently : alone);
  case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
  case CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
    return reply_ulong(reply, info->shares_host_memory ? concurrently : 0);
  case CL_DEVICE_EXECUTION_CAPABILITIES:
    return reply_ulong(reply, CL_EXEC_KERNEL | (info->shares_host_memory ? CL_EXEC_NATIVE_KERNEL : 0));
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return reply_uint(reply, info->is_gpu ? 1 : 16);
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return reply_uint(reply, info->is_gpu ? 1 : 8);
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return reply_uint(reply, info->is_gpu ? 1 : 4);
  case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG: return reply_uint(reply, info->is_gpu ? 1 : 2);
  default: return reply_language(reply, found, param_name);
  }
}

/* Root devices have no reference count. */
cl_int clRetainDevice(cl_device_id device) {
  API_CALL;
  return find_device(device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
  API_CALL;
  return find_device(device) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

static cl_int read_timers(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp) {
  if (!find_device(device)) return CL_INVALID_DEVICE;
  if (!device_timestamp || !host_timestamp) return fail(CL_INVALID_VALUE, "a timestamp's address is NULL");
  *device_timestamp = *host_timestamp = host_now();
  return CL_SUCCESS;
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong *device_timestamp, cl_ulong *host_timestamp) {
  API_CALL;
  return read_timers(device, device_timestamp, host_timestamp);
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong *host_timestamp) {
  API_CALL;
  return read_timers(device, host_timestamp, host_timestamp);
}
