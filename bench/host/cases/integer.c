/* Hashes, ciphers, number theory and sequence alignment. */
#include "cases.h"

static void collatz(Bench *b) {
  size_t n = b->scale << 18;
  add_step(b, "collatz", line(n), any, "m", result(b, n * sizeof(cl_uint), INTS));
}

static void sha1(Bench *b) {
  size_t n = b->scale << 18;
  cl_mem block = random_buffer(b, 64);
  add_step(b, "hash", line(n), any, "mm", block, result(b, n * sizeof(cl_uint), INTS));
}

static void chacha20(Bench *b) {
  size_t blocks = b->scale << 17;
  cl_mem state = random_buffer(b, 64), plain = random_buffer(b, 64 * blocks);
  add_step(b, "encrypt", line(blocks), any, "mmm", state, plain, result(b, 64 * blocks, INTS));
}

static void siphash(Bench *b) {
  size_t n = b->scale << 18, words = 4;
  cl_mem key = random_buffer(b, 2 * sizeof(cl_ulong)), messages = random_buffer(b, n * words * sizeof(cl_ulong));
  add_step(b, "hash", line(n), any, "mmmz", key, messages, result(b, n * sizeof(cl_ulong), INTS), words);
}

static void montgomery(Bench *b) {
  size_t n = b->scale << 16;
  cl_mem bases = random_buffer(b, n * sizeof(cl_ulong));
  add_step(b, "power", line(n), any, "mmi", bases, result(b, n * sizeof(cl_ulong), INTS), 1000000007);
}

static void random64(Bench *b) {
  size_t n = b->scale << 16;
  add_step(b, "darts", line(n), any, "mi", result(b, n * sizeof(cl_uint), INTS), 256);
}

static cl_mem random_bases(Bench *b, size_t count) {
  char *bases = allocate(count);
  for (size_t i = 0; i < count; i++) bases[i] = "ACGT"[random_bits(b) >> 30];
  return upload(b, bases, count);
}

static void smith_waterman(Bench *b) {
  size_t n = b->scale << 13, read_length = 32, reference_length = 48;
  cl_mem reads = random_bases(b, n * read_length), reference = random_bases(b, reference_length);
  add_step(b, "align", line(n), any, "mmzm", reads, reference, reference_length, result(b, n * sizeof(cl_int), INTS));
}

static void lattice_product(Bench *b) {
  enum { DEGREE = 256, MODULUS = 3329, ROOTS = DEGREE / 2, FIRST_ROOT = 17 };
  /* Its powers in Montgomery's form, in bit-reversed order. */
  cl_short *powers = allocate(ROOTS * sizeof *powers);
  for (int i = 0, power = 65536 % MODULUS; i < ROOTS; i++, power = power * FIRST_ROOT % MODULUS) {
    int reversed = 0;
    for (int bit = 1; bit < ROOTS; bit *= 2) reversed = 2 * reversed + ((i & bit) != 0);
    powers[reversed] = (cl_short)power;
  }
  size_t n = b->scale * 4096 * DEGREE;
  cl_mem roots = upload(b, powers, ROOTS * sizeof *powers), polynomials = random_shorts(b, n, 0, MODULUS - 1);
  cl_mem key = random_shorts(b, DEGREE, 0, MODULUS - 1);
  add_step(b, "transform_multiply", line(n / 2), line(DEGREE / 2), "mmmm", polynomials, key, roots,
           result(b, n * sizeof(cl_short), BYTES));
}

const Case integer_cases[] = {
    {"collatz", collatz, 0, false},
    {"sha1", sha1, 0, false},
    {"chacha20", chacha20, 0, false},
    {"siphash", siphash, 0, false},
    {"montgomery", montgomery, 0, false},
    {"random64", random64, 0, false},
    {"smith-waterman", smith_waterman, 0, false},
    {"lattice-product", lattice_product, 0, false},
    {0},
};
