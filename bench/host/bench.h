/* The benchmark's host program: plain OpenCL 1.2, built natively and with `wasmcl cc`. bench/run.js drives it. */
#ifndef BENCH_H
#define BENCH_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_STEPS = 512, MAX_BUFFERS = 16 };

/* Zeros end it. As a local size, all zeros leave the choice to the platform. */
typedef struct Range {
  size_t x, y, z;
} Range;

typedef struct Step {
  cl_kernel kernel;
  Range global, local;
} Step;

typedef enum Element { FLOATS, DOUBLES, INTS, BYTES } Element;

typedef struct Bench {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  /* Kernels are read from FOLDER/NAME.EXTENSION: .cl is source, .spv is SPIR-V, .launch is a recording,
   * and anything else a binary. */
  const char *folder, *extension;
  /* The work grows with `scale`, a power of 4; `side_scale` is its root. */
  size_t scale, side_scale;

  cl_program program;
  cl_mem buffers[MAX_BUFFERS];
  Step steps[MAX_STEPS];
  int buffer_count, step_count;
  uint32_t random_state;
  cl_mem result;
  Element result_element;
} Bench;

/* harness.c. A failed call ends the program. */
void check(cl_int status, const char *what);
void *allocate(size_t size);
double now_ms(void);
/* Reading is apart from building, so that it is not timed: in a page it waits for another thread. */
void read_program(Bench *b, const char *name);
void build(Bench *b, const char *options);
/* For a `program` that is there already. */
void build_program(Bench *b, const char *options);
void run_steps(Bench *b);
/* Releases the program, the buffers and the steps. */
void clear(Bench *b);

uint32_t random_bits(Bench *b);
float random_float(Bench *b, float low, float high);
/* These two free `data`, which is from allocate. */
cl_mem upload(Bench *b, void *data, size_t size);
cl_mem upload_image(Bench *b, void *data, size_t side, cl_mem_flags access);
cl_mem zeros(Bench *b, size_t size);
cl_mem random_floats(Bench *b, size_t count, float low, float high);
void *random_bytes(Bench *b, size_t size);

/* Adds a launch. `types` has a letter for each argument: m cl_mem, i int, z size_t passed as an int, f double passed
 * as a float, l size_t bytes of local memory. */
void add_step(Bench *b, const char *kernel, Range global, Range local, const char *types, ...);
void set_result(Bench *b, cl_mem result, Element element);

/* timing.c. Prints the JSON members for the time of the first run, and for samples that are taken after a warm-up. */
typedef void Work(void *context, int repeats);
void print_times(Work *work, void *context);

/* digest.c. They print the JSON members by which run.js compares platforms. */
void print_digest(const void *values, size_t size, Element element);
void print_result(Bench *b);

/* cases/. The steps give the same result each time that they run. */
typedef struct Case {
  const char *name;
  void (*set_up)(Bench *b);
  /* How far platforms may differ, relative to the result's size; 0 asks for the same bits. It is wide where a rounding
   * error can flip a comparison, since a few values then differ by much. */
  double tolerance;
  /* WebGPU lacks them, so its means are also given without such cases. */
  bool uses_doubles;
} Case;

/* NULL if there is none. */
const Case *find_case(const char *name);

/* recorded.c */
void measure_recorded(Bench *b, const char *name);

/* overheads.c */
void measure_overheads(Bench *b);

/* A case as C on one thread. Its input is the case's random buffers, end to end: floats from `low` up to 1 where the
 * result is of floats, and else bytes. */
typedef struct Loop {
  const char *name;
  void (*run)(const void *restrict in, void *restrict out, size_t n);
  size_t n, input_size, output_size;
  Element element;
  float low;
} Loop;

/* loops.c and by_hand.c. They do nothing for a case that has no such loop. `loops` ends with a NULL name. */
void measure_among(Bench *b, const Loop *loops, const char *name);
void measure_loop(Bench *b, const char *name);
void measure_by_hand(Bench *b, const char *name);

#endif
