#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compiler/support/compilation.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ASAN
#endif
#endif

/* Under ASan only what was asked for may be touched, and a gap follows it. */
#if defined(HAS_ASAN) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
enum { GAP = 0 };
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { SMALL_SIZE = 256, SMALLEST_CHUNK = 16 << 10, LARGEST_CHUNK = 1 << 20, ARENA_LIMIT = 1 << 30 };

struct ArenaChunk {
  ArenaChunk *older;
  _Alignas(8) char bytes[];
};

static char *add_chunk(Compilation *c, Arena *arena, size_t size) {
  if (arena->total + size > ARENA_LIMIT) compilation_fail(c, "the program needs more than 1 GiB to compile");
  compilation_probe_stack();
  ArenaChunk *chunk = malloc(sizeof *chunk + size);
  if (!chunk) compilation_stop(c, OUTCOME_OUT_OF_MEMORY);
  chunk->older = arena->chunks;
  arena->chunks = chunk;
  arena->total += size;
  ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
  return chunk->bytes;
}

static void *hand_out(char *memory, size_t size) {
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  if (GAP > 0 || size > SMALL_SIZE) return memset(memory, 0, size);
  /* Engines leave wasm to run a memset, and the compiler would make one of a plain loop. */
  for (size_t i = 0; i < size; i += sizeof(uint64_t)) *(volatile uint64_t *)(memory + i) = 0;
  return memory;
}

void *arena_allocate(Compilation *c, Arena *arena, size_t count, size_t size) {
  if (c->cancelled && *c->cancelled) compilation_fail(c, "the compilation was cancelled");
  uint64_t wanted = count > ARENA_LIMIT ? ARENA_LIMIT + 1ULL : (uint64_t)count * size;
  size_t bytes = wanted > ARENA_LIMIT ? (size_t)ARENA_LIMIT + 8 : ((size_t)wanted + GAP + 7) & ~(size_t)7;
  if (!arena->next || bytes > (size_t)(arena->end - arena->next)) {
    size_t chunk_size = arena->total < SMALLEST_CHUNK ? SMALLEST_CHUNK : arena->total;
    if (chunk_size > LARGEST_CHUNK) chunk_size = LARGEST_CHUNK;
    /* A large request gets a chunk of its own, so that the rest of the current one stays in use. */
    if (bytes > chunk_size / 4) return hand_out(add_chunk(c, arena, bytes), (size_t)wanted);
    arena->next = add_chunk(c, arena, chunk_size);
    arena->end = arena->next + chunk_size;
  }
  char *memory = arena->next;
  arena->next += bytes;
  return hand_out(memory, (size_t)wanted);
}

static void rewind_to(Arena *arena, Arena mark) {
  while (arena->chunks != mark.chunks) {
    ArenaChunk *older = arena->chunks->older;
    compilation_probe_stack();
    free(arena->chunks);
    arena->chunks = older;
  }
  ASAN_POISON_MEMORY_REGION(mark.next, (size_t)(mark.end - mark.next));
  *arena = mark;
}

void arena_free(Arena *arena) { rewind_to(arena, (Arena){0}); }

void scratch_end(Compilation *c, Arena mark) { rewind_to(&c->scratch, mark); }

void *arena_copy(Compilation *c, const void *bytes, size_t size) {
  void *copy = arena_allocate(c, &c->arena, size, 1);
  return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(Compilation *c, const char *text, size_t length) {
  char *copy = NEW_ARRAY(c, char, length + 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *arena_format(Compilation *c, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  size_t size = length < 0 ? 1 : (size_t)length + 1;
  char *text = NEW_ARRAY(c, char, size);
  va_start(arguments, format);
  (void)vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

void *list_reserve(Compilation *c, Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
  if (count < *capacity) return items;
  *capacity = count < 4 ? 4 : count * 2;
  void *grown = arena_allocate(c, arena, *capacity, item_size);
  return count ? memcpy(grown, items, count * item_size) : grown;
}
