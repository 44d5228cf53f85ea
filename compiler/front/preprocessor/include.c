/* #include: header names, the search for them, and files that are read only once. */
#include <stdlib.h>
#include <string.h>

#include "compiler/front/preprocessor/state.h"
#include "compiler/support/buffer.h"

enum { MAX_INCLUDE_DEPTH = 256, MAX_INCLUDED_MIB = 256, INCLUSION_OVERHEAD = 1024 };

typedef struct Request {
  const char *name;
  bool is_angled;
  Location location;
  /* The first include folder to try, and afterwards the one after that which held the file. */
  uint32_t folder;
} Request;

/* Without "." and "folder/..", so that the ways to one file compare equal. */
static const char *plain_path(Compilation *c, const char *path) {
  Buffer out = {.c = c};
  if (*path == '/') buffer_byte(&out, '/');
  for (size_t length, kept = out.length; *path; path += length + (path[length] == '/')) {
    length = strcspn(path, "/");
    bool goes_up = length == 2 && !strncmp(path, "..", 2);
    if (goes_up && out.length > kept) {
      for (out.length--; out.length > kept && out.bytes[out.length - 1] != '/';) out.length--;
    } else if (length > 1 || (length && *path != '.')) {
      buffer_append(&out, path, length);
      buffer_byte(&out, '/');
      if (goes_up) kept = out.length;
    }
  }
  if (out.length) out.length--;
  return buffer_string(&out);
}

static void charge_inclusion(Preprocessor *pp, uint64_t bytes, Location location) {
  pp->inclusion_cost += bytes;
  if (pp->inclusion_cost > (uint64_t)MAX_INCLUDED_MIB << 20)
    diagnose(pp->sources, SEVERITY_FATAL, location, "the included files exceed the limit of %d MiB in all",
             MAX_INCLUDED_MIB);
}

typedef struct Reading {
  Sources *sources;
  const char *path;
  char *bytes;
  size_t length;
  Location location;
  Text *text;
} Reading;

static void keep_text(Compilation *c, void *data) {
  (void)c;
  Reading *reading = data;
  reading->text =
      sources_read_text(reading->sources, reading->path, reading->bytes, reading->length, reading->location);
}

static Text *open_file(Preprocessor *pp, const char *path, Location location) {
  Text *known = map_get(&pp->texts, path, strlen(path));
  if (known || !pp->input->read_file) return known;
  Reading reading = {.sources = pp->sources, .path = path, .location = location};
  reading.bytes = pp->input->read_file(pp->input->user, path, &reading.length);
  if (!reading.bytes) return NULL;
  /* A run of its own, so that the bytes are freed however it ends. */
  Outcome outcome = compilation_run(pp->c, keep_text, &reading);
  free(reading.bytes);
  if (!reading.text) compilation_stop(pp->c, outcome);
  return *map_slot(pp->c, &pp->texts, path, strlen(path)) = reading.text;
}

static Text *open_header(Preprocessor *pp, const char *path, Location location) {
  const WclInput *input = pp->input;
  if (!input->header_count) return NULL;
  if (!pp->headers.count) {
    for (uint32_t i = input->header_count; i-- > 0;) {
      const char *name = plain_path(pp->c, input->headers[i].name);
      *map_slot(pp->c, &pp->headers, name, strlen(name)) = (void *)&input->headers[i];
    }
  }
  path = plain_path(pp->c, path);
  const WclHeader *header = map_get(&pp->headers, path, strlen(path));
  if (!header) return NULL;
  void **slot = map_slot(pp->c, &pp->texts, path, strlen(path));
  if (!*slot) *slot = sources_read_text(pp->sources, path, header->text, header->length, location);
  return *slot;
}

/* The headers given by name come first, then the including file's folder, the -I folders, and the working folder. */
static Text *search(Preprocessor *pp, Request *request) {
  const char *name = request->name, *includer = current_input(pp)->file->text->path, *slash = strrchr(includer, '/');
  charge_inclusion(pp, INCLUSION_OVERHEAD + 8 * (strlen(name) + strlen(includer)), request->location);
  if (!pp->input) return NULL;
  bool is_absolute = name[0] == '/', looks_beside = !request->is_angled && !request->folder && !is_absolute;
  const char *beside = arena_format(pp->c, "%.*s%s", slash ? (int)(slash + 1 - includer) : 0, includer, name);
  Text *text = looks_beside ? open_header(pp, beside, request->location) : NULL;
  if (!text) text = open_header(pp, name, request->location);
  if (!text && looks_beside) text = open_file(pp, beside, request->location);
  const Options *options = pp->sources->options;
  while (!text && !is_absolute && request->folder < options->include_folders.count) {
    const char *folder = options->include_folders.items[request->folder++];
    const char *separator = *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
    const char *path = arena_format(pp->c, "%s%s%s", folder, separator, name);
    text = open_header(pp, path, request->location);
    if (!text) text = open_file(pp, path, request->location);
  }
  return text ? text : open_file(pp, name, request->location);
}

/* Takes a string, or tokens between '<' and '>'. Returns how many tokens that is, or 0. */
static uint32_t read_name(Preprocessor *pp, const Token *tokens, uint32_t count, Request *request) {
  if (count && tokens->kind == TOKEN_STRING) {
    request->name = arena_string(pp->c, tokens->text + 1, tokens->length - 2);
    return 1;
  }
  if (!count || tokens->kind != '<') return 0;
  Buffer name = {.c = pp->c};
  uint32_t i = 1;
  for (; i < count && tokens[i].kind != '>'; i++) {
    if (i > 1 && tokens[i].flags & TOKEN_AFTER_SPACE) buffer_byte(&name, ' ');
    buffer_append(&name, tokens[i].text, tokens[i].length);
  }
  request->name = buffer_string(&name);
  request->is_angled = true;
  return i < count ? i + 1 : 0;
}

static void read_request(Preprocessor *pp, const Token *tokens, uint32_t count, Request *request) {
  uint32_t used = read_name(pp, tokens, count, request);
  if (!used) {
    TokenList *expanded = expand_alone(pp, tokens, count);
    count = expanded->count;
    used = read_name(pp, expanded->items, count, request);
    if (!used && count && expanded->items->kind == TOKEN_STRAY) lexer_report_stray(pp->sources, expanded->items);
    release_list(pp, expanded);
  }
  if (!used || !*request->name)
    diagnose(pp->sources, SEVERITY_FATAL, request->location, "expected \"FILENAME\" or <FILENAME>");
  if (used < count) diagnose(pp->sources, SEVERITY_WARNING, request->location, "extra tokens after the file name");
  /* Sources from Windows part folders with backslashes. */
  for (char *p = strchr(request->name, '\\'); p; p = strchr(p, '\\')) *p = '/';
}

bool has_include(Preprocessor *pp, const Token *tokens, uint32_t count, Location location) {
  Request request = {.location = location};
  read_request(pp, tokens, count, &request);
  return search(pp, &request) != NULL;
}

void include_only_once(Preprocessor *pp) {
  const char *path = plain_path(pp->c, current_input(pp)->file->text->path);
  *map_slot(pp->c, &pp->once_only, path, strlen(path)) = pp;
}

void run_include(Preprocessor *pp, const Token *directive) {
  TokenList *line = read_line(pp);
  Request request = {.location = line->items->location};
  if (token_is(directive, "include_next")) request.folder = current_input(pp)->next_folder;
  read_request(pp, line->items, line->count, &request);
  release_list(pp, line);
  Text *text = search(pp, &request);
  if (!text) {
    diagnose(pp->sources, SEVERITY_FATAL, request.location, "'%s' file not found", request.name);
    return;
  }
  const char *path = plain_path(pp->c, text->path);
  if (map_get(&pp->once_only, path, strlen(path)) || (text->guard && find_macro(pp, text->guard))) return;
  if (pp->inputs.count > MAX_INCLUDE_DEPTH)
    diagnose(pp->sources, SEVERITY_FATAL, request.location, "#include is nested more than %d deep", MAX_INCLUDE_DEPTH);
  charge_inclusion(pp, text->length, request.location);
  push_input(pp, sources_add_file(pp->sources, text, request.location));
  current_input(pp)->next_folder = request.folder;
}
