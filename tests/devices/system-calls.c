/* A system call is a round trip to the main thread, which must leave the caller's stack alone once it has answered.
 * Linked with --wrap for the two functions below, which bring about the worst timing that POSIX allows. */
#include <emscripten/threading.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>

enum { CALLS = 20, WORDS = 1024, DELAY_MILLISECONDS = 5 };

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
int __real_pthread_cond_signal(pthread_cond_t *condition);

int __wrap_pthread_cond_signal(pthread_cond_t *condition) {
  for (double end = emscripten_get_now() + DELAY_MILLISECONDS; emscripten_get_now() < end;) continue;
  return __real_pthread_cond_signal(condition);
}

/* Always wakes spuriously. */
int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
  (void)condition;
  pthread_mutex_unlock(mutex);
  emscripten_thread_sleep(1);
  return pthread_mutex_lock(mutex);
}
// NOLINTEND(bugprone-reserved-identifier)

/* Covers the stack that the call has just used. */
__attribute__((noinline)) static bool stack_stays_intact(void) {
  volatile int words[WORDS];
  for (int i = 0; i < WORDS; i++) words[i] = 1;
  emscripten_thread_sleep(4 * DELAY_MILLISECONDS);
  for (int i = 0; i < WORDS; i++)
    if (words[i] != 1) return false;
  return true;
}

int main(void) {
  int damaged = 0;
  for (int i = 0; i < CALLS; i++) {
    struct stat info;
    fstat(0, &info);
    damaged += !stack_stays_intact();
  }
  printf("%d calls damaged the stack\n", damaged);
  return 0;
}
