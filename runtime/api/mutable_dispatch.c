/* Recording launches, and changing them afterwards. A change records the launch anew, and replaces the old one. */
#include "runtime/api/launch.h"
#include "runtime/api/properties.h"
#include "runtime/api/recording.h"
#include "runtime/api/reply.h"

#include <string.h>

enum { MAX_LAUNCH_PROPERTIES = 5 };

/* A launch as the user gave it. The local size is zeros where that is left to us. */
typedef struct Dispatch {
  /* A private copy, with the arguments. */
  Kernel *kernel;
  size_t offset[3], global[3], local[3];
} Dispatch;

typedef struct MutableCommand {
  Object object;
  CommandBuffer *buffer;
  uint32_t entry;
  Kernel *kernel;
  cl_uint dimensions;
  cl_command_properties_khr properties[MAX_LAUNCH_PROPERTIES];
  size_t properties_size;
  Dispatch current;
  /* During an update: what it becomes if all goes well, and the spare entry that holds that launch, or 0. */
  Dispatch draft;
  uint32_t draft_entry;
} MutableCommand;

static void destroy_mutable_command(Object *object) {
  MutableCommand *command = (MutableCommand *)object;
  object_release(command->kernel);
  object_release(command->current.kernel);
}

static const ObjectClass mutable_command_class = {.name = "mutable command",
                                                  .invalid = CL_INVALID_MUTABLE_COMMAND_KHR,
                                                  .destroy = destroy_mutable_command,
                                                  .dies_at_once = true};

static void set_range(Dispatch *dispatch, cl_uint dimensions, const size_t *offset, const size_t *global,
                      const size_t *local) {
  if (offset) memcpy(dispatch->offset, offset, dimensions * sizeof *offset);
  if (global) memcpy(dispatch->global, global, dimensions * sizeof *global);
  if (local) memcpy(dispatch->local, local, dimensions * sizeof *local);
}

static cl_int check_launch_properties(const CommandBuffer *buffer, const cl_properties *properties, const size_t *local,
                                      size_t *size) {
  static const cl_properties known[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_ASSERTS_KHR, 0};
  TRY(check_properties(properties, known, CL_INVALID_VALUE, size));
  TRY(check_property_bits(properties, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, ALL_MUTABLE_FIELDS, CL_INVALID_VALUE));
  TRY(check_property_bits(properties, CL_MUTABLE_DISPATCH_ASSERTS_KHR,
                          CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, CL_INVALID_VALUE));
  bool counts_groups = property_value(properties, CL_MUTABLE_DISPATCH_ASSERTS_KHR, 0) ||
                       property_value(buffer->properties, CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 0);
  if (local || !counts_groups) return CL_SUCCESS;
  return fail(CL_INVALID_VALUE, "an assertion on the number of work-groups needs a local size");
}

/* For the buffer's last entry, which is dropped if this fails. */
static cl_int make_mutable(CommandBuffer *buffer, Kernel *kernel, MutableCommand **result) {
  MutableCommand *command = *result = object_new(&mutable_command_class, sizeof *command, buffer->object.context);
  buffer->entries[buffer->count - 1].mutable_command = (Object *)command;
  cl_int status = command ? kernel_clone(kernel, &command->current.kernel) : fail_out_of_memory();
  if (status == CL_SUCCESS && !object_publish(command)) status = fail_out_of_memory();
  if (status != CL_SUCCESS) {
    command_buffer_truncate(buffer, buffer->count - 1);
    return status;
  }
  /* The handle lasts as long as the buffer, whose entry has the only reference. */
  object_release(command);
  command->buffer = buffer;
  command->entry = buffer->count - 1;
  command->kernel = object_retain(kernel);
  return CL_SUCCESS;
}

cl_int clCommandNDRangeKernelKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                                 const cl_command_properties_khr *properties, cl_kernel kernel, cl_uint work_dim,
                                 const size_t *global_work_offset, const size_t *global_work_size,
                                 const size_t *local_work_size, cl_uint num_sync_points_in_wait_list,
                                 const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                                 cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_NDRANGE_KERNEL,
                     (Recording){command_buffer, command_queue, NULL, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, NULL}));
  CommandBuffer *buffer = request.recording.buffer;
  size_t properties_size = 0;
  TRY(check_launch_properties(buffer, properties, local_work_size, &properties_size));
  Kernel *found = find_kernel(kernel);
  TRY(request_launch(&request, found, work_dim, global_work_offset, global_work_size, local_work_size));
  if (!mutable_handle) return CL_SUCCESS;

  MutableCommand *command = NULL;
  TRY(make_mutable(buffer, found, &command));
  command->dimensions = work_dim;
  set_range(&command->current, work_dim, global_work_offset, global_work_size, local_work_size);
  command->properties_size = properties_size;
  if (properties_size) memcpy(command->properties, properties, properties_size);
  *mutable_handle = command->object.handle;
  return CL_SUCCESS;
}

static cl_int check_config(const MutableCommand *command, const cl_mutable_dispatch_config_khr *config) {
  if (!config->arg_list != !config->num_args || !config->arg_svm_list != !config->num_svm_args ||
      !config->exec_info_list != !config->num_exec_infos)
    return fail(CL_INVALID_VALUE, "a list of the configuration and its length disagree");
  if (config->work_dim && config->work_dim != command->dimensions)
    return fail(CL_INVALID_OPERATION, "work_dim is %u, but the launch was recorded with %u", config->work_dim,
                command->dimensions);
  cl_bitfield changed = (config->global_work_offset ? CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR : 0) |
                        (config->global_work_size ? CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR : 0) |
                        (config->local_work_size ? CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR : 0) |
                        (config->num_args || config->num_svm_args ? CL_MUTABLE_DISPATCH_ARGUMENTS_KHR : 0) |
                        (config->num_exec_infos ? CL_MUTABLE_DISPATCH_EXEC_INFO_KHR : 0);
  changed &= ~property_value(command->properties, CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, ALL_MUTABLE_FIELDS);
  if (changed) return fail(CL_INVALID_OPERATION, "the fields 0x%llX were not recorded as updatable", changed);
  if (!config->local_work_size || config->local_work_size[0]) return CL_SUCCESS;
  return fail(CL_INVALID_WORK_GROUP_SIZE, "the local size is 0");
}

static cl_int change_draft(const CommandBuffer *buffer, const cl_mutable_dispatch_config_khr *config) {
  MutableCommand *command = object_find(&mutable_command_class, config->command);
  if (!command) return CL_INVALID_MUTABLE_COMMAND_KHR;
  if (command->buffer != buffer) return fail(CL_INVALID_MUTABLE_COMMAND_KHR, "the command is of another buffer");
  TRY(check_config(command, config));
  Dispatch *draft = &command->draft;
  if (!draft->kernel) {
    *draft = command->current;
    TRY(kernel_clone(command->current.kernel, &draft->kernel));
  }
  set_range(draft, command->dimensions, config->global_work_offset, config->global_work_size, config->local_work_size);
  for (cl_uint i = 0; i < config->num_args; i++) {
    const cl_mutable_dispatch_arg_khr *argument = &config->arg_list[i];
    TRY(set_kernel_arg(draft->kernel, argument->arg_index, argument->arg_size, argument->arg_value));
  }
  for (cl_uint i = 0; i < config->num_svm_args; i++)
    TRY(set_kernel_arg_pointer(draft->kernel, config->arg_svm_list[i].arg_index, config->arg_svm_list[i].arg_value));
  for (cl_uint i = 0; i < config->num_exec_infos; i++) {
    const cl_mutable_dispatch_exec_info_khr *info = &config->exec_info_list[i];
    TRY(set_kernel_exec_info(draft->kernel, info->param_name, info->param_value_size, info->param_value));
  }
  return CL_SUCCESS;
}

static bool has_uniform_groups(const Dispatch *dispatch) {
  for (int i = 0; i < 3; i++)
    if (dispatch->local[i] && dispatch->global[i] % dispatch->local[i]) return false;
  return true;
}

static cl_int record_draft(MutableCommand *command) {
  if (command->draft_entry) return CL_SUCCESS;
  const Dispatch *draft = &command->draft;
  Request request = command_buffer_request(command->buffer, CL_COMMAND_NDRANGE_KERNEL, NULL);
  TRY(request_launch(&request, draft->kernel, command->dimensions, draft->offset, draft->global,
                     draft->local[0] ? draft->local : NULL));
  command->draft_entry = command->buffer->count - 1;
  if (has_uniform_groups(draft) == has_uniform_groups(&command->current)) return CL_SUCCESS;
  return fail(CL_INVALID_OPERATION, "the new sizes would change whether the work-groups are uniform");
}

static void settle_draft(MutableCommand *command, bool is_accepted) {
  if (!command || !command->draft.kernel) return;
  object_release(is_accepted ? command->current.kernel : command->draft.kernel);
  if (is_accepted) {
    command->current = command->draft;
    command_buffer_swap(command->buffer, command->entry, command->draft_entry);
  }
  command->draft.kernel = NULL;
  command->draft_entry = 0;
}

static MutableCommand *command_of(const void *config) {
  return object_lookup(&mutable_command_class, ((const cl_mutable_dispatch_config_khr *)config)->command);
}

cl_int clUpdateMutableCommandsKHR(cl_command_buffer_khr command_buffer, cl_uint num_configs,
                                  const cl_command_buffer_update_type_khr *config_types, const void **configs) {
  API_CALL;
  CommandBuffer *buffer = find_command_buffer(command_buffer);
  if (!buffer) return CL_INVALID_COMMAND_BUFFER_KHR;
  if (!buffer->is_finalized) return fail(CL_INVALID_OPERATION, "the command buffer has not been finalized");
  if (!(property_value(buffer->properties, CL_COMMAND_BUFFER_FLAGS_KHR, 0) & CL_COMMAND_BUFFER_MUTABLE_KHR))
    return fail(CL_INVALID_OPERATION, "the command buffer was created without CL_COMMAND_BUFFER_MUTABLE_KHR");
  if (!config_types != !num_configs || !configs != !num_configs)
    return fail(CL_INVALID_VALUE, "config_types, configs and their count disagree");
  for (cl_uint i = 0; i < num_configs; i++)
    if (config_types[i] != CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR || !configs[i])
      return fail(CL_INVALID_VALUE, "configuration %u is NULL, or of an unknown type", i);

  uint32_t count = buffer->count;
  cl_int status = CL_SUCCESS;
  for (cl_uint i = 0; i < num_configs && !status; i++) status = change_draft(buffer, configs[i]);
  for (cl_uint i = 0; i < num_configs && !status; i++) status = record_draft(command_of(configs[i]));
  for (cl_uint i = 0; i < num_configs; i++) settle_draft(command_of(configs[i]), status == CL_SUCCESS);
  command_buffer_truncate(buffer, count);
  return status;
}

cl_int clGetMutableCommandInfoKHR(cl_mutable_command_khr command, cl_mutable_command_info_khr param_name,
                                  size_t param_value_size, void *param_value, size_t *param_value_size_ret) {
  API_CALL;
  const MutableCommand *found = object_find(&mutable_command_class, command);
  if (!found) return CL_INVALID_MUTABLE_COMMAND_KHR;
  const Reply *reply = &(Reply){param_value_size, param_value, param_value_size_ret};
  size_t range_size = found->dimensions * sizeof(size_t);
  switch (param_name) {
  case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR: return reply_object(reply, found->buffer->queue);
  case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR: return reply_object(reply, found->buffer);
  case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR: return reply_uint(reply, CL_COMMAND_NDRANGE_KERNEL);
  case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR: return reply_bytes(reply, found->properties, found->properties_size);
  case CL_MUTABLE_DISPATCH_KERNEL_KHR: return reply_object(reply, found->kernel);
  case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR: return reply_uint(reply, found->dimensions);
  case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR: return reply_bytes(reply, found->current.offset, range_size);
  case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR: return reply_bytes(reply, found->current.global, range_size);
  case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR: return reply_bytes(reply, found->current.local, range_size);
  default: return fail_unknown_query(param_name);
  }
}
