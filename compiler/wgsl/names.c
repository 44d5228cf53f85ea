/* Identifiers: the source's own wherever WGSL allows them. */
#include "compiler/wgsl/shader.h"

#include <string.h>

enum { MAX_NAME_LENGTH = 48 };

static const char taken_names[] =
    /* WGSL's keywords and reserved words. */
    "NULL Self abstract active alias alignas alignof as asm asm_fragment async attribute auto await become "
    "binding_array break case cast catch class co_await co_return co_yield coherent column_major common compile "
    "compile_fragment concept const const_assert const_cast consteval constexpr constinit continue continuing crate "
    "debugger decltype default delete demote demote_to_helper diagnostic discard do dynamic_cast else enable enum "
    "explicit export extends extern external fallthrough false filter final finally fn for friend from fxgroup get "
    "goto "
    "groupshared highp if impl implements import inline instanceof interface layout let loop lowp macro macro_rules "
    "match mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation non_coherent "
    "noncoherent noperspective null nullptr of operator override package packoffset partition pass patch "
    "pixelfragment precise precision premerge priv protected pub public readonly ref regardless register "
    "reinterpret_cast require requires resource restrict return self set shared sizeof smooth snorm static "
    "static_assert static_cast std struct subroutine super switch target template this thread_local throw trait true "
    "try type typedef typeid typename typeof union unless unorm unsafe unsized use using var varying virtual volatile "
    "wgsl where while with writeonly yield "
    /* What the shaders use of WGSL's predeclared names. */
    "abs array atomic atomicAdd atomicAnd atomicCompareExchangeWeak atomicExchange atomicLoad atomicMax atomicMin "
    "atomicOr atomicStore atomicSub atomicXor bitcast bool ceil cos countLeadingZeros countOneBits countTrailingZeros "
    "exp2 f32 floor fma i32 inverseSqrt log2 max min private read read_write round select sin sqrt storage "
    "storageBarrier trunc u32 uniform vec2 vec2f vec2u vec3 vec3f vec3u vec4 vec4f vec4u workgroup workgroupBarrier "
    "workgroupUniformLoad dot dot4I8Packed dot4U8Packed vec4i subgroupAdd subgroupAnd subgroupBallot subgroupMax "
    "subgroupMin subgroupMul subgroupOr subgroupShuffle subgroupXor "
    /* The shaders' own, but for the helper functions. */
    "Launch Place launch main global_id local_id group_id local_index item_global_id item_local_id item_group_id "
    "item_local_index item_lane_id local_size_x local_size_y local_size_z vote fence order_seen order_gate lane_id "
    "subgroup_id subgroup_size ";

static void reserve(Shader *s, const char *name) {
  *map_slot(s->c, &s->names, name, strcspn(name, " (")) = NEW(s->c, uint32_t);
}

void reserve_names(Shader *s) {
  for (const char *name = taken_names; *name; name = strchr(name, ' ') + 1) reserve(s, name);
  for (uint32_t i = 0; helper_name(i); i++) reserve(s, helper_name(i));
}

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/* Keeps ASCII letters and digits, starts with a letter, and joins the pieces by single underscores. */
static const char *make_identifier(Compilation *c, const char *wanted) {
  char name[MAX_NAME_LENGTH];
  size_t length = 0;
  for (; *wanted && length < sizeof name; wanted++) {
    if (is_letter(*wanted) || (length && *wanted >= '0' && *wanted <= '9'))
      name[length++] = *wanted;
    else if (length && name[length - 1] != '_')
      name[length++] = '_';
  }
  if (length && name[length - 1] == '_') length--;
  return length ? arena_string(c, name, length) : "v";
}

const char *claim_name(Shader *s, Map *scope, const char *wanted) {
  const char *stem = make_identifier(s->c, wanted), *name = stem;
  /* The maps hold, for each name, the last suffix that was tried for it. */
  void **slot = map_slot(s->c, scope, stem, strlen(stem));
  bool is_free = !*slot && !map_get(&s->names, stem, strlen(stem));
  if (!*slot) *slot = NEW(s->c, uint32_t);
  uint32_t *suffix = *slot;
  while (!is_free) {
    name = arena_format(s->c, "%s_%u", stem, ++*suffix);
    is_free = !map_get(scope, name, strlen(name)) && !map_get(&s->names, name, strlen(name));
    if (is_free) *map_slot(s->c, scope, name, strlen(name)) = NEW(s->c, uint32_t);
  }
  return name;
}
