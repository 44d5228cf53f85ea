/* Random command graphs against a sequential model. Each host thread owns some sub-buffers of a parent that all
 * share, and orders its commands only where they conflict; the queues are shared too. GRAPH_SEEDS sets how many. */
#include "check.h"

#include <pthread.h>

enum { THREADS = 3, QUEUES = 4, CELLS = 4, CELL_WORDS = 32, CELL_BYTES = 4 * CELL_WORDS, STEPS = 60, MAX_GATES = 4 };
enum { WORDS = CELLS * CELL_WORDS, BYTES = 4 * WORDS };

typedef enum Operation { MIX, COPY, FILL, WRITE, READ, MAP, MIGRATE, MARK, OPERATION_COUNT } Operation;

/* Whole cells, which is what a sub-buffer covers and what conflicts are judged by. */
typedef struct View {
  cl_mem buffer;
  size_t first, count;
} View;

typedef struct Record {
  cl_event event;
  /* Bit sets of cells. */
  unsigned reads, writes;
  /* What a read brings and should bring, or what a write sends. */
  uint8_t data[BYTES], expected[BYTES];
  size_t checked_size;
} Record;

typedef struct Player {
  uint32_t seed;
  cl_kernel kernel;
  View views[CELLS * (CELLS + 1) / 2];
  cl_uint model[WORDS];
  Record records[STEPS];
  cl_event gates[MAX_GATES], waits[STEPS + 1];
  cl_uint step, gate_count, wait_count;
} Player;

static const char source[] = "kernel void k(global uint *to, global const uint *from, uint from_count, uint salt) {"
                             "  size_t i = get_global_id(0);"
                             "  to[i] = to[i] * 31 + from[(i + salt) % from_count] + salt;"
                             "}";
static cl_command_queue queues[QUEUES];

static size_t below(Player *player, size_t limit) { return next_random(&player->seed) / 7 % limit; }

static unsigned cells_of(const View *view) { return ((1U << view->count) - 1) << view->first; }

static void open_gates(Player *player) {
  while (player->gate_count) {
    cl_event gate = player->gates[--player->gate_count];
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clReleaseEvent(gate));
  }
}

/* Makes the next command wait for all that it conflicts with, and sometimes for a new user event. */
static void plan(Player *player, unsigned reads, unsigned writes, bool may_hold) {
  Record *record = &player->records[player->step];
  record->reads = reads;
  record->writes = writes;
  record->checked_size = player->wait_count = 0;
  for (const Record *earlier = player->records; earlier < record; earlier++)
    if (earlier->writes & (reads | writes) || earlier->reads & writes)
      player->waits[player->wait_count++] = earlier->event;
  if (may_hold && player->gate_count < MAX_GATES && !below(player, 6))
    player->waits[player->wait_count++] = player->gates[player->gate_count++] = clCreateUserEvent(context, NULL);
}

#define WAITS(player) (player)->wait_count, (player)->wait_count ? (player)->waits : NULL
#define EVENTS(player) WAITS(player), &(player)->records[(player)->step].event

static void mix(Player *player, cl_command_queue on, const View *to, const View *from) {
  cl_uint salt = below(player, 1000), from_count = from->count * CELL_WORDS;
  size_t count = 1 + below(player, to->count * CELL_WORDS);
  SET_ARG(player->kernel, 0, cl_mem, to->buffer);
  SET_ARG(player->kernel, 1, cl_mem, from->buffer);
  SET_ARG(player->kernel, 2, cl_uint, from_count);
  SET_ARG(player->kernel, 3, cl_uint, salt);
  OK(clEnqueueNDRangeKernel(on, player->kernel, 1, NULL, &count, NULL, EVENTS(player)));
  cl_uint *target = player->model + to->first * CELL_WORDS, *origin = player->model + from->first * CELL_WORDS;
  for (size_t i = 0; i < count; i++) target[i] = target[i] * 31 + origin[(i + salt) % from_count] + salt;
}

static void map_and_flip(Player *player, cl_command_queue on, const View *view, size_t offset, size_t size) {
  uint8_t *model = (uint8_t *)player->model + view->first * CELL_BYTES + offset;
  uint8_t *mapped = clEnqueueMapBuffer(on, view->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset, size,
                                       WAITS(player), NULL, &error);
  OK(error);
  SAME_BYTES(mapped, model, size);
  for (size_t i = 0; i < size; i++) mapped[i] = model[i] = ~model[i];
  OK(clEnqueueUnmapMemObject(on, view->buffer, mapped, EVENTS(player)));
}

static void take_step(Player *player) {
  cl_command_queue on = queues[below(player, QUEUES)];
  const View *view = &player->views[below(player, COUNT_OF(player->views))];
  const View *other = &player->views[below(player, COUNT_OF(player->views))];
  Operation operation = below(player, OPERATION_COUNT + 3) % OPERATION_COUNT;
  bool has_source = operation == MIX || operation == COPY;
  if (has_source && cells_of(view) & cells_of(other)) {
    operation = FILL;
    has_source = false;
  }
  /* A thread that blocks must hold no gate, or two of them could wait for each other. */
  if (operation == MAP || !below(player, 8)) open_gates(player);
  bool only_reads = operation == READ || operation == MIGRATE || operation == MARK;
  plan(player, cells_of(has_source ? other : view), only_reads ? 0 : cells_of(view), operation != MAP);

  Record *record = &player->records[player->step];
  size_t size = 1 + below(player, CELL_BYTES), offset = below(player, view->count * CELL_BYTES - size + 1);
  uint8_t *model = (uint8_t *)player->model + view->first * CELL_BYTES + offset;
  fill_random(record->data, size, player->seed);
  switch (operation) {
  case MIX: mix(player, on, view, other); break;
  case COPY:
    OK(clEnqueueCopyBuffer(on, other->buffer, view->buffer, CELL_BYTES - size, offset, size, EVENTS(player)));
    memcpy(model, (uint8_t *)player->model + (other->first + 1) * CELL_BYTES - size, size);
    break;
  case FILL:
    OK(clEnqueueFillBuffer(on, view->buffer, record->data, 1, offset, size, EVENTS(player)));
    memset(model, record->data[0], size);
    break;
  case WRITE:
    OK(clEnqueueWriteBuffer(on, view->buffer, CL_FALSE, offset, size, record->data, EVENTS(player)));
    memcpy(model, record->data, size);
    break;
  case READ:
    OK(clEnqueueReadBuffer(on, view->buffer, CL_FALSE, offset, size, record->data, EVENTS(player)));
    memcpy(record->expected, model, record->checked_size = size);
    break;
  case MAP: map_and_flip(player, on, view, offset, size); break;
  case MIGRATE:
    OK(clEnqueueMigrateMemObjects(on, 1, &view->buffer, size % 2 * CL_MIGRATE_MEM_OBJECT_HOST, EVENTS(player)));
    break;
  default: OK((size % 2 ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(on, EVENTS(player)));
  }
}

static void *play(void *argument) {
  Player *player = argument;
  for (player->step = 0; player->step < STEPS; player->step++) take_step(player);
  open_gates(player);
  for (Record *record = player->records; record < player->records + STEPS; record++) {
    OK(clWaitForEvents(1, &record->event));
    OK(clReleaseEvent(record->event));
    SAME_BYTES(record->data, record->expected, record->checked_size);
  }
  return NULL;
}

static void play_round(Player *players, cl_mem parent, uint32_t seed) {
  pthread_t threads[THREADS];
  for (uint32_t i = 0; i < THREADS; i++) {
    players[i].seed = (seed * THREADS + i) * 2654435761U;
    EQUAL(pthread_create(&threads[i], NULL, play, &players[i]), 0);
  }
  for (int i = 0; i < THREADS; i++) EQUAL(pthread_join(threads[i], NULL), 0);
  cl_uint actual[THREADS][WORDS];
  OK(clEnqueueReadBuffer(queues[seed % QUEUES], parent, CL_TRUE, 0, sizeof actual, actual, NO_EVENTS));
  for (int i = 0; i < THREADS; i++) EQUAL(memcmp(actual[i], players[i].model, BYTES) ? seed : 0, 0);
}

static void play_graphs(void) {
  for (int i = 0; i < QUEUES; i++) {
    cl_bitfield flags = i / 2 ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : CL_QUEUE_PROFILING_ENABLE;
    queues[i] = MADE(clCreateCommandQueue(context, i % 2 && gpu_device ? gpu_device : device, flags, &error));
  }
  Player *players = calloc(THREADS, sizeof *players);
  cl_mem parent = new_buffer(THREADS * BYTES, NULL);
  OK(clEnqueueFillBuffer(queue, parent, "", 1, 0, THREADS * BYTES, NO_EVENTS));
  OK(clFinish(queue));
  cl_kernel kernel = new_kernel(source, NULL);
  for (size_t i = 0; i < THREADS; i++) {
    players[i].kernel = MADE(clCloneKernel(kernel, &error));
    View *view = players[i].views;
    for (size_t first = 0; first < CELLS; first++)
      for (size_t count = 1; first + count <= CELLS; count++)
        *view++ = (View){new_sub_buffer(parent, i * BYTES + first * CELL_BYTES, count * CELL_BYTES), first, count};
  }
  const char *setting = getenv("GRAPH_SEEDS");
  uint32_t seeds = setting ? strtoul(setting, NULL, 10) : 12;
  for (uint32_t seed = 1; seed <= seeds; seed++) play_round(players, parent, seed);
  free(players);
}

TEST(random_graphs_agree_with_a_model) { play_graphs(); }

TEST_ON(BOTH_DEVICES, random_graphs_on_two_devices_agree_with_a_model) { play_graphs(); }
