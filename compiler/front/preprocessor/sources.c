#include "compiler/front/preprocessor/sources.h"

#include <string.h>

enum { MAX_FILE_MIB = 64 };

Sources *sources_new(IrModule *module, const Options *options) {
  Sources *sources = NEW(module->c, Sources);
  *sources = (Sources){.c = module->c,
                       .module = module,
                       .options = options,
                       .next_file_location = 1,
                       .next_macro_location = FIRST_MACRO_LOCATION};
  return sources;
}

Name *sources_name(Sources *sources, const char *text, size_t length) {
  Name *name = map_get(&sources->names, text, length);
  if (name) return name;
  name = NEW(sources->c, Name);
  name->text = arena_string(sources->c, text, length);
  name->length = (uint32_t)length;
  *map_slot(sources->c, &sources->names, text, length) = name;
  return name;
}

/* C99 5.2.1.1. Returns 0 when no trigraph starts at `p`. */
static char trigraph_at(const char *p, const char *end) {
  static const char marks[] = "=(/)'<!>-", meanings[] = "#[\\]^{|}~";
  if (end - p < 3 || p[1] != '?' || !p[2]) return 0;
  const char *mark = strchr(marks, p[2]);
  return mark ? meanings[mark - marks] : '\0';
}

/* What follows the line end at `p`, or NULL when there is none. */
static const char *after_line_end(const char *p, const char *end) {
  if (p == end || (*p != '\n' && *p != '\r')) return NULL;
  return *p == '\r' && p + 1 < end && p[1] == '\n' ? p + 2 : p + 1;
}

/* Blanks between a backslash and the line end are invisible in an editor, so they do not prevent a splice. */
static const char *after_splice(const char *p, const char *end) {
  while (p < end && (*p == ' ' || *p == '\t')) p++;
  return after_line_end(p, end);
}

/* Translation phases 1 and 2. */
static void clean(Compilation *c, Text *text, const char *p, const char *end) {
  char *start = NEW_ARRAY(c, char, (size_t)(end - p) + 1), *out = start;
  LIST_PUSH(c, text->lines, 0);
  while (p < end) {
    char character = *p;
    if (character >= ' ' && character != '?' && character != '\\') {
      *out++ = *p++;
      continue;
    }
    const char *next_line = after_line_end(p, end);
    if (character == '?' && trigraph_at(p, end)) {
      character = trigraph_at(p, end);
      p += 2;
    }
    p++;
    if (next_line) *out++ = '\n';
    if (character == '\\') next_line = after_splice(p, end);
    if (next_line) {
      p = next_line;
      LIST_PUSH(c, text->lines, (uint32_t)(out - start));
    } else {
      *out++ = character ? character : ' ';
    }
  }
  text->bytes = start;
  text->length = (uint32_t)(out - start);
}

Text *sources_read_text(Sources *sources, const char *path, const char *bytes, size_t length, Location used_at) {
  if (!length) bytes = "";
  if (length > (size_t)MAX_FILE_MIB << 20)
    diagnose(sources, SEVERITY_FATAL, used_at, "'%s' is larger than the limit of %d MiB", path, MAX_FILE_MIB);
  if (length >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || !memcmp(bytes, "\xfe\xff", 2)))
    diagnose(sources, SEVERITY_FATAL, used_at, "'%s' is encoded as UTF-16; save it as UTF-8", path);
  const char *end = bytes + length;
  if (length >= 3 && !memcmp(bytes, "\xef\xbb\xbf", 3)) bytes += 3;
  /* A C string's terminator, or the end-of-file mark of old DOS editors. */
  while (end > bytes && (end[-1] == '\0' || end[-1] == '\x1a')) end--;
  Text *text = NEW(sources->c, Text);
  text->path = path;
  clean(sources->c, text, bytes, end);
  return text;
}

File *sources_add_file(Sources *sources, Text *text, Location included_at) {
  File *file = NEW(sources->c, File);
  *file = (File){.text = text, .base = sources->next_file_location, .included_at = included_at};
  sources->next_file_location += text->length + 1;
  LIST_PUSH(sources->c, sources->files, file);
  return file;
}

/* The last index below `count` whose key is at most `wanted`, in a sorted sequence whose first key is. */
#define FIND_LAST(result, count, key_at_middle, wanted)           \
  for (uint32_t above = (count); above - (result) > 1;) {         \
    uint32_t middle = (result) + (above - (result)) / 2;          \
    *((key_at_middle) <= (wanted) ? &(result) : &above) = middle; \
  }

const Expansion *sources_expansion(const Sources *sources, Location location) {
  uint32_t index = 0;
  FIND_LAST(index, sources->expansions.count, sources->expansions.items[middle].base, location)
  return &sources->expansions.items[index];
}

static Location root_of(const Sources *sources, Location location) {
  return location < FIRST_MACRO_LOCATION ? location : sources_expansion(sources, location)->root;
}

Location sources_add_expansion(Sources *sources, const Name *macro, const Token *body, uint32_t count,
                               Location used_at) {
  Expansion expansion = {macro, body, sources->next_macro_location, used_at, root_of(sources, used_at)};
  if (count) LIST_PUSH(sources->c, sources->expansions, expansion);
  sources->next_macro_location += count;
  return expansion.base;
}

Place sources_place(const Sources *sources, Location location) {
  location = root_of(sources, location);
  uint32_t file_index = 0, line = 0, mark = 0;
  FIND_LAST(file_index, sources->files.count, sources->files.items[middle]->base, location)
  const File *file = sources->files.items[file_index];
  const Text *text = file->text;
  uint32_t offset = location - file->base;
  FIND_LAST(line, text->lines.count, text->lines.items[middle], offset)
  Place place = {file, text->path, line + 1, offset - text->lines.items[line] + 1, line};
  if (!file->renumberings.count || file->renumberings.items[0].from > line) return place;
  FIND_LAST(mark, file->renumberings.count, file->renumberings.items[middle].from, line)
  const Renumbering *renumbering = &file->renumberings.items[mark];
  place.name = renumbering->name;
  place.line = renumbering->line + (line - renumbering->from);
  return place;
}

IrPosition sources_position(Sources *sources, Location location) {
  if (!location) return (IrPosition){0};
  Place place = sources_place(sources, location);
  if (place.file->is_library) return (IrPosition){0};
  if (place.name != sources->ir_file_name) {
    sources->ir_file = ir_add_file(sources->module, place.name);
    sources->ir_file_name = place.name;
  }
  return (IrPosition){place.line, (uint16_t)(place.column > UINT16_MAX ? UINT16_MAX : place.column), sources->ir_file};
}

Location sources_after(Sources *sources, const Token *token) {
  if (!token->location || token->location >= FIRST_MACRO_LOCATION) return token->location;
  /* A token that was pasted or computed is not spelled at its location. */
  const File *file = sources_place(sources, token->location).file;
  return token->location + (token->text == file->text->bytes + (token->location - file->base) ? token->length : 0);
}
