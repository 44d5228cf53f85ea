/* The checks that every clCommand function starts with. After them a command is checked as it is for an enqueue. */
#ifndef WCL_API_RECORDING_H
#define WCL_API_RECORDING_H

#include "runtime/api/request.h"
#include "runtime/core/commands/command_buffer.h"

/* The arguments that they all take. */
typedef struct Recording {
  cl_command_buffer_khr buffer;
  cl_command_queue queue;
  const cl_command_properties_khr *properties;
  cl_uint wait_count;
  const cl_sync_point_khr *wait_list;
  cl_sync_point_khr *sync_point;
  cl_mutable_command_khr *mutable_handle;
} Recording;

/* Fills in `request`. */
cl_int open_recording(Request *request, cl_command_type type, Recording recording);

enum {
  ALL_MUTABLE_FIELDS = CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR | CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR |
                       CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR | CL_MUTABLE_DISPATCH_ARGUMENTS_KHR |
                       CL_MUTABLE_DISPATCH_EXEC_INFO_KHR
};

#endif
