/* An exit handler may do all that main may, and other threads may be printing while the program exits. */
#include "host.h"

#include <pthread.h>

static Host host;
static cl_mem buffer;

static void *print_once(void *text) {
  puts(text);
  return NULL;
}

static void *print_for_ever(void *text) {
  for (;;) (void)fputs(text, stderr);
}

static void clean_up(void) {
  static char text[] = "???";
  OK(clEnqueueFillBuffer(host.queue, buffer, "z", 1, 0, 3, 0, NULL, NULL));
  OK(clEnqueueReadBuffer(host.queue, buffer, CL_TRUE, 0, 3, text, 0, NULL, NULL));
  pthread_t thread;
  EXPECT(!pthread_create(&thread, NULL, print_once, text) && !pthread_join(thread, NULL));
  printf("unflushed");
}

int main(void) {
  host = open_host(0);
  buffer = clCreateBuffer(host.context, 0, 3, NULL, NULL);
  pthread_t thread;
  EXPECT(!atexit(clean_up) && !pthread_create(&thread, NULL, print_for_ever, "."));
  return 7;
}
