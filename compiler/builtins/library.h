/* The built-in functions: OpenCL C templates, of which only the overloads that a program calls are ever parsed.
 *
 * An overload's source is ordinary OpenCL C 3.0 with every feature, compiled in a scope that holds none of the user's
 * names, with contraction off and doubles as written. It may call other built-ins, and it also has:
 *   __ir(OP, TYPE, ...)  the operation named OP in ir/ops.h, with a result of that C type. An immediate comes first,
 *                        as a constant expression; the operands are passed unconverted.
 *   static constant and local variables, in any function. A local one is shared by the work-group.
 *   a cast from an image to `private uint *`, which points to its WclImage, and casts between sampler_t or event_t
 *   and uint. */
#ifndef WCL_BUILTINS_LIBRARY_H
#define WCL_BUILTINS_LIBRARY_H

#include "compiler/ir/ir.h"

/* size_t and its kin are the 32-bit integers, and enums are int. */
typedef enum LibraryBase {
  LIBRARY_VOID,
  LIBRARY_BOOL,
  LIBRARY_CHAR,
  LIBRARY_UCHAR,
  LIBRARY_SHORT,
  LIBRARY_USHORT,
  LIBRARY_INT,
  LIBRARY_UINT,
  LIBRARY_LONG,
  LIBRARY_ULONG,
  LIBRARY_HALF,
  LIBRARY_FLOAT,
  LIBRARY_DOUBLE,
  LIBRARY_SAMPLER,
  LIBRARY_EVENT,
  LIBRARY_IMAGE,
  /* A struct, an array or a pointer, as a pointee. */
  LIBRARY_OTHER
} LibraryBase;

/* A type, or when `is_pointer` a pointer to it. */
typedef struct LibraryType {
  LibraryBase base;
  uint8_t lanes;
  bool is_pointer;
  /* Of a pointee. atomic_int is an atomic int, and so is atomic_flag. */
  IrSpace space;
  bool is_const, is_volatile, is_atomic;
  /* An integer constant 0, which converts to a pointer or an event. */
  bool is_null_constant;
  WclImageKind image_kind;
  WclAccess access;
} LibraryType;

enum { LIBRARY_MAX_PARAMETERS = 8 };

typedef struct LibraryOverload {
  /* The name of the function that library_source defines: an identifier that no other overload has. */
  const char *symbol;
  LibraryType result, parameters[LIBRARY_MAX_PARAMETERS];
  uint32_t parameter_count;
  /* The library's own. */
  const void *instance;
} LibraryOverload;

typedef enum LibraryMatch { LIBRARY_FOUND, LIBRARY_NO_MATCH, LIBRARY_AMBIGUOUS } LibraryMatch;

/* Whether a built-in has this name; convert_ is one, while as_, printf and to_global belong to the front end. */
bool library_has(const char *name);
/* Picks the overload that Clang would. The caller converts the arguments to its parameters. */
LibraryMatch library_resolve(IrModule *module, const char *name, const LibraryType *arguments, uint32_t count,
                             LibraryOverload *overload);
/* The text that defines the overload. */
const char *library_source(IrModule *module, const LibraryOverload *overload);
/* Steps through every overload, from a `cursor` of 0. Returns its built-in's name, or NULL after the last. */
const char *library_next(IrModule *module, uint32_t *cursor, LibraryOverload *overload);

#endif
