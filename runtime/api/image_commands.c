/* Reading, writing, copying and filling images. */
#include "runtime/api/image.h"
#include "runtime/api/recording.h"
#include "runtime/core/memory/pixel.h"

#include <string.h>

cl_int locate_in_image(Memory *image, const size_t *origin, const size_t *region, Location *place, size_t bytes[3]) {
  if (!origin || !region) return fail(CL_INVALID_VALUE, "an origin or the region is NULL");
  const ImageLayout *layout = &image->image;
  /* The user gives the layer of a 1D array as the second coordinate. */
  bool swaps = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  size_t start[3];
  for (int axis = 0; axis < 3; axis++) {
    int given = swaps && axis ? 3 - axis : axis;
    size_t extent = layout->extent[axis];
    start[axis] = origin[given];
    bytes[axis] = region[given];
    if (!bytes[axis] || start[axis] >= extent || bytes[axis] > extent - start[axis])
      return fail(CL_INVALID_VALUE, "origin[%d] is %zu and region[%d] is %zu, where the image's size is %zu", given,
                  start[axis], given, bytes[axis], extent);
  }
  bytes[0] *= layout->pixel_size;
  size_t offset = start[0] * layout->pixel_size + start[1] * layout->row_pitch + start[2] * layout->slice_pitch;
  *place = (Location){image, NULL, offset, layout->row_pitch, layout->slice_pitch};
  return CL_SUCCESS;
}

static cl_int request_place(const Request *request, cl_mem handle, const size_t *origin, const size_t *region,
                            Location *place, size_t bytes[3]) {
  Memory *image = NULL;
  TRY(request_image(request, handle, &image));
  return locate_in_image(image, origin, region, place, bytes);
}

static cl_int transfer_pixels(const Request *request, cl_mem image, const size_t *origin, const size_t *region,
                              Location host) {
  Location pixels;
  size_t bytes[3];
  TRY(request_place(request, image, origin, region, &pixels, bytes));
  TRY(check_not_null(host.host, "ptr"));
  if (!host.row_pitch) host.row_pitch = bytes[0];
  if (host.row_pitch < bytes[0])
    return fail(CL_INVALID_VALUE, "the row pitch %zu is less than a row's %zu bytes", host.row_pitch, bytes[0]);
  uint64_t slice = (uint64_t)host.row_pitch * bytes[1];
  /* Programs pass all sorts of slice pitch for an image that has no slices. */
  uint64_t slice_pitch = host.slice_pitch && has_slices(pixels.memory->type) ? host.slice_pitch : slice;
  if (slice_pitch < slice || (host.row_pitch | slice_pitch | slice_pitch * bytes[2]) >> 32)
    return fail(CL_INVALID_VALUE, "the slice pitch %llu does not suit slices of %llu bytes", slice_pitch, slice);
  host.slice_pitch = (size_t)slice_pitch;
  bool reads = request->type == CL_COMMAND_READ_IMAGE;
  TRY(check_host_access(pixels.memory, reads, !reads));
  return enqueue_copy(request, reads ? host : pixels, reads ? pixels : host, bytes);
}

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read, const size_t *origin,
                          const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
                          cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_READ_IMAGE, blocking_read, num_events_in_wait_list,
                   event_wait_list, event));
  return transfer_pixels(&request, image, origin, region, (Location){NULL, ptr, 0, row_pitch, slice_pitch});
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write, const size_t *origin,
                           const size_t *region, size_t input_row_pitch, size_t input_slice_pitch, const void *ptr,
                           cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_WRITE_IMAGE, blocking_write, num_events_in_wait_list,
                   event_wait_list, event));
  return transfer_pixels(&request, image, origin, region,
                         (Location){NULL, (void *)ptr, 0, input_row_pitch, input_slice_pitch});
}

static cl_int fill_pixels(const Request *request, cl_mem image, const void *fill_color, const size_t *origin,
                          const size_t *region) {
  Location to;
  size_t bytes[3];
  TRY(request_place(request, image, origin, region, &to, bytes));
  TRY(check_not_null(fill_color, "fill_color"));
  uint8_t pixel[MAX_PIXEL_SIZE];
  pack_pixel(to.memory->image.format, fill_color, pixel);
  return enqueue_fill(request, to, bytes, pixel, to.memory->image.pixel_size);
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void *fill_color, const size_t *origin,
                          const size_t *region, cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                          cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_FILL_IMAGE, CL_FALSE, num_events_in_wait_list, event_wait_list,
                   event));
  return fill_pixels(&request, image, fill_color, origin, region);
}

cl_int clCommandFillImageKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                             const cl_command_properties_khr *properties, cl_mem image, const void *fill_color,
                             const size_t *origin, const size_t *region, cl_uint num_sync_points_in_wait_list,
                             const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                             cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_FILL_IMAGE,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return fill_pixels(&request, image, fill_color, origin, region);
}

/* A copy between a 1D array and an image with rows pairs layers with rows. */
static void count_layers_as_rows(Location *place, size_t bytes[3]) {
  if (place->memory->type != CL_MEM_OBJECT_IMAGE1D_ARRAY) return;
  place->row_pitch = place->slice_pitch;
  place->slice_pitch *= bytes[2];
  bytes[1] = bytes[2];
  bytes[2] = 1;
}

static cl_int copy_pixels(const Request *request, cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
                          const size_t *dst_origin, const size_t *region) {
  Memory *source = NULL, *target = NULL;
  TRY(request_image(request, src_image, &source));
  TRY(request_image(request, dst_image, &target));
  if (memcmp(&source->image.format, &target->image.format, sizeof(cl_image_format)) != 0)
    return fail(CL_IMAGE_FORMAT_MISMATCH, "the two images have different formats");
  Location from, to;
  size_t bytes[3];
  TRY(locate_in_image(source, src_origin, region, &from, bytes));
  count_layers_as_rows(&from, bytes);
  TRY(locate_in_image(target, dst_origin, region, &to, bytes));
  count_layers_as_rows(&to, bytes);
  return enqueue_disjoint_copy(request, to, from, bytes);
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image, const size_t *src_origin,
                          const size_t *dst_origin, const size_t *region, cl_uint num_events_in_wait_list,
                          const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_COPY_IMAGE, CL_FALSE, num_events_in_wait_list, event_wait_list,
                   event));
  return copy_pixels(&request, src_image, dst_image, src_origin, dst_origin, region);
}

cl_int clCommandCopyImageKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                             const cl_command_properties_khr *properties, cl_mem src_image, cl_mem dst_image,
                             const size_t *src_origin, const size_t *dst_origin, const size_t *region,
                             cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr *sync_point_wait_list,
                             cl_sync_point_khr *sync_point, cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_COPY_IMAGE,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return copy_pixels(&request, src_image, dst_image, src_origin, dst_origin, region);
}

static cl_int copy_with_buffer(const Request *request, cl_mem image, const size_t *origin, const size_t *region,
                               cl_mem buffer, size_t offset) {
  Location pixels, dense = {.offset = offset};
  size_t bytes[3];
  TRY(request_buffer(request, buffer, &dense.memory));
  TRY(request_place(request, image, origin, region, &pixels, bytes));
  if (pixels.memory->type == CL_MEM_OBJECT_IMAGE1D_BUFFER && pixels.memory->parent == dense.memory)
    return fail(CL_INVALID_MEM_OBJECT, "the image is made from that very buffer");
  dense.row_pitch = bytes[0];
  dense.slice_pitch = bytes[0] * bytes[1];
  TRY(check_range(dense.memory, offset, dense.slice_pitch * bytes[2]));
  bool to_buffer = request->type == CL_COMMAND_COPY_IMAGE_TO_BUFFER;
  return enqueue_disjoint_copy(request, to_buffer ? dense : pixels, to_buffer ? pixels : dense, bytes);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t *src_origin, const size_t *region, size_t dst_offset,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  return copy_with_buffer(&request, src_image, src_origin, region, dst_buffer, dst_offset);
}

cl_int clCommandCopyImageToBufferKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                                     const cl_command_properties_khr *properties, cl_mem src_image, cl_mem dst_buffer,
                                     const size_t *src_origin, const size_t *region, size_t dst_offset,
                                     cl_uint num_sync_points_in_wait_list,
                                     const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                                     cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_COPY_IMAGE_TO_BUFFER,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return copy_with_buffer(&request, src_image, src_origin, region, dst_buffer, dst_offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image,
                                  size_t src_offset, const size_t *dst_origin, const size_t *region,
                                  cl_uint num_events_in_wait_list, const cl_event *event_wait_list, cl_event *event) {
  API_CALL;
  Request request;
  TRY(open_request(&request, command_queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, CL_FALSE, num_events_in_wait_list,
                   event_wait_list, event));
  return copy_with_buffer(&request, dst_image, dst_origin, region, src_buffer, src_offset);
}

cl_int clCommandCopyBufferToImageKHR(cl_command_buffer_khr command_buffer, cl_command_queue command_queue,
                                     const cl_command_properties_khr *properties, cl_mem src_buffer, cl_mem dst_image,
                                     size_t src_offset, const size_t *dst_origin, const size_t *region,
                                     cl_uint num_sync_points_in_wait_list,
                                     const cl_sync_point_khr *sync_point_wait_list, cl_sync_point_khr *sync_point,
                                     cl_mutable_command_khr *mutable_handle) {
  API_CALL;
  Request request;
  TRY(open_recording(&request, CL_COMMAND_COPY_BUFFER_TO_IMAGE,
                     (Recording){command_buffer, command_queue, properties, num_sync_points_in_wait_list,
                                 sync_point_wait_list, sync_point, mutable_handle}));
  return copy_with_buffer(&request, dst_image, dst_origin, region, src_buffer, src_offset);
}
