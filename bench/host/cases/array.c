/* Sorting, summing and searching in arrays and graphs. */
#include "cases.h"

static void transpose(Bench *b) {
  size_t n = 1440 * b->side_scale;
  cl_mem in = random_floats(b, n * n, -1, 1);
  add_step(b, "transpose", square(n), tile_of_items, "mmzz", in, result(b, n * n * sizeof(float), FLOATS), n, n);
}

static void reduction(Bench *b) {
  size_t n = b->scale << 21;
  cl_mem in = random_floats(b, n, 0, 1), sums = result(b, n / GROUP * sizeof(float), FLOATS);
  add_step(b, "reduce", line(n), row_of_items, "mmlz", in, sums, GROUP * sizeof(float), n);
}

/* The totals of the blocks are scanned in turn, until one block holds them all. */
static void scan_level(Bench *b, cl_mem in, cl_mem out, size_t n) { // NOLINT(misc-no-recursion)
  const size_t largest_block = 2 * (size_t)GROUP, block = n < largest_block ? n : largest_block, blocks = n / block;
  cl_mem totals = zeros(b, blocks * sizeof(cl_uint));
  add_step(b, "scan_blocks", line(n / 2), line(block / 2), "mmml", in, out, totals, block * sizeof(cl_uint));
  if (blocks == 1) return;
  cl_mem offsets = zeros(b, blocks * sizeof(cl_uint));
  scan_level(b, totals, offsets, blocks);
  add_step(b, "add_offsets", line(n), any, "mmz", out, offsets, block);
}

static void scan(Bench *b) {
  size_t n = b->scale << 20;
  cl_mem in = random_buffer(b, n * sizeof(cl_uint));
  scan_level(b, in, result(b, n * sizeof(cl_uint), INTS), n);
}

static void bitonic(Bench *b) {
  size_t n = b->scale << 18;
  cl_mem in = random_buffer(b, n * sizeof(cl_uint)), keys = result(b, n * sizeof(cl_uint), INTS);
  add_step(b, "copy", line(n), any, "mm", in, keys);
  for (size_t size = 2; size <= n; size *= 2)
    for (size_t distance = size / 2; distance; distance /= 2)
      add_step(b, "bitonic_step", line(n), any, "mzz", keys, size, distance);
}

static void histogram(Bench *b) {
  size_t n = b->scale << 22, bin_count = 256;
  cl_mem data = random_buffer(b, n), bins = result(b, bin_count * sizeof(cl_uint), INTS);
  add_step(b, "clear", line(bin_count), any, "m", bins);
  add_step(b, "histogram", line(n / 64), row_of_items, "mzm", data, n, bins);
}

/* A page is linked from 1 to 8 others, within a band. */
static void pagerank(Bench *b) {
  size_t pages = b->scale << 18, band = 16384;
  cl_uint *starts = allocate((pages + 1) * sizeof *starts), *counts = allocate(pages * sizeof *counts);
  for (size_t page = 0; page < pages; page++) starts[page + 1] = starts[page] + 1 + random_bits(b) % 8;
  size_t links = starts[pages];
  cl_uint *sources = allocate(links * sizeof *sources);
  for (size_t page = 0; page < pages; page++) {
    for (size_t link = starts[page]; link < starts[page + 1]; link++) {
      sources[link] = (page + random_bits(b) % band) % pages;
      counts[sources[link]]++;
    }
  }
  cl_mem link_starts = upload(b, starts, (pages + 1) * sizeof *starts);
  cl_mem link_sources = upload(b, sources, links * sizeof *sources);
  cl_mem link_counts = upload(b, counts, pages * sizeof *counts), ranks = random_floats(b, pages, 0, 2);
  add_step(b, "rank_pages", line(pages), any, "mmmmmfz", link_starts, link_sources, link_counts, ranks,
           result(b, pages * sizeof(float), FLOATS), 0.85, pages);
}

static void kmeans(Bench *b) {
  size_t n = b->scale * 100000, clusters = 32, features = 16;
  cl_mem points = random_floats(b, n * features, 0, 1), centres = random_floats(b, clusters * features, 0, 1);
  add_step(b, "assign", line(n), any, "mmmzzz", points, centres, result(b, n * sizeof(cl_int), INTS), n, clusters,
           features);
}

const Case array_cases[] = {
    {"transpose", transpose, 0, false}, {"reduction", reduction, 1e-6, false},
    {"scan", scan, 0, false},           {"bitonic", bitonic, 0, false},
    {"histogram", histogram, 0, false}, {"pagerank", pagerank, 1e-5, false},
    {"kmeans", kmeans, 1e-2, false},    {0},
};
