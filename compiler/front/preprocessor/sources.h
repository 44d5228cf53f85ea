/* What stands behind a Location.
 *
 * Each reading of a file takes a range of locations, one for each byte. Each macro expansion takes a range above
 * FIRST_MACRO_LOCATION, one for each token of the macro's body. Tokens of arguments keep the locations that they had.
 */
#ifndef WCL_FRONT_PREPROCESSOR_SOURCES_H
#define WCL_FRONT_PREPROCESSOR_SOURCES_H

#include "compiler/front/preprocessor/preprocessor.h"

#define FIRST_MACRO_LOCATION 0x80000000U

/* A file's characters, with line ends as '\n', without splices or trigraphs, and with a NUL at the end only. */
typedef struct Text {
  const char *path, *bytes;
  uint32_t length;
  /* Where each line starts, as an editor counts lines. */
  LIST(uint32_t) lines;
  /* The macro of an #ifndef around the whole file. */
  Name *guard;
} Text;

/* From line `from` on, which is counted from 0, #line has renumbered a file. */
typedef struct Renumbering {
  uint32_t from, line;
  const char *name;
} Renumbering;

typedef struct File {
  Text *text;
  Location base, included_at;
  /* The compiler's own text, which gets no warnings and no positions in the IR. */
  bool is_library;
  LIST(Renumbering) renumberings;
} File;

typedef struct Expansion {
  const Name *macro;
  const Token *body;
  Location base, used_at;
  /* The location in a file that `used_at` leads back to. */
  Location root;
} Expansion;

struct Sources {
  Compilation *c;
  IrModule *module;
  const Options *options;
  Map names;
  LIST(File *) files;
  LIST(Expansion) expansions;
  Location next_file_location, next_macro_location;
  /* The last answer of ir_add_file. */
  const char *ir_file_name;
  uint16_t ir_file;
  uint32_t warning_count;
  /* The last warning was not shown, so its notes are not either. */
  bool hides_notes;
  bool has_predefined_macros;
};

typedef struct Place {
  const File *file;
  /* As #line has them. */
  const char *name;
  uint32_t line, column;
  /* Indexes Text.lines. */
  uint32_t line_index;
} Place;

/* `used_at` is blamed when the bytes are too many, or not UTF-8. */
Text *sources_read_text(Sources *sources, const char *path, const char *bytes, size_t length, Location used_at);
File *sources_add_file(Sources *sources, Text *text, Location included_at);
/* Returns the location of the body's first token. */
Location sources_add_expansion(Sources *sources, const Name *macro, const Token *body, uint32_t count,
                               Location used_at);
/* Takes a location from FIRST_MACRO_LOCATION on. */
const Expansion *sources_expansion(const Sources *sources, Location location);
/* Takes any location but 0, and gives the place where the outermost macro was used. */
Place sources_place(const Sources *sources, Location location);

#endif
