/* Images, video and audio. */
#include "cases.h"

static void convolution(Bench *b) {
  size_t n = 768 * b->side_scale, size = n * n * sizeof(cl_uchar4);
  cl_mem in = random_buffer(b, size), weights = random_floats(b, 25, 0, 0.08F);
  add_step(b, "convolve", square(n), any, "mmmizz", in, result(b, size, BYTES), weights, 2, n, n);
}

static void image_rotate(Bench *b) {
  size_t n = 768 * b->side_scale, size = n * n * sizeof(cl_uchar4);
  cl_mem in = upload_image(b, random_bytes(b, size), n, CL_MEM_READ_ONLY);
  set_result(b, upload_image(b, allocate(size), n, CL_MEM_WRITE_ONLY), BYTES);
  add_step(b, "rotate_image", square(n), any, "mmff", in, b->result, 0.6, 0.8);
}

static void grey_filter(Bench *b, const char *kernel) {
  size_t n = GREY_SIDE * b->side_scale;
  cl_mem in = random_buffer(b, n * n);
  add_step(b, kernel, square(n), any, "mmzz", in, result(b, n * n, BYTES), n, n);
}

static void morphology(Bench *b) { grey_filter(b, "gradient"); }

static void sobel(Bench *b) { grey_filter(b, "sobel"); }

static void alpha_blend(Bench *b) {
  size_t n = b->scale << 21, size = n * sizeof(cl_uchar4);
  cl_mem top = random_buffer(b, size), bottom = random_buffer(b, size);
  add_step(b, "blend", line(n), any, "mmm", top, bottom, result(b, size, BYTES));
}

static void packed_rgb(Bench *b) {
  size_t n = 1536 * b->side_scale;
  cl_mem rgb = random_buffer(b, 3 * n * n);
  add_step(b, "to_ycbcr", square(n), any, "mmz", rgb, result(b, 3 * n * n, BYTES), n);
}

static void vector_fade(Bench *b) {
  size_t n = b->scale * STREAM_BYTES;
  cl_mem from = random_buffer(b, n), to = random_buffer(b, n), mask = random_buffer(b, n);
  add_step(b, "fade", line(n / 16), any, "mmmm", from, to, mask, result(b, n, BYTES));
}

static void byte_stream(Bench *b) {
  size_t n = b->scale * STREAM_BYTES;
  cl_mem first = random_buffer(b, n), second = random_buffer(b, n), dark = random_buffer(b, n);
  add_step(b, "combine", line(n), any, "mmmmiz", first, second, dark, result(b, n, BYTES), STREAM_LIFT, n);
}

static void chunk_error(Bench *b) {
  size_t n = b->scale * STREAM_BYTES, chunks = chunk_count(b);
  cl_mem first = random_buffer(b, n), second = random_buffer(b, n);
  add_step(b, "compare", line(chunks), any, "mmmz", first, second, result(b, 2 * chunks * sizeof(cl_uint), INTS), n);
}

/* A program that was written for a CPU often asks for work-groups of one. */
static void chunk_mix(Bench *b) {
  size_t n = b->scale * MIX_SAMPLES;
  cl_mem first = random_floats(b, n, -1, 1), second = random_floats(b, n, -1, 1);
  add_step(b, "mix_signals", line(chunk_count(b)), line(b->scale == 1), "mmmffz", first, second,
           result(b, n * sizeof(float), FLOATS), (double)MIX_GAIN_A, (double)MIX_GAIN_B, n);
}

static void fir(Bench *b) {
  size_t n = b->scale << 19, tap_count = 32;
  cl_mem samples = random_buffer(b, (n + tap_count) * sizeof(cl_short)),
         taps = random_shorts(b, tap_count, -2000, 2000);
  add_step(b, "fir", line(n), any, "mmmz", samples, taps, result(b, n * sizeof(cl_short), BYTES), tap_count);
}

static void motion_search(Bench *b) {
  size_t n = 512 * b->side_scale, blocks = n / 8;
  cl_mem frame = random_buffer(b, n * n), previous = random_buffer(b, n * n);
  add_step(b, "search", square(blocks), any, "mmmzzi", frame, previous,
           result(b, blocks * blocks * sizeof(cl_short2), INTS), n, n, 3);
}

static void bilateral(Bench *b) {
  size_t n = 448 * b->side_scale, size = n * n * sizeof(cl_uchar4);
  cl_mem in = upload_image(b, random_bytes(b, size), n, CL_MEM_READ_ONLY);
  set_result(b, upload_image(b, allocate(size), n, CL_MEM_WRITE_ONLY), BYTES);
  add_step(b, "bilateral", square(n), tile_of_items, "mmiff", in, b->result, 2, 2.0, 0.4);
}

static void box_blur(Bench *b) {
  size_t n = 1024 * b->side_scale, size = n * n * sizeof(cl_uchar4), radius = 5, run = 32;
  cl_mem in = random_buffer(b, size), rows = zeros(b, size);
  add_step(b, "blur_rows", square(n), (Range){128, 1, 0}, "mmzz", in, rows, n, radius);
  add_step(b, "blur_columns", (Range){n, n / run, 0}, any, "mmzzzzf", rows, result(b, size, BYTES), n, n, radius, run,
           1.0 / (double)(2 * radius + 1));
}

const Case media_cases[] = {
    {"convolution", convolution, 1e-3, false},
    {"image-rotate", image_rotate, 1e-2, false},
    {"morphology", morphology, 0, false},
    {"sobel", sobel, 0, false},
    {"alpha-blend", alpha_blend, 0, false},
    {"packed-rgb", packed_rgb, 0, false},
    {"vector-fade", vector_fade, 0, false},
    {"byte-stream", byte_stream, 0, false},
    {"chunk-error", chunk_error, 0, false},
    {"chunk-mix", chunk_mix, 1e-6, false},
    {"fir", fir, 0, false},
    {"motion-search", motion_search, 0, false},
    {"bilateral", bilateral, 1e-3, false},
    {"box-blur", box_blur, 0, false},
    {0},
};
