/* Reading, writing, copying and filling buffers. */
#include "runtime/api/recording.h"

/* Bytes of one side of a rectangular transfer, as the user describes them. */
typedef struct Rectangle {
  const size_t *origin;
  size_t row_pitch, slice_pitch;
} Rectangle;

/* Adds count * step to *total. Returns false if that is no size_t. */
static bool advance(size_t *total, size_t count, size_t step) {
  size_t product = 0;
  return !__builtin_mul_overflow(count, step, &product) && !__builtin_add_overflow(*total, product, total);
}

/* `place` has its buffer or its host pointer, and gets the rest. */
static cl_int locate_rectangle(Location *place, Rectangle rectangle, const size_t *region) {
  if (!rectangle.origin || !region) return fail(CL_INVALID_VALUE, "an origin or the region is NULL");
  if (!region[0] || !region[1] || !region[2]) return fail(CL_INVALID_VALUE, "the region has a size of 0");
  size_t row_pitch = rectangle.row_pitch ? rectangle.row_pitch : region[0], slice = 0;
  if (row_pitch < region[0])
    return fail(CL_INVALID_VALUE, "the row pitch %zu is less than the region's width, %zu", row_pitch, region[0]);
  bool fits = advance(&slice, region[1], row_pitch);
  size_t slice_pitch = rectangle.slice_pitch ? rectangle.slice_pitch : slice;
  if (slice_pitch < slice || slice_pitch % row_pitch)
    return fail(CL_INVALID_VALUE, "the slice pitch %zu is not a multiple of the row pitch that holds the region's rows",
                slice_pitch);
  size_t start = rectangle.origin[0];
  fits = fits && advance(&start, rectangle.origin[1], row_pitch) && advance(&start, rectangle.origin[2], slice_pitch);
  size_t end = start;
  if (!fits || !advance(&end, region[2] - 1, slice_pitch) || !advance(&end, region[1] - 1, row_pitch) ||
      !advance(&end, 1, region[0]))
    return fail(CL_INVALID_VALUE, "the region reaches past the end of the address space");
  *place = (Location){place->memory, place->host, start, row_pitch, slice_pitch};
  return place->memory ? check_range(place->memory, start, end - start) : CL_SUCCESS;
}

static cl_int transfer(const Request *request, Location device, Location host, const size_t *region) {
  bool reads = request->type == CL_COMMAND_READ_BUFFER || request->type == CL_COMMAND_READ_BUFFER_RECT;
  TRY(check_not_null(host.host, "ptr"));
  TRY(check_host_access(device.memory, reads, !reads));
  return enqueue_copy(request, reads ? host : device, reads ? device : host, region);
}

static cl_int transfer_range(const Request *request, cl_mem handle, size_t offset, size_t size, const void *ptr) {
  Memory *buffer = NULL;
  TRY(request_buffer(request, handle, &buffer));
  TRY(check_range(buffer, offset, size));
  return transfer(request, linear_location(buffer, NULL, offset, size), linear_location(NULL, ptr, 0, size),
                  (size_t[]){size, 1, 1});
}

static cl_int transfer_rectangle(const Request *request, cl_mem handle, Rectangle in_buffer, Rectangle in_host,
                                 const size_t *region, const void *ptr) {
  Location device = {0}, host = {.host = (void *)ptr};
  TRY(request_buffer(request, handle, &device.memory));
  TRY(locate_rectangle(&device, in_buffer, region));
  TRY(locate_rectangle(&host, in_host, region));
  return transfer(request, device, host, region);
}

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read, size_t offset,
                           size_t size, void *ptr, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_READ_BUFFER, blocking_read, num_events_in_wait_list,
                   event_wait_list, event));
  return transfer_range(&request, buffer, offset, size, ptr);
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write, size_t offset,
                            size_t size, const void *ptr, cl_uint num_events_in_wait_list,
                            const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_WRITE_BUFFER, blocking_write, num_events_in_wait_list,
                   event_wait_list, event));
  return transfer_range(&request, buffer, offset, size, ptr);
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                               size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void *ptr, cl_uint num_events_in_wait_list,
                               const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_READ_BUFFER_RECT, blocking_read, num_events_in_wait_list,
                   event_wait_list, event));
  return transfer_rectangle(&request, buffer, (Rectangle){buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                            (Rectangle){host_origin, host_row_pitch, host_slice_pitch}, region, ptr);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                                const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
                                size_t host_slice_pitch, const void *ptr, cl_uint num_events_in_wait_list,
                                const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_WRITE_BUFFER_RECT, blocking_write, num_events_in_wait_list,
                   event_wait_list, event));
  return transfer_rectangle(&request, buffer, (Rectangle){buffer_origin, buffer_row_pitch, buffer_slice_pitch},
                            (Rectangle){host_origin, host_row_pitch, host_slice_pitch}, region, ptr);
}

static cl_int copy_range(const Request *request, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                         size_t dst_offset, size_t size) {
  Location from = linear_location(NULL, NULL, src_offset, size), to = linear_location(NULL, NULL, dst_offset, size);
  TRY(request_buffer(request, src_buffer, &from.memory));
  TRY(request_buffer(request, dst_buffer, &to.memory));
  TRY(check_range(from.memory, src_offset, size));
  TRY(check_range(to.memory, dst_offset, size));
  return enqueue_disjoint_copy(request, to, from, (size_t[]){size, 1, 1});
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset,
                           size_t dst_offset, size_t size, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_COPY_BUFFER, CL_FALSE, num_events_in_wait_list, event_wait_list,
                   event));
  return copy_range(&request, src_buffer, dst_buffer, src_offset, dst_offset, size);
}

cl_int clCommandCopyBufferKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                              const cl_command_properties_khr *properties, cl_mem src_buffer, cl_mem dst_buffer,
                              size_t src_offset, size_t dst_offset, size_t size, cl_uint num_sync_points_in_wait_list,
                              const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                              cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_COPY_BUFFER,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return copy_range(&request, src_buffer, dst_buffer, src_offset, dst_offset, size);
}

static cl_int copy_rectangle(const Request *request, cl_mem src_buffer, cl_mem dst_buffer, const size_t *src_origin,
                             const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
                             size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch) {
  Location from = {0}, to = {0};
  TRY(request_buffer(request, src_buffer, &from.memory));
  TRY(request_buffer(request, dst_buffer, &to.memory));
  TRY(locate_rectangle(&from, (Rectangle){src_origin, src_row_pitch, src_slice_pitch}, region));
  TRY(locate_rectangle(&to, (Rectangle){dst_origin, dst_row_pitch, dst_slice_pitch}, region));
  if (from.memory == to.memory && from.row_pitch != to.row_pitch && from.slice_pitch != to.slice_pitch)
    return fail(CL_INVALID_VALUE, "within one buffer, the source and the destination must have the same pitches");
  return enqueue_disjoint_copy(request, to, from, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                               size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                               size_t dst_slice_pitch, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_COPY_BUFFER_RECT, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  return copy_rectangle(&request, src_buffer, dst_buffer, src_origin, dst_origin, region, src_row_pitch,
                        src_slice_pitch, dst_row_pitch, dst_slice_pitch);
}

cl_int clCommandCopyBufferRectKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                                  const cl_command_properties_khr *properties, cl_mem src_buffer, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                                  size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch,
                                  size_t dst_slice_pitch, cl_uint num_sync_points_in_wait_list,
                                  const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                                  cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_COPY_BUFFER_RECT,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return copy_rectangle(&request, src_buffer, dst_buffer, src_origin, dst_origin, region, src_row_pitch,
                        src_slice_pitch, dst_row_pitch, dst_slice_pitch);
}

static cl_int fill_range(const Request *request, cl_mem buffer, const void *pattern, size_t pattern_size, size_t offset,
                         size_t size) {
  Location to = linear_location(NULL, NULL, offset, size);
  TRY(request_buffer(request, buffer, &to.memory));
  TRY(check_range(to.memory, offset, size));
  TRY(check_pattern(pattern, pattern_size, offset, size));
  return enqueue_fill(request, to, (size_t[]){size, 1, 1}, pattern, pattern_size);
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void *pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                           cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_FILL_BUFFER, CL_FALSE, num_events_in_wait_list, event_wait_list,
                   event));
  return fill_range(&request, buffer, pattern, pattern_size, offset, size);
}

cl_int clCommandFillBufferKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                              const cl_command_properties_khr *properties, cl_mem buffer, const void *pattern,
                              size_t pattern_size, size_t offset, size_t size, cl_uint num_sync_points_in_wait_list,
                              const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                              cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_FILL_BUFFER,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return fill_range(&request, buffer, pattern, pattern_size, offset, size);
}
