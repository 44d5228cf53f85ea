/* Kept aside: images, video, audio and geometry. */
#include "../cases.h"

#include <math.h>

static void resize(Bench *b) {
  size_t from = 960 * b->side_scale, to = 1536 * b->side_scale;
  cl_mem in = random_buffer(b, from * from);
  add_step(b, "resize", square(to), any, "mzzmzf", in, from, from, result(b, to * to, BYTES), to,
           (double)from / (double)to);
}

static void inverse_transform(Bench *b) {
  size_t n = 2048 * b->side_scale;
  cl_mem levels = random_shorts(b, n * n, -20, 20), steps = random_shorts(b, 16, 10, 30),
         prediction = random_buffer(b, n * n);
  add_step(b, "reconstruct", square(n / 4), any, "mmmmz", levels, steps, prediction, result(b, n * n, BYTES), n);
}

static void equalizer(Bench *b) {
  size_t channels = b->scale << 12, frames = 256, bands = 4, n = channels * frames;
  /* Coefficients below a half keep the filters stable. */
  cl_mem in = random_buffer(b, n * sizeof(cl_short)), coefficients = random_floats(b, 5 * bands, -0.45F, 0.45F);
  add_step(b, "equalize", line(channels), any, "mmmzz", in, coefficients, result(b, n * sizeof(float), FLOATS),
           channels, frames);
}

static void feature_match(Bench *b) {
  size_t n = b->scale << 13, count = 192, descriptor_size = 32;
  cl_mem queries = random_buffer(b, n * descriptor_size), known = random_buffer(b, count * descriptor_size);
  add_step(b, "match", line(n), any, "mmzm", queries, known, count, result(b, n * sizeof(cl_int), INTS));
}

static void median(Bench *b) {
  size_t n = 1536 * b->side_scale;
  cl_mem in = random_buffer(b, n * n);
  add_step(b, "median3x3", square(n), tile_of_items, "mmzz", in, result(b, n * n, BYTES), n, n);
}

static void demosaic(Bench *b) {
  size_t n = 1280 * b->side_scale, levels = 4096;
  cl_uchar *tones = allocate(levels);
  for (size_t i = 0; i < levels; i++) tones[i] = (cl_uchar)(i * (2 * levels - i) / (levels * levels / 256));
  cl_mem curve = upload(b, tones, levels), raw = random_shorts(b, n * n, 0, (int)levels - 1);
  add_step(b, "develop", square(n), any, "mmmzzii", raw, curve, result(b, 3 * n * n, BYTES), n, n, 410, 330);
}

static void yuv420(Bench *b) {
  size_t n = 1536 * b->side_scale;
  cl_mem frame = random_buffer(b, n * n * 3 / 2);
  add_step(b, "i420_to_rgba", square(n / 2), any, "mmzz", frame, result(b, n * n * sizeof(cl_uchar4), BYTES), n, n);
}

static void backprojection(Bench *b) {
  size_t n = 320 * b->side_scale, views = 96, bins = 512;
  cl_float2 *angles = allocate(views * sizeof *angles);
  for (size_t i = 0; i < views; i++) {
    double angle = 2 * CL_M_PI * (double)i / (double)views;
    angles[i] = (cl_float2){{(float)cos(angle), (float)sin(angle)}};
  }
  cl_mem directions = upload(b, angles, views * sizeof *angles), sinogram = random_floats(b, views * bins, 0, 1);
  add_step(b, "backproject", square(n), tile_of_items, "mmmzzzf", sinogram, directions,
           result(b, n * n * sizeof(float), FLOATS), n, views, bins, 3.0);
}

static void adpcm(Bench *b) {
  size_t blocks = b->scale * 12288, samples = blocks * 129, block_size = 68;
  /* Noise through a low-pass filter. */
  cl_short *sound = allocate(samples * sizeof *sound);
  for (size_t i = 1; i < samples; i++)
    sound[i] = (cl_short)(sound[i - 1] * 15 / 16 + (int)(random_bits(b) >> 21) - 1024);
  cl_mem pcm = upload(b, sound, samples * sizeof *sound);
  add_step(b, "encode", line(blocks), any, "mm", pcm, result(b, blocks * block_size, BYTES));
}

static void distance_field(Bench *b) {
  enum { SIDE = 5, VERTICES = SIDE * SIDE, TRIANGLES = 2 * (SIDE - 1) * (SIDE - 1) };
  /* A rough terrain. */
  float(*points)[3] = allocate(VERTICES * sizeof *points);
  cl_ushort *corners = allocate(sizeof *corners * 3 * TRIANGLES), *next = corners;
  for (int v = 0; v < VERTICES; v++) {
    int column = v % SIDE, row = v / SIDE;
    points[v][0] = ((float)column + random_float(b, 0.3F, 0.7F)) / SIDE;
    points[v][1] = ((float)row + random_float(b, 0.3F, 0.7F)) / SIDE;
    points[v][2] = random_float(b, 0.35F, 0.65F);
    if (!column || !row) continue;
    const int back[] = {0, 1, SIDE, SIDE, 1, SIDE + 1};
    for (int i = 0; i < 6; i++) *next++ = (cl_ushort)(v - back[i]);
  }
  size_t n = 32 * b->side_scale, depth = 32;
  cl_mem vertices = upload(b, points, VERTICES * sizeof *points);
  cl_mem indices = upload(b, corners, sizeof *corners * 3 * TRIANGLES);
  add_step(b, "bake", (Range){n, n, depth}, (Range){8, 4, 4}, "mmim", vertices, indices, TRIANGLES,
           result(b, n * n * depth * sizeof(float), FLOATS));
}

const Case aside_media_cases[] = {
    {"aside/resize", resize, 1e-3, false},
    {"aside/inverse-transform", inverse_transform, 0, false},
    {"aside/equalizer", equalizer, 1e-5, false},
    {"aside/feature-match", feature_match, 0, false},
    {"aside/median", median, 0, false},
    {"aside/demosaic", demosaic, 0, false},
    {"aside/yuv420", yuv420, 0, false},
    {"aside/backprojection", backprojection, 1e-4, false},
    {"aside/adpcm", adpcm, 0, false},
    {"aside/distance-field", distance_field, 1e-5, false},
    {0},
};
