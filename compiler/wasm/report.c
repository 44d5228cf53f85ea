/* Says how a kernel runs: its width, and the source lines that cost more than they seem to. */
#include "compiler/wasm/unit.h"

#include <stdlib.h>

static const char *const SENTENCES[] = {
    [NOTE_GATHER] = "gathers: each work-item loads from its own address",
    [NOTE_SCATTER] = "scatters: each work-item stores to its own address",
    [NOTE_DIVERGES] = "diverges: work-items may take different paths, which then run one after the other",
    [NOTE_BY_LANE] = "runs one work-item at a time: wasm has no vector form of this operation",
};

static uint64_t note_key(const Note *note) {
  return (uint64_t)note->position.file << 40 | (uint64_t)note->position.line << 8 | note->kind;
}

static int compare_notes(const void *a, const void *b) {
  return (note_key(a) > note_key(b)) - (note_key(a) < note_key(b));
}

const char *write_report(Unit *unit) {
  Buffer out = {.c = unit->c};
  buffer_format(&out, "kernel %s: width %u", unit->entry->name, unit->width);
  if (unit->scalar_reason) buffer_format(&out, " (%s)", unit->scalar_reason);
  buffer_byte(&out, '\n');
  Note *notes = unit->notes.items;
  if (notes) qsort(notes, unit->notes.count, sizeof *notes, compare_notes);
  for (uint32_t i = 0; notes && i < unit->notes.count; i++) {
    if (i && !compare_notes(&notes[i - 1], &notes[i])) continue;
    buffer_format(&out, "%s:%u: %s\n", unit->module->files.items[notes[i].position.file], notes[i].position.line,
                  SENTENCES[notes[i].kind]);
  }
  return buffer_string(&out);
}
