/* The pragmas that change the parser's state: OPENCL, STDC and pack. */
#include <string.h>

#include "compiler/front/parser/parser.h"

enum { LONGEST_PRAGMA = 8 };

static bool is_word(const Token *token, const char *word) {
  return token->kind == TOKEN_NAME && !strcmp(token->name->text, word);
}

static bool is_listed(const char *const *list, const char *name) {
  while (*list && strcmp(*list, name) != 0) list++;
  return *list != NULL;
}

/* What the device has is always enabled. Of cl_khr_subgroups it has all the functions, and lacks only a promise. */
static bool read_extension(Front *f, const Token *words) {
  if (words[0].kind != TOKEN_NAME || words[1].kind != ':' || words[2].kind != TOKEN_NAME) return false;
  const char *name = words[0].name->text;
  bool is_present = is_listed(wcl_extensions(&f->module->target), name) || !strcmp(name, "cl_khr_subgroups");
  if (is_word(&words[2], "enable") && !is_present)
    front_warning(f, words[0].location, "unsupported OpenCL extension '%s' - ignoring", name);
  return true;
}

static bool read_contraction(Front *f, const Token *word) {
  if (!is_word(word, "ON") && !is_word(word, "OFF") && !is_word(word, "DEFAULT")) return false;
  f->contracts = !is_word(word, "OFF");
  f->module->forbids_contraction |= !f->contracts;
  return true;
}

/* pack(), pack(N), pack(push), pack(push, N), pack(pop) */
static bool read_pack(Front *f, const Token *words) {
  if (words++->kind != '(') return false;
  bool pushes = is_word(words, "push");
  bool pops = is_word(words, "pop");
  if (pushes || pops) words += words[1].kind == ',' ? 2 : 1;
  bool has_number = words->kind == TOKEN_NUMBER;
  uint64_t pack = has_number ? literal_number(f->sources, words++).value : 0;
  if (words->kind != ')' || pack > 16 || (pack & (pack - 1))) return false;
  if (pushes) LIST_PUSH(f->c, f->saved_packs, f->pack);
  if (pops && f->saved_packs.count) f->pack = f->saved_packs.items[--f->saved_packs.count];
  if (has_number || !(pushes || pops)) f->pack = (uint32_t)pack;
  return true;
}

void pragma_obey(Front *f, Token name) {
  Token words[LONGEST_PRAGMA] = {0};
  uint32_t count = 0;
  for (Token token = name; token.kind != TOKEN_PRAGMA_END && token.kind != TOKEN_END;) {
    token = preprocessor_next(f->stream.preprocessor);
    if (count < LONGEST_PRAGMA) words[count++] = token;
  }
  bool is_understood = true;
  if (is_word(&name, "pack"))
    is_understood = read_pack(f, words);
  else if (is_word(&words[0], "FP_CONTRACT"))
    is_understood = read_contraction(f, &words[1]);
  else if (is_word(&words[0], "EXTENSION"))
    is_understood = read_extension(f, &words[1]);
  if (!is_understood) front_warning(f, name.location, "malformed '#pragma %s' - ignoring", name.name->text);
}
