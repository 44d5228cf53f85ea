/* The shader's text: its declarations, and the heads of its functions. */
#include "compiler/wgsl/emit.h"

#include "compiler/wgsl/memory.h"

static void write_uniform_block(Emitter *e) {
  const WclKernel *kernel = e->s->launch->kernel;
  Buffer *out = &e->out;
  if (kernel->slot_count) buffer_text(out, "struct Place { address: u32, start: u32, @size(8) origin: u32 }\n");
  buffer_text(out,
              "struct Launch {\n"
              "  first_item: vec3u, work_dim: u32, first_group: vec3u, zero_bits: u32, global_size: vec3u, zero: f32,\n"
              "  global_offset: vec3u, group_count: vec3u, dispatch_size: vec3u,\n");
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
  } else if (array->size) {
    buffer_format(out, "var<%s> %s: array<%s, %u>;\n", array->kind == ARRAY_PRIVATE ? "private" : "workgroup",
                  array->name, element, array->size / width);
  } else {
    buffer_format(out, "var<workgroup> %s: array<%s, (%s + %uu) / %uu>;\n", array->name, element, array->size_override,
                  width - 1, width);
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

static const char *builtin_type(Builtin builtin) { return builtin == BUILTIN_LOCAL_INDEX ? "u32" : "vec3u"; }

static void write_declarations(Emitter *e) {
  Shader *s = e->s;
  write_uniform_block(e);
  if (s->is_generic) write_overrides(e);
  for (uint32_t i = 0; i < s->arrays.count; i++) {
    const Array *array = s->arrays.items[i];
    if (array->kind != ARRAY_UNIFORM && array->wanted_width) write_array(e, array);
  }
  if (s->vote) buffer_format(&e->out, "var<workgroup> %s: u32;\n", s->vote);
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
  static const char *const wgsl_names[BUILTINS] = {"global_invocation_id", "local_invocation_id", "workgroup_id",
                                                   "local_invocation_index"};
  const Shader *s = e->s;
  const uint32_t *size = s->launch->local_size;
  if (s->is_generic)
    buffer_text(&e->out, "\n@compute @workgroup_size(local_size_x, local_size_y, local_size_z)\nfn main(");
  else
    buffer_format(&e->out, "\n@compute @workgroup_size(%u, %u, %u)\nfn main(", size[0], size[1], size[2]);
  for (Builtin i = 0; i < BUILTINS; i++) {
    if (!(s->builtins >> i & 1)) continue;
    buffer_format(&e->out, "%s@builtin(%s) %s: %s", s->builtins & ((1U << i) - 1) ? ",\n        " : "", wgsl_names[i],
                  builtin_names[i], builtin_type(i));
  }
  buffer_text(&e->out, ") {\n");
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
  e->shapes = plan_control(function);
  e->uses = ir_count_uses(function);
  e->spellings = SCRATCH_ARRAY(c, Spelling, function->value_count);
  choose_inline_values(e);
  if (function == e->s->entry)
    write_entry_head(e);
  else
    write_head(e);
  e->indent = 1;
  write_function_body(e);
  buffer_text(&e->out, "}\n");
  scratch_end(c, mark);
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
  write_helpers(&e);
  return buffer_string(&e.out);
}
