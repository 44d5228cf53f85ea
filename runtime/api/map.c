/* Mapping. A mapping is a part of the host's copy, so its address is known at once and nothing is staged. */
#include "runtime/api/image.h"
#include "runtime/api/request.h"

static cl_int map(const Request *request, Location place, const size_t region[3], cl_map_flags flags, void **pointer) {
  Memory *memory = place.memory;
  TRY(check_map_flags(flags));
  TRY(check_host_access(memory, flags & CL_MAP_READ, flags & ~(cl_map_flags)CL_MAP_READ));
  uint8_t *host = memory_host(memory);
  if (!host) return fail_no_room(memory);
  *pointer = host + place.offset;
  Range range = location_range(&place, region);
  bool writes = flags != CL_MAP_READ;
  if (!mappings_add(&memory->mappings, *pointer, range, writes)) return fail_out_of_memory();
  Command *command = new_migration(request, 1, SIDE_HOST);
  bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION && location_is_dense(&place, region);
  if (command) {
    command->gives_results = !discards;
    command_use(command, memory_access(memory, range, !discards, writes));
  }

  object_retain(memory);
  cl_int status = command_enqueue(command, request);
  if (status != CL_SUCCESS) mappings_remove(&memory->mappings, *pointer);
  object_release(memory);
  return status;
}

static void *hand_over_pointer(void *pointer, cl_int status, cl_int *errcode_ret) {
  if (errcode_ret) *errcode_ret = status;
  return status == CL_SUCCESS ? pointer : NULL;
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map, cl_map_flags map_flags,
                         size_t offset, size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
  API_CALL;
  Request request;
  Location place = linear_location(NULL, NULL, offset, size);
  void *pointer = NULL;
  cl_int status = open_request(&request, command_queue, CL_COMMAND_MAP_BUFFER, blocking_map, num_events_in_wait_list,
                               event_wait_list, event);
  if (!status) status = request_buffer(&request, buffer, &place.memory);
  if (!status) status = size ? check_range(place.memory, offset, size) : fail(CL_INVALID_VALUE, "the size is 0");
  if (!status) status = map(&request, place, (size_t[]){size, 1, 1}, map_flags, &pointer);
  return hand_over_pointer(pointer, status, errcode_ret);
}

static cl_int report_pitches(const Memory *image, size_t *row_pitch, size_t *slice_pitch) {
  TRY(check_not_null(row_pitch, "image_row_pitch"));
  if (has_slices(image->type)) TRY(check_not_null(slice_pitch, "image_slice_pitch"));
  *row_pitch = image->image.row_pitch;
  if (slice_pitch) *slice_pitch = has_slices(image->type) ? image->image.slice_pitch : 0;
  return CL_SUCCESS;
}

void *clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map, cl_map_flags map_flags,
                        const size_t *origin, const size_t *region, size_t *image_row_pitch, size_t *image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event,
                        cl_int *errcode_ret) {
  API_CALL;
  Request request;
  Memory *memory = NULL;
  Location place;
  size_t bytes[3];
  void *pointer = NULL;
  cl_int status = open_request(&request, command_queue, CL_COMMAND_MAP_IMAGE, blocking_map, num_events_in_wait_list,
                               event_wait_list, event);
  if (!status) status = request_image(&request, image, &memory);
  if (!status) status = locate_in_image(memory, origin, region, &place, bytes);
  if (!status) status = report_pitches(memory, image_row_pitch, image_slice_pitch);
  if (!status) status = map(&request, place, bytes, map_flags, &pointer);
  return hand_over_pointer(pointer, status, errcode_ret);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_UNMAP_MEM_OBJECT, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  Memory *memory = NULL;
  TRY(request_memory(&request, memobj, &memory));
  const Mapping *mapping = mappings_find(&memory->mappings, mapped_ptr);
  if (!mapping) return fail(CL_INVALID_VALUE, "mapped_ptr is not a mapping of this memory object");
  Command *command = new_migration(&request, 1, SIDE_HOST);
  if (!command) return fail_out_of_memory();
  /* The GPU may have fetched the range, with the rest of the buffer, before the user had written it. */
  command_use(command, memory_access(memory, mapping->range, false, mapping->writes));
  TRY(command_enqueue(command, &request));
  mappings_remove(&memory->mappings, mapped_ptr);
  return CL_SUCCESS;
}
