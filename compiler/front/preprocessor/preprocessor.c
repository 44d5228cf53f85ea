/* Starts preprocessors, and reads through their files. */
#include <string.h>

#include "compiler/front/preprocessor/state.h"
#include "compiler/support/buffer.h"

void push_input(Preprocessor *pp, File *file) {
  Input input = {.lexer = lexer_for_file(pp->sources, file),
                 .file = file,
                 .outer_conditionals = pp->conditionals.count,
                 .is_untouched = true};
  LIST_PUSH(pp->c, pp->inputs, input);
}

static void end_input(Preprocessor *pp, Input *input) {
  for (; pp->conditionals.count > input->outer_conditionals; pp->conditionals.count--)
    diagnose(pp->sources, SEVERITY_ERROR, pp->conditionals.items[pp->conditionals.count - 1].location,
             "unterminated conditional directive");
  if (input->guard) input->file->text->guard = input->guard;
}

Token next_from_input(Preprocessor *pp) {
  for (;;) {
    Input *input = current_input(pp);
    Token token = lexer_next(&input->lexer);
    pp->cost_at_last_token = pp->expansion_cost;
    if (token.kind == TOKEN_END) {
      end_input(pp, input);
      if (pp->inputs.count == 1) return token;
      pp->inputs.count--;
      continue;
    }
    if (pp->conditionals.count == input->outer_conditionals) input->guard = NULL;
    if (token.kind != '#' || !(token.flags & TOKEN_STARTS_LINE)) {
      input->is_untouched = false;
      pp->last_location = token.location;
      return token;
    }
    run_directive(pp);
    /* A pragma has left its tokens there. */
    if (pp->contexts.count) return next_unexpanded(pp);
  }
}

Token preprocessor_next(Preprocessor *preprocessor) {
  for (;;) {
    Token token = next_expanded(preprocessor);
    if (token.kind == TOKEN_END) forget_own_macros(preprocessor);
    if (token.kind != TOKEN_STRAY) return token;
    lexer_report_stray(preprocessor->sources, &token);
  }
}

static Preprocessor *start(Sources *sources, Audience audience, const char *path, const char *text, size_t length) {
  Preprocessor *pp = NEW(sources->c, Preprocessor);
  *pp = (Preprocessor){.c = sources->c, .sources = sources, .audience = audience};
  File *file = sources_add_file(sources, sources_read_text(sources, path ? path : "<built-in>", text, length, 0), 0);
  file->is_library = !path;
  pp->last_location = file->base;
  push_input(pp, file);
  return pp;
}

static Preprocessor *run_definitions(Sources *sources, Audience audience, const char *path, const char *text) {
  Preprocessor *pp = start(sources, audience, path, text, strlen(text));
  while (preprocessor_next(pp).kind != TOKEN_END) continue;
  return pp;
}

/* A program uses few of these hundreds, so those without parameters are only named here. */
static Preprocessor *predefine(Sources *sources, Audience audience) {
  const char *text = predefined_macros(sources, audience);
  Preprocessor *pp = start(sources, audience, NULL, text, strlen(text));
  const Lexer *lexer = &current_input(pp)->lexer;
  Buffer rest = {.c = sources->c};
  for (const char *line = lexer->start, *end; (end = strchr(line, '\n')); line = end + 1) {
    const char *name = line + strlen("#define "), *after = name;
    while (*after != ' ' && *after != '(') after++;
    if (*after == '(') {
      buffer_append(&rest, line, (size_t)(end + 1 - line));
      continue;
    }
    Macro *macro = NEW(sources->c, Macro);
    macro->name = sources_name(sources, name, (size_t)(after - name));
    macro->location = lexer->base + (Location)(name - lexer->start);
    macro->unread = after;
    set_macro(pp, macro->name, macro);
  }
  return run_definitions(sources, audience, NULL, buffer_string(&rest));
}

void predefine_half_macros(Sources *sources) {
  run_definitions(sources, FOR_USER, NULL, predefined_half_macros(sources->c));
}

static void predefine_shared(Sources *sources) {
  if (sources->has_predefined_macros) return;
  sources->has_predefined_macros = true;
  define_computed_macros(predefine(sources, FOR_USER | FOR_LIBRARY));
  predefine(sources, FOR_LIBRARY);
}

/* Each is a file of its own, so that a backslash or an open comment at its end cannot reach into the next. */
static void run_macro_option(Sources *sources, const char *option) {
  int length = (int)strcspn(option, "\r\n"), name_length = (int)strcspn(option, "=\r\n");
  const char *line = NULL;
  if (option[0] == '-')
    line = arena_format(sources->c, "#undef %.*s", length - 1, option + 1);
  else if (name_length == length)
    line = arena_format(sources->c, "#define %.*s 1", length, option);
  else
    line = arena_format(sources->c, "#define %.*s %.*s", name_length, option, length - name_length - 1,
                        option + name_length + 1);
  run_definitions(sources, FOR_USER, "<command line>", line);
}

Preprocessor *preprocessor_new(Sources *sources, const WclInput *input) {
  predefine_shared(sources);
  predefine(sources, FOR_USER);
  for (uint32_t i = 0; i < sources->options->macros.count; i++)
    run_macro_option(sources, sources->options->macros.items[i]);
  Preprocessor *pp = start(sources, FOR_USER, input->name ? input->name : "<source>", input->bytes, input->length);
  pp->input = input;
  return pp;
}

Preprocessor *preprocessor_new_library(Sources *sources, const char *text, size_t length) {
  predefine_shared(sources);
  return start(sources, FOR_ONE_PIECE, NULL, text, length);
}
