/* The state of one run of the compiler: its memory, its log, and the way out when it cannot go on. */
#ifndef WCL_SUPPORT_COMPILATION_H
#define WCL_SUPPORT_COMPILATION_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct ArenaChunk ArenaChunk;

/* Memory that is freed all at once. Starts zeroed. */
typedef struct Arena {
  ArenaChunk *chunks;
  char *next, *end;
  size_t total;
} Arena;

typedef enum Outcome { OUTCOME_OK, OUTCOME_ERRORS, OUTCOME_OUT_OF_MEMORY } Outcome;

typedef struct Compilation {
  Arena arena;
  /* Holds what a pass needs only while it runs: see scratch_begin. */
  Arena scratch;
  /* NUL-terminated, from malloc; NULL while empty. */
  char *log;
  size_t log_length, log_capacity;
  uint32_t error_count;
  /* Validates the IR after every pass. */
  bool validate;
  /* Another thread may set it, to end the run with an error. May be NULL. */
  const _Atomic uint32_t *cancelled;
  void *escape;
  Outcome outcome;
} Compilation;

/* escape.c is linked on its own, so host programs see the names that it defines and uses. */
#define compilation_run wcl_compilation_run
#define compilation_stop wcl_compilation_stop
#define compilation_fail wcl_compilation_fail

/* Runs `work`, which may end early through compilation_stop, compilation_fail, a failed allocation or the end of the
 * engine's stack. So `work` holds no resource outside the arenas. */
Outcome compilation_run(Compilation *c, void (*work)(Compilation *, void *), void *data);
/* Frees both arenas and the log. */
void compilation_destroy(Compilation *c);

/* Comes before malloc and free, so that an engine's stack overflows here and not while the heap is locked. */
void compilation_probe_stack(void);

_Noreturn void compilation_stop(Compilation *c, Outcome outcome);
/* Logs "error: MESSAGE" and stops. For limits that have no source position, and for the compiler's own faults. */
_Noreturn void compilation_fail(Compilation *c, const char *format, ...) PRINTF_LIKE(2);
void compilation_log(Compilation *c, const char *format, ...) PRINTF_LIKE(2);
void compilation_vlog(Compilation *c, const char *format, va_list arguments);

/* Zeroed and 8-byte aligned. Never NULL: a failure stops the compilation. */
void *arena_allocate(Compilation *c, Arena *arena, size_t count, size_t size);
void arena_free(Arena *arena);
char *arena_string(Compilation *c, const char *text, size_t length);
char *arena_format(Compilation *c, const char *format, ...) PRINTF_LIKE(2);
void *arena_copy(Compilation *c, const void *bytes, size_t size);

#define NEW(c, Type) ((Type *)arena_allocate((c), &(c)->arena, 1, sizeof(Type)))
#define NEW_ARRAY(c, Type, count) ((Type *)arena_allocate((c), &(c)->arena, (count), sizeof(Type)))
#define SCRATCH_ARRAY(c, Type, count) ((Type *)arena_allocate((c), &(c)->scratch, (count), sizeof(Type)))

/* scratch_end frees what was taken from the scratch arena since the matching scratch_begin. */
static inline Arena scratch_begin(const Compilation *c) { return c->scratch; }
void scratch_end(Compilation *c, Arena mark);

/* A growable array in the arena; starts zeroed. A push may move the items. */
#define LIST(Type)            \
  struct {                    \
    Type *items;              \
    uint32_t count, capacity; \
  }
#define LIST_PUSH_IN(c, arena, list, ...)                                                                         \
  ((list).items = list_reserve((c), (arena), (list).items, (list).count, &(list).capacity, sizeof *(list).items), \
   (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)
#define LIST_PUSH(c, list, ...) LIST_PUSH_IN(c, &(c)->arena, list, __VA_ARGS__)
#define SCRATCH_PUSH(c, list, ...) LIST_PUSH_IN(c, &(c)->scratch, list, __VA_ARGS__)
void *list_reserve(Compilation *c, Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size);

static inline uint32_t align_up(uint32_t value, uint32_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

#endif
