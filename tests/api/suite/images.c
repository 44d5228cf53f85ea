/* Images and samplers, as the host sees them. */
#include "check.h"

enum { WIDTH = 7, HEIGHT = 5, DEPTH = 3, PIXELS = WIDTH * HEIGHT * DEPTH };

static const cl_image_format words = {CL_R, CL_UNSIGNED_INT32};

typedef struct Shape {
  cl_mem_object_type type;
  /* As the origin and the region count them. */
  size_t extent[3];
} Shape;

static const Shape shapes[] = {{CL_MEM_OBJECT_IMAGE1D, {WIDTH, 1, 1}},
                               {CL_MEM_OBJECT_IMAGE1D_ARRAY, {WIDTH, DEPTH, 1}},
                               {CL_MEM_OBJECT_IMAGE2D, {WIDTH, HEIGHT, 1}},
                               {CL_MEM_OBJECT_IMAGE2D_ARRAY, {WIDTH, HEIGHT, DEPTH}},
                               {CL_MEM_OBJECT_IMAGE3D, {WIDTH, HEIGHT, DEPTH}}};

static cl_image_desc describe(cl_mem_object_type type) {
  return (cl_image_desc){.image_type = type,
                         .image_width = WIDTH,
                         .image_height = HEIGHT,
                         .image_depth = DEPTH,
                         .image_array_size = DEPTH};
}

static cl_mem new_image(cl_mem_object_type type, cl_image_format format, void *contents) {
  cl_image_desc desc = describe(type);
  return MADE(clCreateImage(context, contents ? CL_MEM_COPY_HOST_PTR : 0, &format, &desc, contents, &error));
}

static void expect_pixels(cl_mem image, const Shape *shape, const cl_uint *expected) {
  cl_uint actual[PIXELS];
  OK(clEnqueueReadImage(queue, image, CL_TRUE, SIZES(0), shape->extent, 0, 0, actual, NO_EVENTS));
  SAME_BYTES(actual, expected, shape->extent[0] * shape->extent[1] * shape->extent[2] * sizeof *actual);
}

/* Sets the model's pixels from origin to its far corner, from `values` in steps of `step`. */
static void paint(cl_uint *model, const Shape *shape, const size_t *origin, const cl_uint *values, size_t step) {
  const size_t *extent = shape->extent;
  for (size_t z = origin[2]; z < extent[2]; z++)
    for (size_t y = origin[1]; y < extent[1]; y++)
      for (size_t x = origin[0]; x < extent[0]; x++, values += step)
        model[(z * extent[1] + y) * extent[0] + x] = *values;
}

TEST(every_image_type_transfers_regions) {
  for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
    cl_uint model[PIXELS], data[PIXELS], copied[PIXELS];
    fill_random(model, sizeof model, 1);
    fill_random(data, sizeof data, 2);
    const size_t *extent = shape->extent, origin[] = {2, extent[1] > 1, extent[2] > 1};
    const size_t region[] = {extent[0] - origin[0], extent[1] - origin[1], extent[2] - origin[2]};
    cl_mem image = new_image(shape->type, words, model), other = new_image(shape->type, words, model);
    OK(clEnqueueWriteImage(queue, image, CL_FALSE, origin, region, 0, 0, data, NO_EVENTS));
    OK(clEnqueueCopyImage(queue, image, other, origin, origin, region, NO_EVENTS));
    paint(model, shape, origin, data, 1);
    expect_pixels(other, shape, model);

    cl_mem buffer = new_buffer(sizeof data + 1, NULL);
    OK(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 1, NO_EVENTS));
    size_t size = region[0] * region[1] * region[2] * sizeof *data;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, size, copied, NO_EVENTS));
    SAME_BYTES(copied, data, size);
    OK(clEnqueueFillImage(queue, image, (cl_uint[4]){77}, origin, region, NO_EVENTS));
    paint(model, shape, origin, &(cl_uint){77}, 0);
    expect_pixels(image, shape, model);
    OK(clEnqueueCopyBufferToImage(queue, buffer, image, 1, origin, region, NO_EVENTS));
    paint(model, shape, origin, data, 1);

    size_t row_pitch = 0, slice_pitch = 1;
    cl_uint *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin, region, &row_pitch,
                                        &slice_pitch, NO_EVENTS, &error);
    CHECK(error == CL_SUCCESS && mapped[1] == data[1]);
    EQUAL(slice_pitch, INFO(size_t, clGetImageInfo, image, CL_IMAGE_SLICE_PITCH));
    if (region[1] > 1) EQUAL(mapped[row_pitch / sizeof *mapped], data[region[0]]);
    data[0] = mapped[0] = 5;
    OK(clEnqueueUnmapMemObject(queue, image, mapped, NO_EVENTS));
    paint(model, shape, origin, data, 1);
    expect_pixels(image, shape, model);
  }
}

TEST(images_describe_themselves) {
  cl_uint host[DEPTH][HEIGHT + 1][WIDTH + 2];
  cl_mem volume = MADE(clCreateImage3D(context, CL_MEM_USE_HOST_PTR, &words, WIDTH, HEIGHT, DEPTH, sizeof **host,
                                       sizeof *host, host, &error));
  EQUAL(INFO(size_t, clGetImageInfo, volume, CL_IMAGE_ROW_PITCH), sizeof **host);
  EQUAL(INFO(size_t, clGetImageInfo, volume, CL_IMAGE_SLICE_PITCH), sizeof *host);
  EQUAL(INFO(size_t, clGetImageInfo, volume, CL_IMAGE_DEPTH), DEPTH);
  EQUAL(INFO(size_t, clGetImageInfo, volume, CL_IMAGE_ARRAY_SIZE), 0);
  EQUAL(INFO(size_t, clGetImageInfo, volume, CL_IMAGE_ELEMENT_SIZE), 4);
  EQUAL(INFO(cl_image_format, clGetImageInfo, volume, CL_IMAGE_FORMAT).image_channel_order, CL_R);
  cl_image_desc desc = describe(CL_MEM_OBJECT_IMAGE1D_ARRAY);
  cl_mem array = MADE(clCreateImageWithProperties(context, (cl_mem_properties[]){0}, 0, &words, &desc, NULL, &error));
  EQUAL(INFO(size_t, clGetImageInfo, array, CL_IMAGE_HEIGHT), 0);
  EQUAL(INFO(size_t, clGetImageInfo, array, CL_IMAGE_ARRAY_SIZE), DEPTH);
  EQUAL(INFO(cl_mem_object_type, clGetMemObjectInfo, array, CL_MEM_TYPE), CL_MEM_OBJECT_IMAGE1D_ARRAY);
  EQUAL(INFO_SIZE(clGetMemObjectInfo, array, CL_MEM_PROPERTIES), sizeof(cl_mem_properties));
  EQUAL(clGetImageInfo(new_buffer(4, NULL), CL_IMAGE_WIDTH, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
}

TEST(fill_colours_are_converted) {
  const cl_float colour[] = {1.5F, 0.5F, -0.25F, 0.1F};
  const cl_int integers[] = {300, -300, 5, -6};
  const struct {
    cl_image_format format;
    const void *colour;
    uint8_t bytes[4];
  } cases[] = {{{CL_RGBA, CL_UNORM_INT8}, colour, {255, 128, 0, 26}},
               {{CL_BGRA, CL_UNORM_INT8}, colour, {0, 128, 255, 26}},
               {{CL_RGBA, CL_SNORM_INT8}, colour, {127, 64, 224, 13}},
               {{CL_RG, CL_HALF_FLOAT}, colour, {0, 0x3E, 0, 0x38}},
               {{CL_RGBA, CL_SIGNED_INT8}, integers, {127, 128, 5, 250}},
               {{CL_RG, CL_UNSIGNED_INT16}, integers, {44, 1, 255, 255}}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    cl_mem image = new_image(CL_MEM_OBJECT_IMAGE1D, cases[i].format, NULL);
    OK(clEnqueueFillImage(queue, image, cases[i].colour, SIZES(0), SIZES(WIDTH, 1, 1), NO_EVENTS));
    OK(clEnqueueReadImage(queue, image, CL_TRUE, SIZES(3), SIZES(1, 1, 1), 0, 0, info_text, NO_EVENTS));
    SAME_BYTES(info_text, cases[i].bytes, 4);
  }
}

TEST(every_listed_format_can_be_created) {
  cl_image_format formats[128];
  cl_uint count = 0, required = 0;
  OK(clGetSupportedImageFormats(context, CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, COUNT_OF(formats),
                                formats, &count));
  for (cl_uint i = 0; i < count; i++) {
    MADE(clCreateImage2D(context, 0, &formats[i], 2, 2, 0, NULL, &error));
    cl_channel_order order = formats[i].image_channel_order;
    required += order == CL_R || order == CL_RG || order == CL_RGBA;
  }
  EQUAL(required, 3 * 12);
  EQUAL(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_BUFFER, 0, NULL, &count), CL_INVALID_VALUE);
  EQUAL(clGetSupportedImageFormats(context, 0, CL_MEM_OBJECT_IMAGE2D, 0, formats, &count), CL_INVALID_VALUE);
}

TEST(bad_images_are_refused) {
  cl_image_desc desc = describe(CL_MEM_OBJECT_IMAGE2D);
  REFUSED(clCreateImage(context, 0, NULL, &desc, NULL, &error), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  REFUSED(clCreateImage(context, 0, &(cl_image_format){CL_BGRA, CL_FLOAT}, &desc, NULL, &error),
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  REFUSED(clCreateImage(context, 0, &(cl_image_format){CL_RGB, CL_UNORM_SHORT_565}, &desc, NULL, &error),
          CL_IMAGE_FORMAT_NOT_SUPPORTED);
  REFUSED(clCreateImage(context, 0, &words, NULL, NULL, &error), CL_INVALID_IMAGE_DESCRIPTOR);
  REFUSED(clCreateImage(context, 0, &words, &desc, info_text, &error), CL_INVALID_HOST_PTR);
  desc.image_row_pitch = 4 * WIDTH + 1;
  REFUSED(clCreateImage(context, CL_MEM_COPY_HOST_PTR, &words, &desc, info_text, &error), CL_INVALID_IMAGE_DESCRIPTOR);
  desc = describe(CL_MEM_OBJECT_IMAGE1D_BUFFER);
  REFUSED(clCreateImage(context, 0, &words, &desc, NULL, &error), CL_INVALID_IMAGE_DESCRIPTOR);
  desc.buffer = new_buffer(4 * WIDTH - 1, NULL);
  REFUSED(clCreateImage(context, 0, &words, &desc, NULL, &error), CL_INVALID_IMAGE_SIZE);
  REFUSED(clCreateImage2D(context, 0, &words, 0, 1, 0, NULL, &error), CL_INVALID_IMAGE_SIZE);
  REFUSED(clCreateImage2D(context, 0, &words, SIZE_MAX, 1, 0, NULL, &error), CL_INVALID_IMAGE_SIZE);
  REFUSED(clCreateImage3D(context, 0, &words, 2048, 2048, 2048, 0, 0, NULL, &error), CL_INVALID_IMAGE_SIZE);

  cl_mem image = new_image(CL_MEM_OBJECT_IMAGE2D, words, NULL), buffer = new_buffer(4, NULL);
  const size_t *two = SIZES(2, 2, 1);
  EQUAL(clEnqueueReadImage(queue, image, CL_TRUE, SIZES(WIDTH - 1), two, 0, 0, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueReadImage(queue, image, CL_TRUE, SIZES(SIZE_MAX), two, 0, 0, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueReadImage(queue, image, CL_TRUE, SIZES(0, 0, 1), two, 0, 0, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueWriteImage(queue, image, CL_TRUE, SIZES(0), two, 7, 0, info_text, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueFillImage(queue, image, NULL, SIZES(0), two, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueCopyImage(queue, image, image, SIZES(0), SIZES(1, 1), two, NO_EVENTS), CL_MEM_COPY_OVERLAP);
  cl_mem floats = new_image(CL_MEM_OBJECT_IMAGE2D, (cl_image_format){CL_R, CL_FLOAT}, NULL);
  EQUAL(clEnqueueCopyImage(queue, image, floats, SIZES(0), SIZES(0), two, NO_EVENTS), CL_IMAGE_FORMAT_MISMATCH);
  EQUAL(clEnqueueCopyImageToBuffer(queue, image, buffer, SIZES(0), two, 0, NO_EVENTS), CL_INVALID_VALUE);
  EQUAL(clEnqueueCopyBufferToImage(queue, image, buffer, 0, SIZES(0), two, NO_EVENTS), CL_INVALID_MEM_OBJECT);
  REFUSED(clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, SIZES(0), two, NULL, NULL, NO_EVENTS, &error),
          CL_INVALID_VALUE);
}

TEST(an_image_shares_the_bytes_of_its_buffer) {
  cl_uint rows[HEIGHT][WIDTH + 1];
  fill_random(rows, sizeof rows, 1);
  cl_mem parent = new_buffer(128 + sizeof rows, NULL);
  cl_image_desc desc = describe(CL_MEM_OBJECT_IMAGE2D);
  desc.buffer = new_sub_buffer(parent, 128, sizeof rows);
  desc.image_row_pitch = sizeof *rows;
  cl_mem image = MADE(clCreateImage(context, 0, &words, &desc, NULL, &error));
  CHECK(INFO(cl_mem, clGetImageInfo, image, CL_IMAGE_BUFFER) == desc.buffer);
  OK(clEnqueueWriteBuffer(queue, desc.buffer, CL_FALSE, 0, sizeof rows, rows, NO_EVENTS));
  cl_kernel kernel = new_kernel("kernel void k(read_write image2d_t image) {"
                                "  write_imageui(image, (int2)(1, 0), read_imageui(image, (int2)(3, 2)));"
                                "}",
                                "-cl-std=CL3.0");
  SET_ARG(kernel, 0, cl_mem, image);
  run_kernel(queue, kernel, 1);
  EQUAL((cl_uint)read_int(parent, 32 + 1), rows[2][3]);
}

TEST(samplers_reach_kernels) {
  cl_mem image =
      new_image(CL_MEM_OBJECT_IMAGE1D, (cl_image_format){CL_R, CL_FLOAT}, (cl_float[]){10, 20, 30, 40, 50, 60, 70});
  cl_kernel kernel = new_kernel("kernel void k(global int *out, image1d_t image, sampler_t sampler, float x) {"
                                "  *out = rint(read_imagef(image, sampler, x).x);"
                                "}",
                                NULL);
  const struct {
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_float x;
    cl_int expected;
  } cases[] = {{CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_LINEAR, 2, 25},
               {CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, 9, 0},
               {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, 9, 70},
               {CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, 1.2F, 20},
               {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_NEAREST, 1.2F, 60}};
  cl_mem out = new_buffer(4, NULL);
  SET_ARG(kernel, 0, cl_mem, out);
  SET_ARG(kernel, 1, cl_mem, image);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    SET_ARG(kernel, 2, cl_sampler,
            MADE(clCreateSampler(context, cases[i].normalized, cases[i].addressing, cases[i].filter, &error)));
    SET_ARG(kernel, 3, cl_float, cases[i].x);
    run_kernel(queue, kernel, 1);
    EQUAL(read_int(out, 0), cases[i].expected);
  }
  EQUAL(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&out), CL_INVALID_MEM_OBJECT);
  EQUAL(clSetKernelArg(kernel, 2, sizeof(cl_mem), (void *)&out), CL_INVALID_SAMPLER);
  cl_image_desc desc = describe(CL_MEM_OBJECT_IMAGE1D);
  cl_mem unreadable = MADE(clCreateImage(context, CL_MEM_WRITE_ONLY, &words, &desc, NULL, &error));
  EQUAL(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&unreadable), CL_INVALID_ARG_VALUE);
}

TEST(samplers_describe_themselves) {
  const cl_sampler_properties properties[] = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  cl_sampler sampler = MADE(clCreateSamplerWithProperties(context, properties, &error));
  EQUAL(INFO(cl_filter_mode, clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE), CL_FILTER_LINEAR);
  EQUAL(INFO(cl_addressing_mode, clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE), CL_ADDRESS_CLAMP);
  EQUAL(INFO(cl_bool, clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS), CL_TRUE);
  EQUAL(INFO_SIZE(clGetSamplerInfo, sampler, CL_SAMPLER_PROPERTIES), sizeof properties);
  OK(clRetainSampler(sampler));
  EQUAL(INFO(cl_uint, clGetSamplerInfo, sampler, CL_SAMPLER_REFERENCE_COUNT), 2);
  OK(clReleaseSampler(sampler));
  REFUSED(clCreateSampler(context, CL_TRUE, CL_FILTER_LINEAR, CL_FILTER_LINEAR, &error), CL_INVALID_VALUE);
  REFUSED(clCreateSamplerWithProperties(context, (cl_sampler_properties[]){1, 1, 0}, &error), CL_INVALID_VALUE);
}
