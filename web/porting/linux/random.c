/* The sequences of glibc's generators, so that a program makes the same inputs from a seed as it does natively. */
#include "web/porting/linux/random.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

/* Each word is the sum of those that came LONG_LAG and SHORT_LAG before it. */
enum { LONG_LAG = 31, SHORT_LAG = 3, WARM_UP = 10 * LONG_LAG, UNSEEDED = -1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t words[LONG_LAG];
static int recent = UNSEEDED;

static int step(void) {
  uint32_t sum = words[(recent + SHORT_LAG) % LONG_LAG] += words[recent];
  recent = (recent + 1) % LONG_LAG;
  return (int)(sum >> 1);
}

static void start_from(unsigned seed) {
  int64_t word = seed ? (int32_t)seed : 1;
  for (int i = 0; i < LONG_LAG; i++) {
    words[i] = (uint32_t)word;
    word = (word * 16807 % INT32_MAX + INT32_MAX) % INT32_MAX;
  }
  recent = 0;
  for (int i = 0; i < WARM_UP; i++) step();
}

void wcl_random_seed(unsigned seed) {
  pthread_mutex_lock(&lock);
  start_from(seed);
  pthread_mutex_unlock(&lock);
}

int wcl_random_draw(void) {
  pthread_mutex_lock(&lock);
  if (recent == UNSEEDED) start_from(1);
  int value = step();
  pthread_mutex_unlock(&lock);
  return value;
}

REPLACEABLE void srand(unsigned seed) { wcl_random_seed(seed); }
REPLACEABLE int rand(void) { return wcl_random_draw(); }

/* Three steps of the C standard's sample generator give 11, 10 and 10 bits. */
REPLACEABLE int rand_r(unsigned *seed) {
  unsigned value = 0;
  for (int i = 0; i < 3; i++) {
    *seed = *seed * 1103515245 + 12345;
    value = value << 10 | (*seed >> 16 & (i ? 0x3ff : 0x7ff));
  }
  return (int)value;
}
