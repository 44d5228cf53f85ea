// Counts the matches of each of a few words in each line of a text, whatever their case.
#define WORD_SIZE 16

inline char lower(char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; }

bool starts_with(global const char *text, constant char *word) {
  while (*word)
    if (lower(*text++) != *word++) return false;
  return true;
}

kernel void count_words(global const char *text, global const uint *line_starts, uint line_count, constant char *words,
                        uint word_count, global ushort *counts) {
  uint line = get_global_id(0);
  if (line >= line_count) return;
  for (uint w = 0; w < word_count; w++) {
    ushort found = 0;
    for (global const char *at = text + line_starts[line]; *at != '\n'; at++)
      if (starts_with(at, words + w * WORD_SIZE)) found++;
    counts[line * word_count + w] = found;
  }
}
