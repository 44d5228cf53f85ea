/* The macros that every program starts with. */
#include <string.h>

#include "compiler/front/preprocessor/state.h"
#include "compiler/support/buffer.h"

static const char fixed_macros[] =
    /* The compiler and the machine. The date is fixed, so that a source always gives the same program. */
    "#define __WASMCL__ 1\n"
    "#define __STDC__ 1\n"
    "#define __STDC_VERSION__ 199901L\n"
    "#define __STDC_HOSTED__ 0\n"
    "#define __DATE__ \"Jan  1 1970\"\n"
    "#define __TIME__ \"00:00:00\"\n"
    "#define __OPENCL_VERSION__ 310\n"
    "#define CL_VERSION_1_0 100\n"
    "#define CL_VERSION_1_1 110\n"
    "#define CL_VERSION_1_2 120\n"
    "#define CL_VERSION_2_0 200\n"
    "#define CL_VERSION_3_0 300\n"
    "#define CL_VERSION_3_1 310\n"
    "#define __ENDIAN_LITTLE__ 1\n"
    "#define __LITTLE_ENDIAN__ 1\n"
    "#define __ORDER_LITTLE_ENDIAN__ 1234\n"
    "#define __ORDER_BIG_ENDIAN__ 4321\n"
    "#define __BYTE_ORDER__ 1234\n"
    "#define __CHAR_BIT__ 8\n"
    "#define __IMAGE_SUPPORT__ 1\n"
    "#define __kernel_exec(X, T) __kernel __attribute__((work_group_size_hint(X, 1, 1), vec_type_hint(T)))\n"
    "#define kernel_exec(X, T) __kernel_exec(X, T)\n"
    "#define NULL ((void*)0)\n"
    /* Integers. */
    "#define CHAR_BIT 8\n"
    "#define SCHAR_MAX 127\n"
    "#define SCHAR_MIN (-128)\n"
    "#define UCHAR_MAX 255\n"
    "#define CHAR_MAX SCHAR_MAX\n"
    "#define CHAR_MIN SCHAR_MIN\n"
    "#define SHRT_MAX 32767\n"
    "#define SHRT_MIN (-32768)\n"
    "#define USHRT_MAX 65535\n"
    "#define INT_MAX 2147483647\n"
    "#define INT_MIN (-2147483647-1)\n"
    "#define UINT_MAX 0xffffffff\n"
    "#define LONG_MAX 0x7fffffffffffffffL\n"
    "#define LONG_MIN (-0x7fffffffffffffffL-1)\n"
    "#define ULONG_MAX 0xffffffffffffffffUL\n"
    /* Floating point. */
    "#define MAXFLOAT 0x1.fffffep127f\n"
    "#define HUGE_VALF (__builtin_huge_valf())\n"
    "#define HUGE_VAL (__builtin_huge_val())\n"
    "#define INFINITY (__builtin_inff())\n"
    "#define NAN (__builtin_nanf(\"\"))\n"
    "#define FP_ILOGB0 INT_MIN\n"
    "#define FP_ILOGBNAN INT_MAX\n"
    "#define FLT_DIG 6\n"
    "#define FLT_MANT_DIG 24\n"
    "#define FLT_MAX_10_EXP +38\n"
    "#define FLT_MAX_EXP +128\n"
    "#define FLT_MIN_10_EXP -37\n"
    "#define FLT_MIN_EXP -125\n"
    "#define FLT_RADIX 2\n"
    "#define FLT_MAX 0x1.fffffep127f\n"
    "#define FLT_MIN 0x1.0p-126f\n"
    "#define FLT_EPSILON 0x1.0p-23f\n"
    "#define DBL_DIG 15\n"
    "#define DBL_MANT_DIG 53\n"
    "#define DBL_MAX_10_EXP +308\n"
    "#define DBL_MAX_EXP +1024\n"
    "#define DBL_MIN_10_EXP -307\n"
    "#define DBL_MIN_EXP -1021\n"
    "#define DBL_RADIX 2\n"
    "#define DBL_MAX 0x1.fffffffffffffp1023\n"
    "#define DBL_MIN 0x1.0p-1022\n"
    "#define DBL_EPSILON 0x1.0p-52\n"
    /* Clang's names, from which headers that are shared with the host make their own. */
    "#define __INT8_TYPE__ char\n"
    "#define __UINT8_TYPE__ unsigned char\n"
    "#define __INT16_TYPE__ short\n"
    "#define __UINT16_TYPE__ unsigned short\n"
    "#define __INT32_TYPE__ int\n"
    "#define __UINT32_TYPE__ unsigned int\n"
    "#define __INT64_TYPE__ long\n"
    "#define __UINT64_TYPE__ unsigned long\n"
    "#define __INT_MAX__ 2147483647\n"
    "#define __LONG_MAX__ 9223372036854775807L\n"
    "#define __FLT_MAX__ 0x1.fffffep127f\n"
    "#define __FLT_MIN__ 0x1.0p-126f\n"
    "#define __FLT_EPSILON__ 0x1.0p-23f\n"
    "#define __DBL_MAX__ 0x1.fffffffffffffp1023\n"
    "#define __DBL_MIN__ 0x1.0p-1022\n"
    "#define __DBL_EPSILON__ 0x1.0p-52\n"
    /* Synchronization and samplers. */
    "#define CLK_LOCAL_MEM_FENCE 1\n"
    "#define CLK_GLOBAL_MEM_FENCE 2\n"
    "#define CLK_NORMALIZED_COORDS_FALSE 0\n"
    "#define CLK_NORMALIZED_COORDS_TRUE 1\n"
    "#define CLK_ADDRESS_NONE 0\n"
    "#define CLK_ADDRESS_CLAMP_TO_EDGE 2\n"
    "#define CLK_ADDRESS_CLAMP 4\n"
    "#define CLK_ADDRESS_REPEAT 6\n"
    "#define CLK_ADDRESS_MIRRORED_REPEAT 8\n"
    "#define CLK_FILTER_NEAREST 0x10\n"
    "#define CLK_FILTER_LINEAR 0x20\n";

/* Before OpenCL C 2.0 these names are the program's to take: see predefine_later_constants. */
static const char macros_since_2_0[] = "#define CLK_IMAGE_MEM_FENCE 4\n"
                                       "#define ATOMIC_VAR_INIT(value) (value)\n"
                                       "#define ATOMIC_FLAG_INIT 0\n"
                                       "#define CLK_sRGB 0x10BF\n"
                                       "#define CLK_sRGBx 0x10C0\n"
                                       "#define CLK_sRGBA 0x10C1\n"
                                       "#define CLK_sBGRA 0x10C2\n"
                                       "#define CLK_ABGR 0x10C3\n"
                                       "#define CLK_UNORM_INT_101010_2 0x10E0\n";

/* Clang has these as macros, and headers that are shared with the host ask for them with #ifndef. */
static void define_reinterpretations(Buffer *out) {
  static const char *const scalars[] = {"char", "uchar", "short", "ushort", "int",
                                        "uint", "long",  "ulong", "float",  "double"};
  static const char *const lengths[] = {"", "2", "3", "4", "8", "16"};
  for (uint32_t i = 0; i < COUNT_OF(scalars); i++)
    for (uint32_t k = 0; k < COUNT_OF(lengths); k++)
      buffer_format(out, "#define as_%s%s as_%s%s\n", scalars[i], lengths[k], scalars[i], lengths[k]);
}

static void define_address_types(Buffer *out, bool is_lp64) {
  const char *size = is_lp64 ? "8" : "4", *type = is_lp64 ? "long" : "int";
  buffer_format(out,
                "#define __SIZEOF_POINTER__ %s\n#define __SIZEOF_SIZE_T__ %s\n"
                "#define __SIZE_TYPE__ unsigned %s\n#define __PTRDIFF_TYPE__ %s\n"
                "#define __INTPTR_TYPE__ %s\n#define __UINTPTR_TYPE__ unsigned %s\n%s",
                size, size, type, type, type, type, is_lp64 ? "#define __LP64__ 1\n#define _LP64 1\n" : "");
}

static const char *const math_constants[][2] = {
    {"E", "2.71828182845904523536"},      {"LOG2E", "1.44269504088896340736"},    {"LOG10E", "0.43429448190325182765"},
    {"LN2", "0.69314718055994530942"},    {"LN10", "2.30258509299404568402"},     {"PI", "3.14159265358979323846"},
    {"PI_2", "1.57079632679489661923"},   {"PI_4", "0.78539816339744830962"},     {"1_PI", "0.31830988618379067154"},
    {"2_PI", "0.63661977236758134308"},   {"2_SQRTPI", "1.12837916709551257390"}, {"SQRT2", "1.41421356237309504880"},
    {"SQRT1_2", "0.70710678118654752440"}};

static void define_math_constants(Buffer *out) {
  for (uint32_t i = 0; i < COUNT_OF(math_constants); i++) {
    const char *name = math_constants[i][0], *digits = math_constants[i][1];
    buffer_format(out, "#define M_%s %s\n#define M_%s_F %sf\n", name, digits, name, digits);
  }
}

/* Numbers the names, each of which has a space after it, as the host API does. */
static void define_sequence(Buffer *out, const char *names, uint32_t first) {
  for (const char *end; (end = strchr(names, ' ')); names = end + 1)
    buffer_format(out, "#define CLK_%.*s 0x%X\n", (int)(end - names), names, first++);
}

static void define_image_formats(Buffer *out) {
  define_sequence(out, "R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE Rx RGx RGBx DEPTH DEPTH_STENCIL ", 0x10B0);
  define_sequence(out,
                  "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 "
                  "UNORM_INT_101010 SIGNED_INT8 SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 "
                  "HALF_FLOAT FLOAT UNORM_INT24 ",
                  0x10D0);
}

static void define_if(Buffer *out, bool applies, const char *name) {
  if (applies) buffer_format(out, "#define %s 1\n", name);
}

static void define_each(Buffer *out, const char *const *names) {
  for (; *names; names++) define_if(out, true, *names);
}

const char *predefined_macros(Sources *sources, Audience audience) {
  const WclTarget *target = &sources->module->target;
  const Options *options = sources->options;
  Buffer out = {.c = sources->c};
  if (audience == FOR_LIBRARY || (audience == FOR_USER && options->language_version >= 200))
    buffer_text(&out, macros_since_2_0);
  if (audience == FOR_USER) {
    define_reinterpretations(&out);
    buffer_format(&out, "#define __OPENCL_C_VERSION__ %u\n", options->language_version);
    if (options->language_version >= 200) define_each(&out, wcl_features(target));
    define_if(&out, options->language_version < 200, "__opencl_c_int64");
    define_if(&out, options->finite_math, "__FINITE_MATH_ONLY__");
  } else if (audience == FOR_LIBRARY) {
    define_if(&out, true, target->back_end == WCL_WASM ? "__WASMCL_WASM__" : "__WASMCL_WGSL__");
    define_if(&out, target->has_fma, "__WASMCL_FMA__");
  } else {
    buffer_text(&out, fixed_macros);
    define_address_types(&out, target->is_lp64);
    define_math_constants(&out);
    define_image_formats(&out);
    define_each(&out, wcl_extensions(target));
    define_if(&out, target->has_fma, "FP_FAST_FMAF");
    define_if(&out, target->has_fma && target->back_end == WCL_WASM, "FP_FAST_FMA");
    define_if(&out, target->embedded_profile, "__EMBEDDED_PROFILE__");
    define_if(&out, options->fast_relaxed_math, "__FAST_RELAXED_MATH__");
  }
  return buffer_string(&out);
}

const char *predefined_half_macros(Compilation *c) {
  static const char *const limits[][2] = {
      {"DIG", "3"},       {"MANT_DIG", "11"}, {"MAX_10_EXP", "+4"},   {"MAX_EXP", "+16"},    {"MIN_10_EXP", "-4"},
      {"MIN_EXP", "-13"}, {"RADIX", "2"},     {"MAX", "0x1.ffcp15h"}, {"MIN", "0x1.0p-14h"}, {"EPSILON", "0x1.0p-10h"}};
  Buffer out = {.c = c};
  for (uint32_t i = 0; i < COUNT_OF(limits); i++)
    buffer_format(&out, "#ifndef HALF_%s\n#define HALF_%s %s\n#endif\n", limits[i][0], limits[i][0], limits[i][1]);
  for (uint32_t i = 0; i < COUNT_OF(math_constants); i++) {
    const char *name = math_constants[i][0];
    buffer_format(&out, "#ifndef M_%s_H\n#define M_%s_H %sh\n#endif\n", name, name, math_constants[i][1]);
  }
  return buffer_string(&out);
}
