/* Kept aside: codes, ciphers, sequences and number theory. */
#include "../cases.h"

static void crc32(Bench *b) {
  size_t n = b->scale << 15, length = 128, entries = 256;
  cl_uint *remainders = allocate(entries * sizeof *remainders);
  for (cl_uint i = 0; i < entries; i++) {
    remainders[i] = i;
    for (int bit = 0; bit < 8; bit++) remainders[i] = remainders[i] >> 1 ^ (remainders[i] & 1 ? 0xedb88320 : 0);
  }
  cl_mem table = upload(b, remainders, entries * sizeof *remainders), packets = random_buffer(b, n * length);
  add_step(b, "checksum", line(n), any, "mzmm", packets, length, table, result(b, n * sizeof(cl_uint), INTS));
}

/* In AES's field. */
static cl_uint doubled(cl_uint x) { return x << 1 ^ (x & 0x80 ? 0x11b : 0); }

static cl_mem aes_round_table(Bench *b) {
  enum { UNITS = 255 };
  cl_uint powers[UNITS] = {1}, inverses[UNITS + 1] = {0}, *table = allocate(sizeof inverses);
  for (int i = 1; i < UNITS; i++) powers[i] = powers[i - 1] ^ doubled(powers[i - 1]);
  for (int i = 0; i < UNITS; i++) inverses[powers[i]] = powers[(UNITS - i) % UNITS];
  for (int i = 0; i <= UNITS; i++) {
    cl_uint x = inverses[i], spread = x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4, s = (spread ^ spread >> 8 ^ 0x63) & 0xff;
    table[i] = doubled(s) | s << 8 | s << 16 | (doubled(s) ^ s) << 24;
  }
  return upload(b, table, sizeof inverses);
}

static void aes(Bench *b) {
  size_t blocks = b->scale << 17, size = blocks * sizeof(cl_uint4);
  cl_mem plain = random_buffer(b, size), round_keys = random_buffer(b, 11 * sizeof(cl_uint4));
  cl_mem table = aes_round_table(b);
  add_step(b, "aes_ctr", line(blocks), row_of_items, "mmmmi", plain, result(b, size, INTS), round_keys, table, 2024);
}

static void reversi(Bench *b) {
  size_t n = b->scale << 13;
  cl_mem positions = random_buffer(b, n * sizeof(cl_ulong2));
  add_step(b, "best_move", line(n), any, "mm", positions, result(b, n * sizeof(cl_int), INTS));
}

static void primality(Bench *b) {
  size_t n = b->scale << 15;
  add_step(b, "test_odd_numbers", line(n), any, "zm", (size_t)3000000001U, result(b, n, BYTES));
}

static void minimizers(Bench *b) {
  size_t n = b->scale << 13, length = 150, most_seeds = 32;
  char *bases = allocate(n * length);
  for (size_t i = 0; i < n * length; i++) bases[i] = "ACGTN"[random_bits(b) % 500 ? random_bits(b) >> 30 : 4];
  cl_mem reads = upload(b, bases, n * length), counts = zeros(b, n * sizeof(cl_int));
  add_step(b, "sketch", line(n), any, "mzimzm", reads, length, 21, result(b, n * most_seeds * sizeof(cl_ulong), INTS),
           most_seeds, counts);
}

/* Writes an LZ4 block that unpacks to `size` bytes, and gives its end. */
static cl_uchar *random_block(Bench *b, cl_uchar *out, size_t size) {
  enum { LONG = 15, SHORTEST_MATCH = 4, TAIL = 56 };
  for (size_t done = 0; done < size;) {
    bool is_last = size - done <= TAIL;
    size_t literals = is_last ? size - done : !done + random_bits(b) % 8, extra = is_last ? 0 : random_bits(b) % 20;
    *out++ = (cl_uchar)((literals < LONG ? literals : LONG) << 4 | (extra < LONG ? extra : LONG));
    if (literals >= LONG) *out++ = (cl_uchar)(literals - LONG);
    for (size_t i = 0; i < literals; i++) *out++ = (cl_uchar)random_bits(b);
    if (is_last) break;
    done += literals;
    size_t distance = 1 + random_bits(b) % done;
    *out++ = (cl_uchar)distance;
    *out++ = (cl_uchar)(distance >> 8);
    if (extra >= LONG) *out++ = (cl_uchar)(extra - LONG);
    done += SHORTEST_MATCH + extra;
  }
  return out;
}

static void lz4_decode(Bench *b) {
  size_t n = b->scale << 13, page_size = 256;
  cl_uchar *blocks = allocate(2 * n * page_size);
  cl_uint *starts = allocate((n + 1) * sizeof *starts);
  for (size_t i = 0; i < n; i++) starts[i + 1] = (cl_uint)(random_block(b, blocks + starts[i], page_size) - blocks);
  cl_mem packed = upload(b, blocks, starts[n]), offsets = upload(b, starts, (n + 1) * sizeof *starts);
  cl_mem sizes = zeros(b, n * sizeof(cl_int));
  add_step(b, "unpack_pages", line(n), line(64), "mmmzm", packed, offsets, result(b, n * page_size, BYTES), page_size,
           sizes);
}

const Case aside_integer_cases[] = {
    {"aside/crc32", crc32, 0, false},
    {"aside/aes", aes, 0, false},
    {"aside/reversi", reversi, 0, false},
    {"aside/primality", primality, 0, false},
    {"aside/minimizers", minimizers, 0, false},
    {"aside/lz4-decode", lz4_decode, 0, false},
    {0},
};
