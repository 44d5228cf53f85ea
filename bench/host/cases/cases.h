/* The data and the launches of each kernel in bench/kernels, in a file for each kind. */
#ifndef CASES_H
#define CASES_H

#include "../bench.h"

/* Each ends with a NULL name. */
extern const Case algebra_cases[], array_cases[], integer_cases[], media_cases[], search_cases[], simulation_cases[];
/* Do not read aside/ or bench/kernels/aside while you tune the compiler. */
extern const Case aside_algebra_cases[], aside_integer_cases[], aside_media_cases[], aside_search_cases[],
    aside_simulation_cases[];

enum { GROUP = 256, TILE = 16 };

/* At scale 1, for the cases that are also written by hand. */
enum { STREAM_BYTES = 1 << 23, STREAM_LIFT = 48, GREY_SIDE = 2048, MIX_SAMPLES = 1 << 21 };
enum { DENSE_ROWS = 4096, DENSE_LENGTH = 1024, DENSE_BATCH = 4 };
#define MIX_GAIN_A 0.9F
#define MIX_GAIN_B 0.6F

extern const Range any, row_of_items, tile_of_items;

Range line(size_t count);
Range square(size_t side);
/* How many work-items share a job in long pieces: a few for a CPU, and at scale 16 enough for a GPU. */
size_t chunk_count(const Bench *b);

/* A buffer of zeros, which becomes the case's result. */
cl_mem result(Bench *b, size_t size, Element element);
cl_mem random_buffer(Bench *b, size_t size);
cl_mem random_shorts(Bench *b, size_t count, int low, int high);
/* From 0 to about 1.4. */
cl_mem random_doubles(Bench *b, size_t count);

#endif
