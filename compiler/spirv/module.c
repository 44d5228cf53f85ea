/* The ways into the reader, and the order of a module's sections. */
#include <stdio.h>
#include <string.h>

#include "compiler/spirv/reader.h"

/* Reads up to the memory model, which ends what a module asks of its reader. */
static void read_requirements(Reader *r) {
  open_module(r, r->input->bytes, r->input->length);
  do require(r, next_instruction(r) && check_requirement(r), "it states no memory model");
  while (r->cursor.op != SpvOpMemoryModel);
}

/* Stops at the first function, and returns whether there is one. */
static bool read_declarations(Reader *r) {
  while (next_instruction(r)) {
    if (r->cursor.op == SpvOpFunction) return true;
    if (r->cursor.op == SpvOpVariable)
      read_module_variable(r);
    else if (!read_annotation(r) && !read_type(r) && !read_constant(r))
      refuse(r, "the instruction is not supported outside functions");
  }
  return false;
}

void spirv_read(IrModule *module, const WclInput *input, const Options *options) {
  Reader r = {.c = module->c, .module = module, .input = input};
  read_requirements(&r);
  if (read_declarations(&r)) read_functions(&r);
  define_indirect_targets(&r);
  r.cursor = (Cursor){0};
  for (uint32_t i = 0; i < r.entry_points.count; i++) add_kernel(&r, &r.entry_points.items[i], options);
}

static void check(Compilation *c, void *input) { read_requirements(&(Reader){.c = c, .input = input}); }

bool wcl_check_spirv(const void *bytes, size_t size, char *reason, size_t reason_size) {
  Compilation c = {0};
  Outcome outcome = compilation_run(&c, check, &(WclInput){.bytes = bytes, .length = size});
  const char *message = outcome == OUTCOME_ERRORS ? c.log + strlen("error: ") : "there is not enough memory";
  if (outcome != OUTCOME_OK) (void)snprintf(reason, reason_size, "%.*s", (int)strcspn(message, "\n"), message);
  compilation_destroy(&c);
  return outcome == OUTCOME_OK;
}

typedef struct Question {
  WclInput input;
  uint32_t id, size;
} Question;

static void find_constant(Compilation *c, void *data) {
  Question *question = data;
  Reader r = {.c = c, .module = ir_new_module(c, &(WclTarget){0}), .input = &question->input};
  read_requirements(&r);
  Cursor declarations = r.cursor;
  read_declarations(&r);
  for (r.cursor = declarations; next_instruction(&r) && r.cursor.op != SpvOpFunction;) {
    if (r.cursor.op < SpvOpSpecConstantTrue || r.cursor.op > SpvOpSpecConstant) continue;
    const Type *type = next_type(&r);
    if (next_entry(&r)->decorations.specialization == question->id + 1ULL) question->size = type->size;
  }
}

uint32_t wcl_spirv_constant_size(const void *bytes, size_t size, uint32_t id) {
  Compilation c = {0};
  Question question = {{.bytes = bytes, .length = size}, id, 0};
  compilation_run(&c, find_constant, &question);
  compilation_destroy(&c);
  return question.size;
}
