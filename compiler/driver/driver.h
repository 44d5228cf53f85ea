/* What the parts of the driver share. */
#ifndef WCL_DRIVER_DRIVER_H
#define WCL_DRIVER_DRIVER_H

#include "compiler/driver/codec.h"
#include "compiler/driver/program.h"

/* What the runtime has to know of an executable. */
typedef struct Interface {
  WclKernel *kernels;
  uint32_t kernel_count;
  const char *types;
  WclSegment segments[WCL_SEGMENT_COUNT];
  WclSymbol *symbols;
  uint32_t symbol_count;
} Interface;

/* One kernel's generic code. For WGSL, `code` is the shader's text. */
typedef struct ReadyKernel {
  Bytes code;
  WgslShader shader;
} ReadyKernel;

struct WclProgram {
  /* Owns all that the program points to. */
  Compilation c;
  WclTarget target;
  WclProgramKind kind;
  Interface interface;
  /* The container's sections: the portable form, then whatever else a loaded binary had. */
  Bytes units, other_sections;
  /* A program has either a module, or ready code and in time a twin that is rebuilt from the units. */
  IrModule *module;
  ReadyKernel *ready;
  _Atomic(WclProgram *) rebuilt;
};

/* program.c. Runs `work` in a compilation that ends with it, to fill in a new program. `work` sets *status to say
 * what its errors mean; that starts as WCL_FAILED. */
typedef void ProgramMaker(Compilation *c, WclProgram *program, const void *data, WclStatus *status);
WclResult make_program(const WclTarget *target, WclProgramKind kind, ProgramMaker *work, const void *data);

/* build.c. Gives the program its module and interface. */
void compile_inputs(Compilation *c, WclProgram *program, const WclInput *inputs, uint32_t count, WclStatus *status);

/* unit.c: an input with every file that it included, as the container holds it. */
typedef struct Recording {
  /* Reads files through the original, and keeps copies. */
  WclInput input;
  const WclInput *original;
  struct RecordedFile *files;
  bool is_out_of_memory;
} Recording;

void recording_start(Recording *recording, const WclInput *original);
void recording_end(Recording *recording);
void write_unit(Buffer *out, const Recording *recording);
/* The inputs point into `units`. */
WclInput *read_units(Compilation *c, Bytes units, uint32_t *count);

/* ready.c */
/* A bit that stands for the target among those that a section of ready code serves. */
uint32_t ready_target_bit(const WclTarget *target);
void write_ready_section(Buffer *out, uint32_t targets, Bytes code);
/* What write_ready_section takes as `code`. */
void write_ready_code(Buffer *out, WclProgram *program, ReadyKernel *kernels);
/* Takes the interface and the code from the program's own sections, if they have any that it can use. */
bool adopt_ready_code(Compilation *c, WclProgram *program);
bool same_interface(Compilation *c, const Interface *a, const Interface *b);

/* container.c */
/* The header's words. The checksum covers all that follows it. */
enum { AT_VERSION = 8, AT_CHECKSUM = 12, AT_SIZE = 16, AT_KIND = 20, AT_UNITS_SIZE = 24, HEADER_SIZE = 28 };
/* From malloc; NULL when memory runs out. */
uint8_t *seal_container(WclProgramKind kind, Bytes units, Bytes other_sections, size_t *size);

#endif
