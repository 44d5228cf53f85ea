/* The portable form of one input: its text or SPIR-V, its options, and every file that it included. */
#include <stdlib.h>
#include <string.h>

#include "compiler/driver/driver.h"
#include "compiler/front/options.h"

typedef struct RecordedFile {
  struct RecordedFile *older;
  size_t length;
  /* The contents, then the path. */
  char bytes[];
} RecordedFile;

typedef struct Files {
  WclHeader *items;
  uint32_t count;
} Files;

static const char *path_of(const RecordedFile *file) { return file->bytes + file->length; }

static char *record_file(void *user, const char *path, size_t *length) {
  Recording *recording = user;
  char *bytes = recording->original->read_file(recording->original->user, path, length);
  if (!bytes) return NULL;
  for (const RecordedFile *file = recording->files; file; file = file->older)
    if (!strcmp(path_of(file), path)) return bytes;
  RecordedFile *file = malloc(sizeof *file + *length + strlen(path) + 1);
  if (!file) {
    recording->is_out_of_memory = true;
    return bytes;
  }
  file->older = recording->files;
  file->length = *length;
  memcpy(file->bytes, bytes, *length);
  memcpy(file->bytes + *length, path, strlen(path) + 1);
  recording->files = file;
  return bytes;
}

void recording_start(Recording *recording, const WclInput *original) {
  *recording = (Recording){.input = *original, .original = original};
  recording->input.read_file = original->read_file ? record_file : NULL;
  recording->input.user = recording;
}

void recording_end(Recording *recording) {
  while (recording->files) {
    RecordedFile *file = recording->files;
    recording->files = file->older;
    free(file);
  }
}

static const void *code_contents(Codec *codec, const void *start, size_t *length) {
  Bytes bytes = codec_bytes(codec, (Bytes){start ? start : (const void *)"", *length});
  codec_require(codec, bytes.start);
  *length = bytes.size;
  return bytes.start;
}

static WclHeader *code_files(Codec *codec, const WclHeader *given, uint32_t *count) {
  WclHeader *files = codec_array(codec, given, count, sizeof *files);
  for (uint32_t i = 0; i < *count; i++) {
    files[i].name = codec_text(codec, files[i].name);
    codec_require(codec, files[i].name);
    files[i].text = code_contents(codec, files[i].text, &files[i].length);
  }
  return files;
}

static void code_unit(Codec *codec, WclInput *input, Files *files) {
  input->is_spirv = codec_at_most(codec, input->is_spirv, 1);
  input->name = codec_text(codec, input->name);
  input->options = codec_text(codec, input->options);
  input->bytes = code_contents(codec, input->bytes, &input->length);
  input->headers = code_files(codec, input->headers, &input->header_count);
  files->items = code_files(codec, files->items, &files->count);
  WclSpecializationConstant *constants =
      codec_array(codec, input->constants, &input->constant_count, sizeof *constants);
  for (WclSpecializationConstant *constant = constants; constant < constants + input->constant_count; constant++) {
    constant->id = codec_word(codec, constant->id);
    constant->size = codec_at_most(codec, constant->size, 8);
    uint32_t low = codec_word(codec, (uint32_t)constant->bits);
    constant->bits = (uint64_t)codec_word(codec, (uint32_t)(constant->bits >> 32)) << 32 | low;
  }
  input->constants = constants;
}

void write_unit(Buffer *out, const Recording *recording) {
  Compilation *c = out->c;
  if (recording->is_out_of_memory) compilation_stop(c, OUTCOME_OUT_OF_MEMORY);
  LIST(WclHeader) list = {0};
  for (const RecordedFile *file = recording->files; file; file = file->older)
    LIST_PUSH(c, list, (WclHeader){path_of(file), file->bytes, file->length});
  Buffer contents = {.c = c};
  Codec codec = codec_writer(&contents);
  WclInput input = *recording->original;
  input.options = options_without_quotes(c, input.options, false);
  code_unit(&codec, &input, &(Files){list.items, list.count});
  write_section(out, "UNIT", buffer_bytes(&contents));
}

typedef struct Replay {
  Compilation *c;
  Map files;
} Replay;

static char *replay_file(void *user, const char *path, size_t *length) {
  const Replay *replay = user;
  const WclHeader *file = map_get(&replay->files, path, strlen(path));
  if (!file) return NULL;
  char *bytes = malloc(file->length + 1);
  if (!bytes) compilation_stop(replay->c, OUTCOME_OUT_OF_MEMORY);
  *length = file->length;
  return memcpy(bytes, file->text, file->length);
}

WclInput *read_units(Compilation *c, Bytes units, uint32_t *count) {
  LIST(WclInput) inputs = {0};
  Codec sections = codec_reader(c, units), contents;
  while (next_section(&sections, "UNIT", &contents)) {
    Replay *replay = NEW(c, Replay);
    replay->c = c;
    WclInput input = {.read_file = replay_file, .user = replay};
    Files files = {0};
    code_unit(&contents, &input, &files);
    input.options = options_without_quotes(c, input.options, true);
    /* Under -Werror, a warning that is new since the binary was made would keep it from opening. */
    if (input.options && strstr(input.options, "-Werror")) input.options = arena_format(c, "-w %s", input.options);
    for (WclHeader *file = files.items; file < files.items + files.count; file++)
      *map_slot(c, &replay->files, file->name, strlen(file->name)) = file;
    LIST_PUSH(c, inputs, input);
  }
  codec_require(&sections, inputs.count);
  *count = inputs.count;
  return inputs.items;
}
