/* Searching in tables, texts and series. */
#include "cases.h"

#include <string.h>

static void hash_table(Bench *b) {
  size_t n = b->scale << 18, capacity = n * 3 / 4;
  cl_uint *values = allocate(n * sizeof *values);
  for (size_t i = 0; i < n; i++) values[i] = 37 * (random_bits(b) % (cl_uint)(n / 2));
  cl_mem keys = upload(b, values, n * sizeof *values), table = zeros(b, capacity * sizeof(cl_uint2));
  add_step(b, "reset", line(capacity), any, "m", table);
  add_step(b, "insert", line(n), any, "mzm", table, capacity, keys);
  add_step(b, "look_up", line(n), any, "mzmm", table, capacity, keys, result(b, n * sizeof(cl_uint), INTS));
}

static void text_search(Bench *b) {
  static const char words[][16] = {"the", "nation", "else", "roast"}, letters[] = "eeettaaooiinnsshhrrdlcu     TESN";
  size_t lines = b->scale << 13, longest = 100, word_count = sizeof words / sizeof *words, at = 0;
  char *characters = allocate(lines * longest);
  cl_uint *starts = allocate(lines * sizeof *starts);
  for (size_t i = 0; i < lines; i++) {
    starts[i] = (cl_uint)at;
    for (size_t left = longest - 1 - random_bits(b) % 60; left; left--)
      characters[at++] = letters[random_bits(b) % (sizeof letters - 1)];
    characters[at++] = '\n';
  }
  cl_mem text = upload(b, characters, lines * longest), line_starts = upload(b, starts, lines * sizeof *starts);
  cl_mem wanted = upload(b, memcpy(allocate(sizeof words), words, sizeof words), sizeof words);
  add_step(b, "count_words", line(lines), any, "mmzmzm", text, line_starts, lines, wanted, word_count,
           result(b, lines * word_count * sizeof(cl_ushort), BYTES));
}

static void time_warping(Bench *b) {
  size_t count = b->scale << 8, length = 128, size = length * sizeof(float);
  cl_mem series = random_floats(b, count * length, -1, 1), query = random_floats(b, length, -1, 1);
  add_step(b, "warp", line(count * length), line(length), "mmmll", series, query,
           result(b, count * sizeof(float), FLOATS), 3 * size, size);
}

const Case search_cases[] = {
    {"hash-table", hash_table, 0, false},
    {"text-search", text_search, 0, false},
    {"time-warping", time_warping, 1e-6, false},
    {0},
};
