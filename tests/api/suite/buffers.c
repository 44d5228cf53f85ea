/* Buffers and sub-buffers. */
#include "check.h"

enum { SIZE = 1024 };

static const char add_one[] = "kernel void k(global int *p) { p[get_global_id(0)] += 1; }";

TEST(buffer_flags_follow_the_rules) {
  const cl_mem_flags invalid[] = {CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
                                  CL_MEM_READ_WRITE | CL_MEM_READ_ONLY,
                                  CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
                                  CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR,
                                  CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR,
                                  1 << 6,
                                  1ULL << 40};
  for (size_t i = 0; i < COUNT_OF(invalid); i++)
    REFUSED(clCreateBuffer(context, invalid[i], 4, NULL, &error), CL_INVALID_VALUE);
  REFUSED(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4, NULL, &error), CL_INVALID_HOST_PTR);
  REFUSED(clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, 4, info_text, &error), CL_INVALID_HOST_PTR);
  REFUSED(clCreateBuffer(context, 0, 0, NULL, &error), CL_INVALID_BUFFER_SIZE);
  REFUSED(clCreateBuffer(context, 0, SIZE_MAX, NULL, &error), CL_INVALID_BUFFER_SIZE);
  REFUSED(clCreateBufferWithProperties(context, (cl_mem_properties[]){7, 1, 0}, 0, 4, NULL, &error),
          CL_INVALID_PROPERTY);
}

TEST(buffers_describe_themselves) {
  static _Alignas(128) char host[SIZE];
  const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR | CL_MEM_HOST_WRITE_ONLY;
  cl_mem parent = MADE(clCreateBufferWithProperties(context, (cl_mem_properties[]){0}, flags, SIZE, host, &error));
  cl_mem child = new_sub_buffer(parent, 256, 100);
  EQUAL(INFO(cl_mem_properties, clGetMemObjectInfo, parent, CL_MEM_PROPERTIES), 0);
  EQUAL(INFO_SIZE(clGetMemObjectInfo, child, CL_MEM_PROPERTIES), 0);
  EQUAL(INFO(cl_mem_object_type, clGetMemObjectInfo, child, CL_MEM_TYPE), CL_MEM_OBJECT_BUFFER);
  EQUAL(INFO(cl_mem_flags, clGetMemObjectInfo, child, CL_MEM_FLAGS), flags);
  EQUAL(INFO(size_t, clGetMemObjectInfo, child, CL_MEM_SIZE), 100);
  EQUAL(INFO(size_t, clGetMemObjectInfo, child, CL_MEM_OFFSET), 256);
  CHECK(INFO(void *, clGetMemObjectInfo, child, CL_MEM_HOST_PTR) == host + 256);
  CHECK(INFO(cl_mem, clGetMemObjectInfo, child, CL_MEM_ASSOCIATED_MEMOBJECT) == parent);
  CHECK(INFO(cl_context, clGetMemObjectInfo, child, CL_MEM_CONTEXT) == context);
  CHECK(!INFO(cl_bool, clGetMemObjectInfo, child, CL_MEM_USES_SVM_POINTER));
  CHECK(!INFO(void *, clGetMemObjectInfo, new_buffer(SIZE, host), CL_MEM_HOST_PTR));
  OK(clRetainMemObject(child));
  EQUAL(INFO(cl_uint, clGetMemObjectInfo, child, CL_MEM_REFERENCE_COUNT), 2);
  OK(clReleaseMemObject(child));
}

static cl_int try_sub_buffer(cl_mem parent, cl_mem_flags flags, size_t origin, size_t size) {
  cl_mem made =
      clCreateSubBuffer(parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, &error);
  if (made) OK(clReleaseMemObject(made));
  return error;
}

TEST(sub_buffers_follow_the_rules) {
  cl_mem parent = MADE(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, SIZE, NULL, &error));
  OK(try_sub_buffer(parent, CL_MEM_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 128, SIZE - 128));
  EQUAL(try_sub_buffer(parent, CL_MEM_READ_WRITE, 0, 4), CL_INVALID_VALUE);
  EQUAL(try_sub_buffer(parent, CL_MEM_HOST_WRITE_ONLY, 0, 4), CL_INVALID_VALUE);
  EQUAL(try_sub_buffer(parent, CL_MEM_ALLOC_HOST_PTR, 0, 4), CL_INVALID_VALUE);
  EQUAL(try_sub_buffer(parent, 0, 128, SIZE), CL_INVALID_VALUE);
  EQUAL(try_sub_buffer(parent, 0, 128, SIZE_MAX - 127), CL_INVALID_VALUE);
  EQUAL(try_sub_buffer(parent, 0, 0, 0), CL_INVALID_BUFFER_SIZE);
  EQUAL(try_sub_buffer(parent, 0, 4, 4), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EQUAL(try_sub_buffer(new_sub_buffer(parent, 0, 4), 0, 0, 4), CL_INVALID_MEM_OBJECT);
  REFUSED(clCreateSubBuffer(parent, 0, 1, SIZES(0, 4), &error), CL_INVALID_VALUE);
  REFUSED(clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, NULL, &error), CL_INVALID_VALUE);
}

TEST(host_access_flags_are_enforced) {
  const cl_mem_flags flags[] = {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS};
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    cl_mem buffer = MADE(clCreateBuffer(context, flags[i], 4, NULL, &error));
    cl_int on_read = i == 0 ? CL_SUCCESS : CL_INVALID_OPERATION, on_write = i == 1 ? CL_SUCCESS : CL_INVALID_OPERATION;
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, info_text, NO_EVENTS), on_read);
    EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, info_text, NO_EVENTS), on_write);
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, NO_EVENTS, &error);
    EQUAL(error, on_read);
    clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4, NO_EVENTS, &error);
    EQUAL(error, on_write);
    OK(clEnqueueFillBuffer(queue, buffer, "a", 1, 0, 4, NO_EVENTS));
  }
}

TEST(transfers_work_at_any_byte_offset) {
  uint8_t model[2][SIZE], data[SIZE];
  fill_random(model, sizeof model, 1);
  cl_mem buffers[] = {new_buffer(SIZE, model[0]), new_buffer(SIZE, model[1])};
  uint32_t seed = 7;
  for (int round = 0; round < 100; round++) {
    size_t to = next_random(&seed) % 2, size = next_random(&seed) % 300 + 1;
    size_t at = next_random(&seed) % (SIZE - size + 1), from = next_random(&seed) % (SIZE - size + 1);
    size_t unit = 1U << next_random(&seed) % 8;
    fill_random(data, sizeof data, seed);
    if (round % 3 == 0) {
      OK(clEnqueueWriteBuffer(queue, buffers[to], CL_TRUE, at, size, data + 1, NO_EVENTS));
      memcpy(model[to] + at, data + 1, size);
    } else if (round % 3 == 1) {
      OK(clEnqueueCopyBuffer(queue, buffers[!to], buffers[to], from, at, size, NO_EVENTS));
      memcpy(model[to] + at, model[!to] + from, size);
    } else {
      OK(clEnqueueFillBuffer(queue, buffers[to], data, unit, at - at % unit, size - size % unit, NO_EVENTS));
      for (size_t i = 0; i < size - size % unit; i++) model[to][at - at % unit + i] = data[i % unit];
    }
    OK(clEnqueueReadBuffer(queue, buffers[to], CL_TRUE, from, size, data + 3, NO_EVENTS));
    SAME_BYTES(data + 3, model[to] + from, size);
  }
  for (int i = 0; i < 2; i++) {
    read_buffer(buffers[i], SIZE, data);
    SAME_BYTES(data, model[i], SIZE);
  }
}

TEST(large_transfers_arrive_whole) {
  enum { LARGE = (3 << 20) + 5 };
  uint8_t *sent = malloc(LARGE), *received = malloc(LARGE);
  fill_random(sent, LARGE, 3);
  cl_mem first = new_buffer(LARGE, NULL), second = new_buffer(LARGE + 1, NULL);
  OK(clEnqueueWriteBuffer(queue, first, CL_FALSE, 0, LARGE, sent, NO_EVENTS));
  OK(clEnqueueCopyBuffer(queue, first, second, 0, 1, LARGE, NO_EVENTS));
  OK(clEnqueueReadBuffer(queue, second, CL_TRUE, 1, LARGE, received, NO_EVENTS));
  SAME_BYTES(sent, received, LARGE);
  free(sent);
  free(received);
}

TEST(a_write_sees_what_an_earlier_read_brought) {
  cl_mem first = new_buffer(4, &(cl_int){41}), second = new_buffer(4, NULL);
  cl_kernel kernel = new_kernel(add_one, NULL);
  SET_ARG(kernel, 0, cl_mem, first);
  cl_int relay = 0;
  run_kernel(queue, kernel, 1);
  OK(clEnqueueReadBuffer(queue, first, CL_FALSE, 0, 4, &relay, NO_EVENTS));
  run_kernel(queue, kernel, 1);
  OK(clEnqueueWriteBuffer(queue, second, CL_FALSE, 0, 4, &relay, NO_EVENTS));
  EQUAL(read_int(second, 0), 42);
}

static void copy_rectangle(uint8_t *to, const size_t to_pitches[2], const uint8_t *from, const size_t from_pitches[2],
                           const size_t *region) {
  for (size_t z = 0; z < region[2]; z++)
    for (size_t y = 0; y < region[1]; y++)
      memcpy(to + y * to_pitches[0] + z * to_pitches[1], from + y * from_pitches[0] + z * from_pitches[1], region[0]);
}

TEST(rectangles_are_written_copied_and_read) {
  uint8_t host[SIZE], model[SIZE], actual[SIZE], expected[SIZE] = {0};
  fill_random(host, SIZE, 1);
  fill_random(model, SIZE, 2);
  cl_mem buffer = new_buffer(SIZE, model);
  const size_t *region = SIZES(5, 3, 2), *pitches = SIZES(19, 19 * 7);
  OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, SIZES(1, 2, 3), SIZES(2, 1, 1), region, 19, 19 * 7, 9, 45, host,
                              NO_EVENTS));
  copy_rectangle(model + 1 + 2 * 19 + 3 * 133, pitches, host + 2 + 9 + 45, SIZES(9, 45), region);
  /* The rows interleave, and share no byte. */
  OK(clEnqueueCopyBufferRect(queue, buffer, buffer, SIZES(1, 2, 3), SIZES(6, 2, 3), region, 19, 133, 19, 133,
                             NO_EVENTS));
  copy_rectangle(model + 6 + 2 * 19 + 3 * 133, pitches, host + 2 + 9 + 45, SIZES(9, 45), region);
  read_buffer(buffer, SIZE, actual);
  SAME_BYTES(actual, model, SIZE);
  memset(actual, 0, SIZE);
  OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(4, 1, 3), SIZES(1, 0, 0), region, 19, 133, 0, 0, actual,
                             NO_EVENTS));
  copy_rectangle(expected + 1, SIZES(5, 15), model + 4 + 19 + 3 * 133, pitches, region);
  SAME_BYTES(actual, expected, SIZE);
}

static cl_int try_rectangle(cl_mem buffer, const size_t *origin, const size_t *region, size_t row, size_t slice) {
  return clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, SIZES(0), region, row, slice, 0, 0, info_text,
                                 NO_EVENTS);
}

TEST(bad_transfers_are_refused) {
  cl_mem buffer = new_buffer(SIZE, NULL), child = new_sub_buffer(buffer, 128, 256);
  EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 8, SIZE_MAX - 7, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, SIZE_MAX, 2, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 2, NULL, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueReadBuffer(queue, child, CL_TRUE, 0, 257, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, info_text, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
  EQUAL(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 9, 10, NO_EVENTS), CL_MEM_COPY_OVERLAP);
  EQUAL(clEnqueueCopyBuffer(queue, buffer, child, 120, 0, 9, NO_EVENTS), CL_MEM_COPY_OVERLAP);
  OK(clEnqueueCopyBuffer(queue, buffer, child, 120, 0, 8, NO_EVENTS));
  EQUAL(clEnqueueCopyBufferRect(queue, buffer, buffer, SIZES(0), SIZES(3, 1), SIZES(4, 2, 1), 16, 0, 16, 0, NO_EVENTS),
        CL_MEM_COPY_OVERLAP);
  EQUAL(clEnqueueFillBuffer(queue, buffer, info_text, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueFillBuffer(queue, buffer, info_text, 256, 0, 256, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueFillBuffer(queue, buffer, info_text, 4, 2, 4, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueFillBuffer(queue, buffer, NULL, 4, 0, 4, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(try_rectangle(buffer, SIZES(0), SIZES(4, 0, 1), 0, 0), CL_INVALID_VALUE);
  EQUAL(try_rectangle(buffer, SIZES(0), SIZES(4, 2, 1), 3, 0), CL_INVALID_VALUE);
  EQUAL(try_rectangle(buffer, SIZES(0), SIZES(4, 2, 2), 4, 4), CL_INVALID_VALUE);
  EQUAL(try_rectangle(buffer, SIZES(0, 1 << 28), SIZES(4, 1, 1), 16, 0), CL_INVALID_VALUE);
  EQUAL(try_rectangle(buffer, SIZES(1, 63), SIZES(16, 1, 1), 16, 0), CL_INVALID_VALUE);
  OK(try_rectangle(buffer, SIZES(0, 63), SIZES(16, 1, 1), 16, 0));
  EQUAL(clEnqueueMigrateMemObjects(queue, 0, &buffer, 0, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueMigrateMemObjects(queue, 1, &buffer, 4, NO_EVENTS), CL_INVALID_VALUE);
}

TEST(mappings_carry_data_both_ways) {
  cl_int host[4] = {10, 20, 30, 40};
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, &error));
  cl_kernel kernel = new_kernel(add_one, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  run_kernel(queue, kernel, 4);
  cl_int *mapped = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4, 8, NO_EVENTS, &error);
  CHECK(error == CL_SUCCESS && mapped == host + 1 && host[1] == 21 && host[2] == 31);
  EQUAL(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 1);
  host[2] = 99;
  EQUAL(clEnqueueUnmapMemObject(queue, buffer, host, NO_EVENTS), CL_INVALID_VALUE);
  OK(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS));
  EQUAL(clEnqueueUnmapMemObject(queue, buffer, mapped, NO_EVENTS), CL_INVALID_VALUE);
  run_kernel(queue, kernel, 4);
  uint8_t *byte = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 13, 1, NO_EVENTS, NULL);
  *byte = 1;
  OK(clEnqueueUnmapMemObject(queue, buffer, byte, NO_EVENTS));
  cl_int actual[4];
  read_buffer(buffer, sizeof actual, actual);
  SAME_BYTES(actual, ((cl_int[]){12, 22, 100, 256 + 42}), sizeof actual);
  REFUSED(
      clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4, NO_EVENTS, &error),
      CL_INVALID_VALUE);
  REFUSED(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 0, NO_EVENTS, &error), CL_INVALID_VALUE);
  REFUSED(clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 1, 16, NO_EVENTS, &error), CL_INVALID_VALUE);
}

TEST_ON(CPU_DEVICE, kernels_work_in_the_users_memory) {
  cl_int host = 1;
  cl_kernel kernel = new_kernel(add_one, NULL);
  SET_ARG(kernel, 0, cl_mem, MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, &host, &error)));
  run_kernel(queue, kernel, 1);
  OK(clFinish(queue));
  EQUAL(host, 2);
}

static char destroyed[8];

static void CL_CALLBACK note_letter(cl_mem memory, void *letter) {
  (void)memory;
  destroyed[strlen(destroyed)] = *(char *)letter;
}

TEST(released_buffers_live_until_their_commands_end) {
  cl_mem parent = new_buffer(SIZE, NULL), child = new_sub_buffer(parent, 128, 4);
  OK(clSetMemObjectDestructorCallback(parent, note_letter, "a"));
  OK(clSetMemObjectDestructorCallback(parent, note_letter, "b"));
  OK(clSetMemObjectDestructorCallback(child, note_letter, "c"));
  EQUAL(clSetMemObjectDestructorCallback(child, NULL, NULL), CL_INVALID_VALUE);
  cl_event gate = new_user_event();
  cl_int value = 0;
  OK(clEnqueueFillBuffer(queue, child, &(cl_int){7}, 4, 0, 4, 1, &gate, NULL));
  OK(clEnqueueReadBuffer(queue, child, CL_FALSE, 0, 4, &value, NO_EVENTS));
  release(parent);
  release(child);
  SAME_TEXT(destroyed, "");
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(queue));
  EQUAL(value, 7);
  SAME_TEXT(destroyed, "cba");
}

TEST_ON(BOTH_DEVICES, sub_buffers_written_on_two_devices_meet_in_the_parent) {
  enum { HALF = SIZE / 2, COUNT = HALF / sizeof(cl_int) };
  cl_mem parent = new_buffer(SIZE, NULL),
         halves[] = {new_sub_buffer(parent, 0, HALF), new_sub_buffer(parent, HALF, HALF)};
  cl_command_queue queues[] = {queue, gpu_queue};
  cl_kernel kernel = new_kernel(add_one, NULL);
  for (int round = 0; round < 4; round++) {
    for (int half = 0; half < 2; half++) {
      SET_ARG(kernel, 0, cl_mem, halves[half]);
      run_kernel(queues[(round + half) % 2], kernel, COUNT);
    }
    OK(clFinish(queue));
    OK(clFinish(gpu_queue));
    SET_ARG(kernel, 0, cl_mem, parent);
    run_kernel(queues[round / 2], kernel, 2 * COUNT);
    OK(clFinish(queues[round / 2]));
  }
  cl_int actual[2 * COUNT];
  read_buffer(parent, SIZE, actual);
  for (int i = 0; i < 2 * COUNT; i++) EQUAL(actual[i], 8);
}

/* The user's memory is the host's copy, so it shows when data moves. */
TEST_ON(BOTH_DEVICES, data_moves_only_when_it_is_needed) {
  cl_int host[2] = {1, 1};
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof host, host, &error));
  cl_kernel kernel = new_kernel(add_one, NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  run_kernel(gpu_queue, kernel, 2);
  OK(clFinish(gpu_queue));
  CHECK(host[0] == 1 && host[1] == 1);
  EQUAL(read_int(buffer, 1), 2);
  CHECK(host[0] == 1 && host[1] == 2);
  OK(clEnqueueMigrateMemObjects(gpu_queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST, NO_EVENTS));
  OK(clFinish(gpu_queue));
  EQUAL(host[0], 2);
  run_kernel(gpu_queue, kernel, 2);
  OK(clFinish(gpu_queue));
  OK(clEnqueueMigrateMemObjects(queue, 1, &buffer, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, NO_EVENTS));
  OK(clFinish(queue));
  EQUAL(host[0], 2);
}

static void write_to_read_only_buffer(cl_command_queue on) {
  cl_mem buffer = MADE(clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 4, &(cl_int){1}, &error));
  cl_kernel kernel = new_kernel("kernel void k(global int *p) { *p += 2; }", NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  run_kernel(on, kernel, 1);
  OK(clFinish(on));
  run_kernel(queue, kernel, 1);
  EQUAL(read_int(buffer, 0), 5);
}

TEST(a_store_to_a_read_only_buffer_is_kept) { write_to_read_only_buffer(queue); }

TEST_ON(BOTH_DEVICES, a_store_to_a_read_only_buffer_reaches_the_other_device) { write_to_read_only_buffer(gpu_queue); }

TEST(thousands_of_mappings_are_open_at_once) {
  enum { COUNT = 40000, STRIDE = 7919 };
  static cl_int *mapped[COUNT], values[2 * COUNT];
  cl_mem buffer = new_buffer(sizeof values, values);
  cl_kernel kernel = new_kernel("kernel void k(global int *p) { p[get_global_id(0)] += 3; }", NULL);
  SET_ARG(kernel, 0, cl_mem, buffer);
  run_kernel(queue, kernel, COUNT_OF(values));
  for (size_t i = 0; i < COUNT; i++)
    mapped[i] = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 8 * i, 4, NO_EVENTS, NULL);
  OK(clFinish(queue));
  EQUAL(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), COUNT);
  for (size_t n = 0, i = 0; n < COUNT; n++, i = (i + STRIDE) % COUNT) {
    *mapped[i] = (cl_int)i;
    OK(clEnqueueUnmapMemObject(queue, buffer, mapped[i], NO_EVENTS));
  }
  EQUAL(INFO(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT), 0);
  for (size_t i = 0; i < 2; i++) EQUAL(read_int(buffer, COUNT + i), i ? 3 : COUNT / 2);
  cl_int *twice[2];
  for (int i = 0; i < 2; i++) twice[i] = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 8, NO_EVENTS, NULL);
  for (int i = 0; i < 2; i++) OK(clEnqueueUnmapMemObject(queue, buffer, twice[i], NO_EVENTS));
  EQUAL(clEnqueueUnmapMemObject(queue, buffer, twice[0], NO_EVENTS), CL_INVALID_VALUE);
}
