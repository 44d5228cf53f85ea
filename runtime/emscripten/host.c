#include "runtime/host.h"

#include <emscripten/emscripten.h>
#include <emscripten/heap.h>
#include <emscripten/stack.h>
#include <emscripten/threading.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* In host.js. All but the first and the last are for the main thread. */
void wcl_host_js_wake_main(void);
void wcl_host_js_yield_to_background(void);
void wcl_host_js_load_worker(void);
void wcl_host_js_keep_alive(bool wanted);
uint32_t wcl_host_js_core_count(void);
double wcl_host_js_now(void);

/* Called by host.js. */
void wcl_host_drain_main(void);
void wcl_host_step_background(void);
bool wcl_host_worker_loaded(bool loaded);

/* An idle thread looks out for a task this long before it sleeps: commands come in bursts, and waking is slow. */
enum { SPIN_NANOSECONDS = 60000, STACK_BYTES = 2 << 20, STACK_ALIGN = 16 };

typedef struct TaskQueue {
  HostTask *first, *last;
} TaskQueue;

typedef enum IdleState { IDLE_SPINNING, IDLE_ASLEEP, IDLE_CALLED } IdleState;

typedef struct IdleThread {
  _Atomic uint32_t state;
  HostTask *task;
  struct IdleThread *next;
} IdleThread;

static struct {
  HostLock lock;
  TaskQueue main, background;
  /* A stack, so that the thread with the warmest caches goes first. */
  IdleThread *idle;
  /* Tasks that have been posted and have not returned, and those of them that wait for a thread. */
  uint32_t unfinished, waiting;
  /* Threads that run, that are on their way, and of those the ones that the main thread has yet to load. */
  uint32_t threads, starting, to_load;
  bool start_failed, main_is_woken, step_is_due, keeps_alive;
  /* Of a host program without threads. While it waits, the tasks that run may not. */
  const HostEventLoop *event_loop;
  bool program_waits;
} host = {.start_failed = !HOST_HAS_THREADS};

static void push(TaskQueue *queue, HostTask *task) {
  task->next = NULL;
  *(queue->first ? &queue->last->next : &queue->first) = task;
  queue->last = task;
}

static HostTask *pop(TaskQueue *queue) {
  HostTask *task = queue->first;
  if (task) queue->first = task->next;
  return task;
}

static bool on_main_thread(void) { return !HOST_HAS_THREADS || emscripten_is_main_runtime_thread(); }

/* With no thread to be had, the main thread runs the background tasks, one for each turn of its event loop. */
static bool main_runs_background(void) { return host.start_failed && !host.threads && !host.starting; }

static bool main_has_work(void) {
  return host.main.first || host.to_load || (host.keeps_alive && !host.unfinished) ||
         (host.waiting && main_runs_background() && !host.step_is_due);
}

static void unlock_and_wake_main(void) {
  bool wake = !host.main_is_woken && main_has_work();
  host.main_is_woken |= wake;
  host_unlock(&host.lock);
  if (wake) wcl_host_js_wake_main();
}

/* Other threads post only while a task or a C program's `main` runs, and Node waits for either. */
static void count_task(void) {
  host.unfinished++;
  if (HOST_HAS_THREADS && !host.keeps_alive && on_main_thread()) {
    host.keeps_alive = true;
    wcl_host_js_keep_alive(true);
  }
}

static void run_unlocked(HostTask *task) {
  unlock_and_wake_main();
  task->run(task);
  host_lock(&host.lock);
  host.unfinished--;
}

static HostTask *pop_background(void) {
  if (host.waiting) host.waiting--;
  return pop(&host.background);
}

static void wait_for_call(IdleThread *self) {
  uint64_t deadline = host_now() + SPIN_NANOSECONDS;
  while (self->state == IDLE_SPINNING && host_now() < deadline) continue;
  uint32_t expected = IDLE_SPINNING;
  atomic_compare_exchange_strong(&self->state, &expected, IDLE_ASLEEP);
  while (self->state == IDLE_ASLEEP) host_sleep_on(&self->state, IDLE_ASLEEP);
}

static void *run_thread(void *unused) {
  (void)unused;
  IdleThread self;
  host_lock(&host.lock);
  host.starting--;
  host.threads++;
  for (;;) {
    for (HostTask *task = pop_background(); task; task = pop_background()) run_unlocked(task);
    self.state = IDLE_SPINNING;
    self.next = host.idle;
    host.idle = &self;
    unlock_and_wake_main();
    wait_for_call(&self);
    self.task->run(self.task);
    host_lock(&host.lock);
    host.unfinished--;
  }
  return NULL;
}

/* One thread more than compute at once, so that a build never waits for a kernel. */
static void request_thread(void) {
  if (host.start_failed || host.threads + host.starting > host_worker_count()) return;
  host.starting++;
  host.to_load++;
}

static bool create_thread(void) {
  void *stack = aligned_alloc(STACK_ALIGN, STACK_BYTES);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  bool created = stack && !pthread_attr_setstack(&attributes, stack, STACK_BYTES) &&
                 !pthread_create(&thread, &attributes, run_thread, NULL);
  if (!created) free(stack);
  return created;
}

bool wcl_host_worker_loaded(bool loaded) {
  if (loaded && create_thread()) return true;
  host_lock(&host.lock);
  host.starting--;
  host.start_failed = true;
  unlock_and_wake_main();
  return false;
}

void wcl_host_drain_main(void) {
  host_lock(&host.lock);
  for (HostTask *task = pop(&host.main); task; task = pop(&host.main)) run_unlocked(task);
  for (; host.to_load; host.to_load--) wcl_host_js_load_worker();
  if (host.waiting && main_runs_background() && !host.step_is_due) {
    host.step_is_due = true;
    wcl_host_js_yield_to_background();
  }
  if (host.keeps_alive && !host.unfinished) {
    host.keeps_alive = false;
    wcl_host_js_keep_alive(false);
  }
  host.main_is_woken = false;
  host_unlock(&host.lock);
}

void wcl_host_step_background(void) {
  host_lock(&host.lock);
  if (host.waiting) run_unlocked(pop_background());
  host.step_is_due = false;
  unlock_and_wake_main();
}

void host_run_in_background(HostTask *task) {
  host_lock(&host.lock);
  count_task();
  IdleThread *thread = host.idle;
  if (thread) {
    host.idle = thread->next;
  } else {
    push(&host.background, task);
    if (++host.waiting > host.starting) request_thread();
  }
  unlock_and_wake_main();
  if (!thread) return;
  thread->task = task;
  if (atomic_exchange(&thread->state, IDLE_CALLED) == IDLE_ASLEEP) host_wake_all(&thread->state);
}

void host_run_on_main(HostTask *task) {
  host_lock(&host.lock);
  count_task();
  push(&host.main, task);
  unlock_and_wake_main();
}

void host_warm_up(void) {
  host_lock(&host.lock);
  if (!host.threads && !host.starting) request_thread();
  unlock_and_wake_main();
}

int32_t host_setting(const char *name, int32_t fallback) {
  const char *text = getenv(name);
  if (!text || !*text) return fallback;
  char *end = NULL;
  long value = strtol(text, &end, 10);
  return *end || value < 0 ? -1 : (int32_t)value;
}

uint32_t host_worker_count(void) {
  if (!HOST_HAS_THREADS) return 1;
  uint32_t cores = wcl_host_js_core_count();
  int32_t count = host_setting("WASMCL_WORKERS", cores < HOST_MAX_WORKERS ? (int32_t)cores : HOST_MAX_WORKERS);
  return count > 0 && count <= HOST_MAX_WORKERS ? (uint32_t)count : 0;
}

void wcl_host_allow_waiting(const HostEventLoop *event_loop) { host.event_loop = event_loop; }

static bool program_may_wait(void) { return !HOST_HAS_THREADS && host.event_loop && !host.program_waits; }

/* Returns false when there was none. */
static bool run_pending_task(void) {
  host_lock(&host.lock);
  HostTask *task = host.main.first ? pop(&host.main) : pop_background();
  if (task) run_unlocked(task);
  host_unlock(&host.lock);
  return task;
}

void wcl_host_work_for(double milliseconds) {
  if (!program_may_wait()) return;
  host.program_waits = true;
  double end = emscripten_get_now() + milliseconds;
  do {
    while (run_pending_task()) continue;
    host.event_loop->visit(end - emscripten_get_now());
  } while (emscripten_get_now() < end);
  host.program_waits = false;
}

bool host_may_sleep(void) { return !on_main_thread() || program_may_wait(); }

void host_sleep_on(_Atomic uint32_t *word, uint32_t expected) {
  if (!program_may_wait()) {
    emscripten_futex_wait(word, expected, INFINITY);
    return;
  }
  host.program_waits = true;
  while (*word == expected)
    if (!run_pending_task()) host.event_loop->visit(INFINITY);
  host.program_waits = false;
}

void host_wake_all(_Atomic uint32_t *word) {
  if (!HOST_HAS_THREADS && host.event_loop) host.event_loop->resume();
  emscripten_futex_wake(word, INT_MAX);
}

size_t host_stack_left(void) { return emscripten_stack_get_free(); }

uint64_t host_memory_limit(void) { return emscripten_get_heap_max(); }

uint64_t host_now(void) {
  /* The clock counts from 1970, so the whole milliseconds are converted apart, to lose no precision. */
  double now = wcl_host_js_now(), whole = floor(now);
  return (uint64_t)whole * 1000000 + (uint32_t)((now - whole) * 1e6);
}

uint32_t host_timer_resolution(void) {
  /* A clock that a page has frozen must not hang the caller. */
  enum { STEPS = 4, MAX_READINGS = 1 << 20, COARSEST = 100000000 };
  static _Atomic uint32_t known;
  if (known) return known;
  uint64_t least = COARSEST, previous = host_now();
  for (uint32_t steps = 0, readings = 0; steps < STEPS && readings < MAX_READINGS; readings++) {
    uint64_t now = host_now();
    if (now <= previous) continue;
    if (now - previous < least) least = now - previous;
    previous = now;
    steps++;
  }
  known = (uint32_t)least;
  return known;
}
