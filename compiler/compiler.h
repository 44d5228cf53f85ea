/* The compiler as the runtime sees it. It does no I/O and has no global state; a finished WclProgram never changes,
 * so any number of threads may use it. Devices generate code through compiler/wasm/wasm.h and compiler/wgsl/wgsl.h. */
#ifndef WCL_COMPILER_H
#define WCL_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum WclBackEnd { WCL_WASM, WCL_WGSL } WclBackEnd;

/* The language's extensions and features follow from the back end: see wcl_extensions. */
/* The most work-items that wasm code serves in one group. */
enum { WCL_MAX_CPU_GROUP_SIZE = 4096 };

typedef struct WclTarget {
  WclBackEnd back_end;
  /* The device's multiply-add is known to be fused, on f32 and for wasm on f64 too. */
  bool has_fma;
  /* The engine takes relaxed SIMD instructions. */
  bool has_relaxed_simd;
  bool embedded_profile;
  /* As on a 64-bit host, size_t has 64 bits and a stored pointer takes 8 bytes. Addresses still fit the low 4. */
  bool is_lp64;
  /* Instruments every program, whatever its options, and leaves no trace in its binary. */
  bool checks_all, profiles_all;
} WclTarget;

/* Lists that end with NULL. Each name is also a predefined macro. */
const char *const *wcl_extensions(const WclTarget *target);
const char *const *wcl_features(const WclTarget *target);

typedef enum WclSpace { WCL_PRIVATE, WCL_GLOBAL, WCL_CONSTANT, WCL_LOCAL } WclSpace;

typedef enum WclArgumentKind {
  WCL_ARGUMENT_VALUE,     /* a scalar or a vector */
  WCL_ARGUMENT_AGGREGATE, /* a struct or a union */
  WCL_ARGUMENT_BUFFER,    /* a global or constant pointer */
  WCL_ARGUMENT_LOCAL,
  WCL_ARGUMENT_IMAGE,  /* a WclImage in the block */
  WCL_ARGUMENT_SAMPLER /* 32 bits of WclSamplerBits in the block */
} WclArgumentKind;

typedef enum WclImageKind {
  WCL_IMAGE_1D,
  WCL_IMAGE_1D_BUFFER,
  WCL_IMAGE_1D_ARRAY,
  WCL_IMAGE_2D,
  WCL_IMAGE_2D_ARRAY,
  WCL_IMAGE_3D
} WclImageKind;

typedef enum WclAccess { WCL_ACCESS_NONE, WCL_READ_ONLY, WCL_WRITE_ONLY, WCL_READ_WRITE } WclAccess;

/* An image as a kernel sees it. Unused dimensions are 1; the layers of an array are `slice_pitch` bytes apart. The
 * order and the type are the host API's CL_RGBA, CL_UNORM_INT8 and so on. */
typedef struct WclImage {
  uint32_t pixels; /* a pointer slot */
  uint32_t width, height, depth, layers, row_pitch, slice_pitch, channel_order, channel_type;
} WclImage;

/* The values of the CLK_ constants. */
typedef enum WclSamplerBits {
  WCL_SAMPLER_NORMALIZED = 1,
  WCL_SAMPLER_CLAMP_TO_EDGE = 2,
  WCL_SAMPLER_CLAMP = 4,
  WCL_SAMPLER_REPEAT = 6,
  WCL_SAMPLER_MIRRORED_REPEAT = 8,
  WCL_SAMPLER_NEAREST = 0x10,
  WCL_SAMPLER_LINEAR = 0x20
} WclSamplerBits;

typedef struct WclArgument {
  const char *name;
  /* As CL_KERNEL_ARG_TYPE_NAME gives it. */
  const char *type_name;
  /* The type of the value or the pointee, as JSON, for converting JavaScript values; NULL where there is none:
   *   {"scalar":"float","lanes":4,"size":16}  {"element":TYPE,"count":3,"size":48}
   *   {"fields":[{"name":"x","offset":0,"type":TYPE}],"union":false,"name":"Body","size":64} */
  const char *layout;
  WclArgumentKind kind;
  WclSpace space;
  WclImageKind image_kind;
  WclAccess access;
  bool is_const, is_restrict, is_volatile;
  /* Of a value or an aggregate, as clSetKernelArg takes it. For a local pointer, `align` is the pointee's. */
  uint32_t size, align;

  /* Set by ir_new_kernel_entry: where it lies in the argument block. */
  uint32_t offset;
} WclArgument;

/* Memory that a program brings along. Each is a buffer that the runtime makes, and passes in a pointer slot. */
typedef enum WclSegmentKind { WCL_SEGMENT_CONSTANT, WCL_SEGMENT_GLOBAL, WCL_SEGMENT_COUNT } WclSegmentKind;

/* The address of segment `target` is added to the 32 bits at `offset`. */
typedef struct WclRelocation {
  uint32_t offset;
  WclSegmentKind target;
} WclRelocation;

typedef struct WclSegment {
  uint32_t size, align;
  const uint8_t *bytes;
  const WclRelocation *relocations;
  uint32_t relocation_count;
} WclSegment;

/* The argument block starts with the pointers that the user does not pass. */
enum {
  WCL_BLOCK_CONSTANTS = 0,
  WCL_BLOCK_GLOBALS = 4,
  WCL_BLOCK_PRINTF = 8,
  /* No slot: the host's address of a profiling build's counters. */
  WCL_BLOCK_COUNTERS = 12,
  WCL_BLOCK_FIRST_ARGUMENT = 16,
  WCL_BLOCK_ALIGN = 128
};

/* A place in the argument block where the device puts a 32-bit address. */
typedef struct WclSlot {
  uint32_t offset;
  WclSpace space;
  /* The argument that it belongs to, or -1 for one of the WCL_BLOCK_ pointers. */
  int32_t argument;
  /* Whether the kernel may read or write through it. */
  bool reads, writes;
} WclSlot;

typedef enum WclProbeKind {
  WCL_PROBE_READ,
  WCL_PROBE_WRITE,
  WCL_PROBE_RACING_READ,
  WCL_PROBE_RACING_WRITE,
  WCL_PROBE_BARRIER
} WclProbeKind;

typedef struct WclProbe {
  /* "file:line:column: ", or empty. */
  const char *place;
  WclProbeKind kind;
  uint32_t size;
} WclProbe;

/* A pointer lies `start` bytes into an object of `size` bytes. */
typedef struct WclBounds {
  uint32_t start, size;
} WclBounds;

/* What a kernel from a checked build has besides. It reports in the header of the printf buffer. */
typedef struct WclChecks {
  /* In the argument block: a WclBounds for each argument, then one for the global memory that is no argument's. */
  uint32_t bounds_offset;
  /* The bytes of local memory that share a record of who used them, and the size of the variables without these. */
  uint32_t shadow_unit, local_size;
  const WclProbe *probes;
  const char *const *objects;
  uint32_t probe_count, object_count;
} WclChecks;

/* What a local argument of `size` bytes takes, together with those records. */
uint32_t wcl_checked_local_size(const WclChecks *checks, uint32_t size);

typedef struct WclKernel {
  const char *name;
  /* As CL_KERNEL_ATTRIBUTES gives them. */
  const char *attributes;
  WclArgument *arguments;
  uint32_t argument_count;
  /* Zeros for none. */
  uint32_t required_size[3];
  /* A power of two. Unless the kernel requires it, finish_module sets it. */
  uint32_t sub_group_size;
  bool requires_sub_group_size;
  /* In a work-group; 0 for any number. */
  uint32_t required_sub_groups;
  /* The language version or an option forbids non-uniform work-groups. */
  bool needs_uniform_groups;
  /* Built with -cl-kernel-arg-info, or from source, where the information costs nothing. */
  bool has_argument_info;

  /* Set by ir_new_kernel_entry and finish_module. */
  uint32_t block_size;
  /* One for each buffer, local and image argument, in order; then the WCL_BLOCK_ pointers that the kernel uses. */
  WclSlot *slots;
  uint32_t slot_count;
  /* Bytes of the kernel's own local variables, and of private variables that stay in memory. */
  uint32_t local_size, private_size;
  bool has_barrier, prints;
  /* Its work-items exchange values within sub-groups, or wait for theirs. */
  bool uses_sub_groups;
  /* False when the work-groups make no difference to it, so that a device may form others than were asked for. */
  bool sees_groups;
  /* It may store through a pointer that it has loaded, or made from an integer. */
  bool writes_through_unknown;
  /* A bit for each `int` argument that arithmetic combines with bytes or shorts from memory. */
  uint32_t narrow_arguments;
  /* A bit for each number that an id or a counter is multiplied by in an address: see kernel/pitches.c. */
  uint32_t pitches;
  /* NULL in an ordinary build. */
  const WclChecks *checks;
  /* In a profiling build for wasm: how many WclCounters the kernels of the program share. Else 0. */
  uint32_t counter_count;
} WclKernel;

/* The first fault that a checked launch has met. `probe` and `object` count from 1. `detail` is the object's size, or
 * in a race the stamp of the other access. */
typedef struct WclFault {
  uint32_t probe, object, offset, detail, item[3], unused;
} WclFault;

/* Returns false when there was none. */
bool wcl_describe_fault(const WclKernel *kernel, const WclFault *fault, char *text, size_t size);

/* What a store that was dropped had missed. WCL_STRAY_SLOT + i stands for the object of slot i. */
typedef enum WclStrayStore {
  WCL_STRAY_NONE,
  WCL_STRAY_PRIVATE,
  WCL_STRAY_LOCAL,
  WCL_STRAY_GLOBAL,
  WCL_STRAY_SLOT
} WclStrayStore;

void wcl_describe_stray_store(const WclKernel *kernel, uint32_t stray, char *text, size_t size);

/* The printf buffer: 32-bit words. The runtime sets `used` to 0 and `capacity` to the bytes after the header. A call
 * adds its record's size to `used` atomically, and writes the record if it fits. */
typedef struct WclPrintfHeader {
  uint32_t used, capacity;
  /* Starts zeroed. */
  WclFault fault;
} WclPrintfHeader;

typedef struct WclProgram WclProgram;

typedef enum WclStatus {
  WCL_OK,
  WCL_FAILED, /* the log says why */
  WCL_INVALID_OPTIONS,
  WCL_INVALID_BINARY,
  WCL_OUT_OF_MEMORY
} WclStatus;

typedef enum WclProgramKind { WCL_OBJECT, WCL_LIBRARY, WCL_EXECUTABLE } WclProgramKind;

typedef struct WclResult {
  WclStatus status;
  /* NULL unless the status is WCL_OK. */
  WclProgram *program;
  /* From malloc, or NULL when empty. The caller frees it. */
  char *log;
} WclResult;

typedef struct WclHeader {
  const char *name, *text;
  size_t length;
} WclHeader;

typedef struct WclSpecializationConstant {
  uint32_t id, size;
  uint64_t bits;
} WclSpecializationConstant;

typedef struct WclInput {
  /* OpenCL C, or SPIR-V when `is_spirv`. */
  const void *bytes;
  size_t length;
  bool is_spirv;
  /* For diagnostics and for #include "relative"; NULL gives "<source>". */
  const char *name;
  const char *options;
  /* Searched by name before any folder. */
  const WclHeader *headers;
  uint32_t header_count;
  /* Returns a file's bytes from malloc, or NULL when there is no such file. May itself be NULL. */
  char *(*read_file)(void *user, const char *path, size_t *length);
  void *user;
  const WclSpecializationConstant *constants;
  uint32_t constant_count;
} WclInput;

/* clCompileProgram, clBuildProgram and clLinkProgram. */
WclResult wcl_compile(const WclTarget *target, const WclInput *input);
WclResult wcl_build(const WclTarget *target, const WclInput *input);
WclResult wcl_link(const WclTarget *target, const WclProgram *const *programs, uint32_t count, const char *options);
void wcl_free_program(WclProgram *program);

WclProgramKind wcl_program_kind(const WclProgram *program);
/* These four take an executable. The first gives a JSON object: the layout of each struct or union, by its name. */
const char *wcl_types(const WclProgram *program);
uint32_t wcl_kernel_count(const WclProgram *program);
const WclKernel *wcl_kernel(const WclProgram *program, uint32_t index);
const WclSegment *wcl_segment(const WclProgram *program, WclSegmentKind kind);

/* Bytes of the global segment: a variable, or the byte whose address stands for a function. */
typedef struct WclSymbol {
  const char *name;
  uint32_t offset, size;
  bool is_function;
} WclSymbol;

/* In an executable; NULL if it has none of that name and kind. */
const WclSymbol *wcl_find_symbol(const WclProgram *program, const char *name, bool is_function);

/* The work-items that came by, the SIMD lanes that they took up, and the steps that gathered or scattered. */
typedef struct WclCounter {
  uint64_t items, lanes, gathers;
} WclCounter;

typedef struct WclProfileLine {
  const char *file;
  uint32_t line;
  WclCounter counter;
} WclProfileLine;

/* Fills `lines`, which has room for one for each counter, in the source's order. Returns how many there are, which
 * is 0 when memory runs out. */
uint32_t wcl_read_profile(const WclProgram *program, const WclCounter *counters, WclProfileLine *lines);

/* The program's binary, from malloc; NULL when memory runs out. */
uint8_t *wcl_save_binary(const WclProgram *program, size_t *size);
/* Checks the container alone, quickly. Returns NULL and the kind of program, or a sentence on what is wrong. */
const char *wcl_check_binary(const uint8_t *bytes, size_t size, WclProgramKind *kind);
/* Gives a program of the kind that was saved. */
WclResult wcl_load_binary(const WclTarget *target, const uint8_t *bytes, size_t size);

typedef struct WclSpirvSupport {
  const uint32_t *capabilities;
  const char *const *extensions;
  uint32_t capability_count, extension_count;
} WclSpirvSupport;

WclSpirvSupport wcl_spirv_support(const WclTarget *target);
/* Checks a SPIR-V module's header and capabilities. Returns false with a sentence in `reason`. */
bool wcl_check_spirv(const void *bytes, size_t size, char *reason, size_t reason_size);
/* The bytes that the module's specialization constant takes, or 0 if there is none with that id. */
uint32_t wcl_spirv_constant_size(const void *bytes, size_t size, uint32_t id);

/* The text of the records in a printf buffer of `size` bytes, header included, from malloc; NULL when memory runs
 * out. Formats and strings are looked up in the constant segment, which lay at `constants_address`. */
char *wcl_format_printf(const WclProgram *program, const void *buffer, size_t size, uint32_t constants_address,
                        size_t *length);

#endif
