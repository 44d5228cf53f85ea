/* The types of OpenCL C, laid out as Clang lays them out for SPIR, with 32 or 64 address bits. */
#ifndef WCL_FRONT_AST_TYPES_H
#define WCL_FRONT_AST_TYPES_H

#include "compiler/front/preprocessor/preprocessor.h"

typedef struct Front Front;
typedef struct Symbol Symbol;
typedef struct Type Type;

/* Up to TYPE_IMAGE in the order of LibraryBase. The usual arithmetic conversions pick the later of two numbers. */
typedef enum TypeKind {
  TYPE_VOID,
  TYPE_BOOL,
  TYPE_CHAR,
  TYPE_UCHAR,
  TYPE_SHORT,
  TYPE_USHORT,
  TYPE_INT,
  TYPE_UINT,
  TYPE_LONG,
  TYPE_ULONG,
  TYPE_HALF,
  TYPE_FLOAT,
  TYPE_DOUBLE,
  TYPE_SAMPLER,
  TYPE_EVENT,
  TYPE_IMAGE,
  TYPE_POINTER,
  TYPE_ARRAY,
  TYPE_RECORD,
  TYPE_FUNCTION
} TypeKind;

enum { UNKNOWN_LENGTH = -1, MAX_OBJECT_SIZE = INT32_MAX };

/* `space` is an IrSpace, and is private until `has_space`. */
typedef struct Qualifiers {
  bool is_const : 1, is_volatile : 1, is_restrict : 1, has_space : 1;
  uint8_t space : 3;
} Qualifiers;

typedef struct Field {
  /* NULL for an anonymous struct or union. */
  Name *name;
  Type *type;
  Location location;
  uint32_t offset;
  /* From its attributes. */
  uint32_t align;
  bool is_packed;
} Field;

typedef struct Record {
  Name *tag;
  LIST(Field) fields;
  /* From a Name's address to the Field that has the name, or to the anonymous one that holds it. */
  Map members;
  LIST(Name *) member_names;
  uint32_t size, align, depth;
  bool is_union, is_complete;
} Record;

typedef struct Signature {
  LIST(Symbol *) parameters;
  /* Declared with `()`. */
  bool is_unspecified;
  bool is_variadic;
  /* Declared with names alone, whose types may follow before the body. */
  bool is_old_style;
} Signature;

/* A vector is a number with more than one lane. An array has the qualifiers of its elements. */
struct Type {
  uint8_t kind, lanes;
  Qualifiers qualifiers;
  bool is_atomic;
  /* size_t and its kin, which no kernel may take. */
  bool is_address_sized;
  uint8_t image_kind, access, pointer_size;
  uint16_t depth;
  /* A typedef's own alignment, or 0. */
  uint32_t align;
  /* The pointee, the element or the result. */
  Type *base;
  union {
    struct {
      int32_t length;
      uint32_t array_size;
    };
    Record *record;
    Signature *signature;
  };
  /* The typedef or enum that it was named by. */
  const char *alias;
  /* Caches: without its qualifiers, with those last asked for, and a pointer to it. */
  Type *plain, *variant, *pointer;
};

static inline Qualifiers qualifiers_in(IrSpace space) { return (Qualifiers){.has_space = true, .space = space & 7}; }
static inline IrSpace type_space(const Type *type) { return (IrSpace)type->qualifiers.space; }

/* These three hold for vectors too. */
static inline bool type_has_integers(const Type *type) { return type->kind >= TYPE_BOOL && type->kind <= TYPE_ULONG; }
static inline bool type_has_floats(const Type *type) { return type->kind >= TYPE_HALF && type->kind <= TYPE_DOUBLE; }
static inline bool type_has_numbers(const Type *type) { return type->kind >= TYPE_BOOL && type->kind <= TYPE_DOUBLE; }
static inline bool type_is_signed(const Type *type) { return type_has_integers(type) && type->kind % 2 == 0; }
static inline bool type_is_vector(const Type *type) { return type->lanes > 1; }
static inline bool type_is_integer(const Type *type) { return type_has_integers(type) && type->lanes == 1; }
static inline bool type_is_arithmetic(const Type *type) { return type_has_numbers(type) && type->lanes == 1; }
static inline bool type_is_scalar(const Type *type) { return type_is_arithmetic(type) || type->kind == TYPE_POINTER; }
static inline bool type_is_aggregate(const Type *type) { return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD; }
static inline bool type_is_read_only(const Type *type) {
  return type->qualifiers.is_const || type_space(type) == IR_CONSTANT_SPACE;
}
static inline bool is_vector_length(uint64_t lanes) { return lanes <= IR_MAX_LANES && (0x1011c >> lanes & 1); }

/* Any kind up to TYPE_EVENT. */
Type *type_of(Front *f, TypeKind kind, uint32_t lanes);
/* The integers that are as wide as a stored pointer: ptrdiff_t and size_t. */
Type *type_address_sized(Front *f, bool is_signed);
Type *type_image(Front *f, WclImageKind kind, WclAccess access);
/* The signed integers of a type's shape, which comparing two vectors gives. */
Type *type_signed_like(Front *f, const Type *type);
/* A copy that may be changed. */
Type *type_copy(Front *f, const Type *type);
/* Adds qualifiers. A space replaces the one that the type had. */
Type *type_qualify(Front *f, Type *type, Qualifiers added);
Type *type_plain(Front *f, Type *type);
/* A pointee without a space gets the language's default. */
Type *type_pointer(Front *f, Type *pointee);
Type *type_array(Front *f, Type *element, int64_t length);
Type *type_function(Front *f, Type *result, Signature *signature);
Type *type_record(Front *f, Record *record);
/* The type under all arrays. */
Type *type_innermost(Type *type);

bool type_is_complete(const Type *type);
uint32_t type_size(const Type *type);
uint32_t type_align(const Type *type);
/* Compatibility, apart from the outermost qualifiers. */
bool type_same(const Type *a, const Type *b);
bool qualifiers_same(Qualifiers a, Qualifiers b);
/* An aggregate is handled by a private pointer. */
IrType type_in_ir(const Type *type);

/* type_text.c */
const char *type_kind_name(TypeKind kind);
const char *type_image_name(WclImageKind kind);
const char *space_name(IrSpace space);
/* As a diagnostic shows it. */
const char *type_text(Front *f, const Type *type);
/* Without typedef names: equal for compatible types. */
const char *type_canonical_text(Front *f, const Type *type);

#endif
