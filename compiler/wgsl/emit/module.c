/* The shader's text: its declarations, and the heads of its functions. */
#include "compiler/kernel/sub_groups.h"
#include "compiler/wgsl/emit/emit.h"

static const char *const builtin_names[BUILTINS] = {"global_id", "local_id",    "group_id",     "local_index",
                                                    "lane_id",   "subgroup_id", "subgroup_size"};
/* By Reduction. */
static const char reduction_names[][4] = {"Add", "Min", "Max", "Mul", "And", "Or", "Xor"};

/* UniformRange, in rows of a vec3u and perhaps a fourth word. */
static const struct {
  const char *vector, *word, *word_type;
} range_rows[] = {{"first_item", "work_dim", "u32"}, {"first_group", "zero_bits", "u32"},
                  {"global_size", "zero", "f32"},    {.vector = "global_offset"},
                  {.vector = "group_count"},         {.vector = "dispatch_size"}};
static const char *const place_members[] = {"address", "start", "origin"};
_Static_assert(COUNT_OF(range_rows) * WIDEST_ELEMENT == sizeof(UniformRange), "a row for each 16 bytes");

static const char *launch_member(Compilation *c, uint32_t offset) {
  uint32_t row = offset / WIDEST_ELEMENT, word = offset % WIDEST_ELEMENT / 4;
  if (offset >= sizeof(UniformRange))
    return arena_format(c, "places[%u].%s", row - (uint32_t)COUNT_OF(range_rows), place_members[word]);
  return word < 3 ? arena_format(c, "%s.%c", range_rows[row].vector, "xyz"[word]) : range_rows[row].word;
}

const char *subject_name(Emitter *e, const Intrinsic *intrinsic) {
  Compilation *c = e->s->c;
  uint32_t subject = intrinsic->subject;
  switch (intrinsic->kind) {
  case INTRINSIC_GROUP_INPUT:
  case INTRINSIC_ITEM_INPUT:
  case INTRINSIC_COPIED_INPUT:
    if (subject / 3 >= BUILTIN_LOCAL_INDEX) return builtin_names[subject / 3];
    return arena_format(c, "%s.%c", builtin_names[subject / 3], "xyz"[subject % 3]);
  case INTRINSIC_LAUNCH_WORD: return launch_member(c, subject);
  case INTRINSIC_LOCAL_SIZE: return arena_format(c, "local_size_%c", "xyz"[subject]);
  case INTRINSIC_SUBGROUP_REDUCE:
  case INTRINSIC_SUBGROUP_SIGNED: return reduction_names[subject % REDUCE_SIGNED];
  case INTRINSIC_COMPARE_EXCHANGE: return intrinsic->array->exchanger;
  default: return intrinsic->array ? intrinsic->array->name : NULL;
  }
}

static void write_uniform_block(Emitter *e) {
  const WclKernel *kernel = e->s->launch->kernel;
  Buffer *out = &e->out;
  if (kernel->slot_count) buffer_text(out, "struct Place { address: u32, start: u32, @size(8) origin: u32 }\n");
  buffer_text(out, "struct Launch {\n");
  for (uint32_t i = 0; i < COUNT_OF(range_rows); i++) {
    buffer_format(out, "  %s: vec3u,", range_rows[i].vector);
    if (range_rows[i].word) buffer_format(out, " %s: %s,", range_rows[i].word, range_rows[i].word_type);
    buffer_byte(out, '\n');
  }
  if (kernel->slot_count) buffer_format(out, "  @align(16) places: array<Place, %u>,\n", kernel->slot_count);
  buffer_format(out, "  arguments: array<vec4u, %u>,\n}\n", kernel->block_size / WIDEST_ELEMENT);
  buffer_format(out, "@group(0) @binding(%d) var<uniform> launch: Launch;\n", WGSL_UNIFORM_BINDING);
}

static const char *element_name(Emitter *e, const Array *array) {
  if (array->is_atomic) return has_signed_atomics(array) ? "atomic<i32>" : "atomic<u32>";
  return type_name(e, element_type(array));
}

static void write_array(Emitter *e, const Array *array) {
  Buffer *out = &e->out;
  const char *element = element_name(e, array);
  uint32_t width = ir_size(element_type(array));
  if (array->kind == ARRAY_STORAGE) {
    buffer_format(out, "@group(0) @binding(%u) var<storage, %s> %s: array<%s>;\n",
                  WGSL_FIRST_STORAGE_BINDING + array->binding, array->is_written ? "read_write" : "read", array->name,
                  element);
  } else if (array->kind == ARRAY_TABLE) {
    buffer_format(out, "const %s = array<u32, %u>(", array->name, array->size / width);
    for (uint32_t i = 0; i < array->size / width; i++) buffer_format(out, "%s0x%x", i ? ", " : "", array->words[i]);
    buffer_text(out, ");\n");
  } else if (array->size) {
    const char *start = array->owner ? "  var" : array->kind == ARRAY_PRIVATE ? "var<private>" : "var<workgroup>";
    buffer_format(out, "%s %s: array<%s, %u>;\n", start, array->name, element, array->size / width);
  } else {
    buffer_format(out, "var<workgroup> %s: array<%s, (%s + %uu) / %uu>;\n", array->name, element, array->size_override,
                  width - 1, width);
  }
}

static void write_arrays(Emitter *e, const IrFunction *owner) {
  for (uint32_t i = 0; i < e->s->arrays.count; i++) {
    const Array *array = e->s->arrays.items[i];
    if (array->kind != ARRAY_UNIFORM && array->owner == owner && array->wanted_width) write_array(e, array);
  }
}

/* A pipeline may set only overrides that its shader declares, so each local slot has one, used or not. */
static void write_overrides(Emitter *e) {
  Shader *s = e->s;
  for (uint32_t d = 0; d < 3; d++) buffer_format(&e->out, "@id(%u) override local_size_%c = 1u;\n", d, "xyz"[d]);
  for (uint32_t i = 0; i < s->launch->kernel->slot_count; i++)
    if (s->launch->kernel->slots[i].space == WCL_LOCAL)
      buffer_format(&e->out, "@id(%u) override %s = 4u;\n", FIRST_SLOT_OVERRIDE + i, s->size_overrides[i]);
}

static const char *builtin_type(Builtin builtin) { return builtin >= BUILTIN_LOCAL_INDEX ? "u32" : "vec3u"; }

static void write_declarations(Emitter *e) {
  Shader *s = e->s;
  if (s->uses_subgroups) buffer_text(&e->out, "enable subgroups;\ndiagnostic(off, subgroup_uniformity);\n");
  write_uniform_block(e);
  if (s->is_generic) write_overrides(e);
  write_arrays(e, NULL);
  if (s->votes) buffer_text(&e->out, "var<workgroup> vote: u32;\n");
  if (s->ordered)
    buffer_format(&e->out,
                  "var<private> order_seen: u32;\nvar<private> order_gate: u32;\n\nfn fence() {\n"
                  "  order_gate = order_seen & launch.zero_bits;\n"
                  "  if order_gate != 0u { atomicStore(&%s[order_gate], 0); }\n}\n",
                  s->ordered->name);
  for (Builtin i = 0; i < BUILTINS; i++)
    if (s->shared_builtins >> i & 1)
      buffer_format(&e->out, "var<private> item_%s: %s;\n", builtin_names[i], builtin_type(i));
}

static void write_entry_head(Emitter *e) {
  static const char *const wgsl_names[BUILTINS] = {"global_invocation_id",   "local_invocation_id",    "workgroup_id",
                                                   "local_invocation_index", "subgroup_invocation_id", "subgroup_id",
                                                   "subgroup_size"};
  const Shader *s = e->s;
  uint32_t size[] = {s->launch->local_size[0], s->launch->local_size[1], s->launch->local_size[2]};
  size[s->item_dimension] /= s->items_per_invocation;
  uint32_t inputs = s->builtins;
  if (s->uses_subgroups)
    inputs = (inputs & ~(1U << BUILTIN_LOCAL_INDEX)) | 1U << BUILTIN_LANE | 1U << BUILTIN_SUBGROUP_ID |
             1U << BUILTIN_SUBGROUP_SIZE;
  if (s->uses_subgroups)
    buffer_format(&e->out, "\n@compute @workgroup_size(%u)\nfn main(", padded_group_size(s));
  else if (s->is_generic)
    buffer_text(&e->out, "\n@compute @workgroup_size(local_size_x, local_size_y, local_size_z)\nfn main(");
  else
    buffer_format(&e->out, "\n@compute @workgroup_size(%u, %u, %u)\nfn main(", size[0], size[1], size[2]);
  for (Builtin i = 0; i < BUILTINS; i++) {
    if (!(inputs >> i & 1)) continue;
    buffer_format(&e->out, "%s@builtin(%s) %s: %s", inputs & ((1U << i) - 1) ? ",\n        " : "", wgsl_names[i],
                  builtin_names[i], builtin_type(i));
  }
  buffer_text(&e->out, ") {\n");
  if (s->uses_subgroups) buffer_text(&e->out, "  let local_index = subgroup_id * subgroup_size + lane_id;\n");
  for (Builtin i = 0; i < BUILTINS; i++)
    if (s->shared_builtins >> i & 1) buffer_format(&e->out, "  item_%s = %s;\n", builtin_names[i], builtin_names[i]);
}

static void write_head(Emitter *e) {
  const IrFunction *function = e->function;
  buffer_format(&e->out, "\nfn %s(", e->function_names[function->index]);
  for (uint32_t i = 0; i < function->parameters.count; i++) {
    const IrValue *parameter = function->parameters.items[i];
    buffer_format(&e->out, "%s%s: %s", i ? ", " : "", value_name(e, parameter), type_name(e, parameter->type));
  }
  buffer_text(&e->out, function->result.kind == IR_VOID ? ")" : ") -> ");
  if (function->result.kind != IR_VOID) buffer_text(&e->out, type_name(e, function->result));
  buffer_text(&e->out, " {\n");
}

static void write_function(Emitter *e, IrFunction *function) {
  Compilation *c = e->s->c;
  Arena mark = scratch_begin(c);
  e->function = function;
  e->names = (Map){0};
  e->plans = plan_control(function);
  Analyses analyses = analyses_of(function);
  e->loops = require_loops(&analyses);
  e->uses = ir_count_uses(function);
  e->spellings = SCRATCH_ARRAY(c, Spelling, function->value_count);
  choose_inline_values(e);
  if (function == e->s->entry)
    write_entry_head(e);
  else
    write_head(e);
  write_arrays(e, function);
  e->indent = 1;
  write_function_body(e);
  buffer_text(&e->out, "}\n");
  scratch_end(c, mark);
}

/* WGSL's exchange may fail for no reason. No array's name starts with an underscore. Naga refuses a function with a
 * result that ends in a loop. */
static void write_exchanger(Emitter *e, const Array *array) {
  const char *type = has_signed_atomics(array) ? "i32" : "u32";
  buffer_format(&e->out,
                "\nfn %s(_index: u32, _expected: u32, _new: u32) -> u32 {\n  var _old: u32;\n  loop {\n"
                "    let _met = atomicCompareExchangeWeak(&%s[_index], %s(_expected), %s(_new));\n"
                "    _old = u32(_met.old_value);\n"
                "    if _met.exchanged | (_old != _expected) { break; }\n"
                "  }\n  return _old;\n}\n",
                array->exchanger, array->name, type, type);
}

const char *emit_module(Shader *s) {
  Emitter e = {.s = s, .out = {.c = s->c}};
  uint32_t count;
  IrFunction **functions = defined_functions(s, &count);
  e.function_names = NEW_ARRAY(s->c, const char *, s->module->functions.count);
  for (uint32_t i = 0; i + 1 < count; i++)
    e.function_names[functions[i]->index] = claim_name(s, &s->names, functions[i]->name);
  write_declarations(&e);
  /* The kernel comes first, for whoever reads it. */
  for (uint32_t i = count; i--;) write_function(&e, functions[i]);
  for (uint32_t i = 0; i < s->arrays.count; i++)
    if (s->arrays.items[i]->exchanger) write_exchanger(&e, s->arrays.items[i]);
  write_helpers(&e);
  return buffer_string(&e.out);
}
