/* Random transfers at every alignment, none of them blocking, against the same moves on plain arrays. */
#include "host.h"

#include <string.h>

enum { BUFFERS = 2, AREAS = BUFFERS + 1, HOST = BUFFERS, SIZE = 300007, ROUNDS = 40, STEPS = 25 };

static Host host;
static cl_mem buffers[BUFFERS];
/* The third area is the host's own memory, which downloads write and later uploads read. */
static unsigned char model[AREAS][SIZE], host_area[SIZE], read_back[SIZE];

typedef struct Place {
  size_t origin[3], row_pitch, slice_pitch;
} Place;

static size_t random_length(uint32_t longest) { return 1 + random_below(1 + random_below(1 + random_below(longest))); }

/* The region lies in the given half of an area, so that two places in one buffer never overlap. */
static Place random_place(const size_t region[3], size_t half, const Place *like) {
  Place place = {.row_pitch = region[0] + (size_t)random_below(2) * random_below(9)};
  place.slice_pitch = place.row_pitch * (region[1] + random_below(2));
  if (like) place = *like;
  size_t offset =
      half * (SIZE / 2) + random_below(SIZE / 2 - place.slice_pitch * (region[2] - 1) - place.row_pitch * region[1]);
  if (random_below(2)) offset = (offset + 3) / 4 * 4;
  place.origin[0] = offset;
  return place;
}

static void move_in_model(int to_area, const Place *to, int from_area, const Place *from, const size_t region[3]) {
  for (size_t z = 0; z < region[2]; z++)
    for (size_t y = 0; y < region[1]; y++)
      memcpy(model[to_area] + to->origin[0] + y * to->row_pitch + z * to->slice_pitch,
             model[from_area] + from->origin[0] + y * from->row_pitch + z * from->slice_pitch, region[0]);
}

static void random_copy(void) {
  int to_area = (int)random_below(AREAS), from_area = (int)random_below(to_area == HOST ? BUFFERS : AREAS);
  size_t region[] = {random_length(70000), 1, 1}, half = random_below(2);
  if (random_below(4) == 0) region[0] = 66000 + random_below(4000);
  if (random_below(2))
    memcpy(region, (size_t[]){random_length(200), random_length(60), random_length(8)}, sizeof region);
  Place to = random_place(region, half, NULL), from = random_place(region, !half, to_area == from_area ? &to : NULL);
  if (to_area == HOST)
    OK(clEnqueueReadBufferRect(host.queue, buffers[from_area], CL_FALSE, from.origin, to.origin, region, from.row_pitch,
                               from.slice_pitch, to.row_pitch, to.slice_pitch, host_area, 0, NULL, NULL));
  else if (from_area == HOST)
    OK(clEnqueueWriteBufferRect(host.queue, buffers[to_area], CL_FALSE, to.origin, from.origin, region, to.row_pitch,
                                to.slice_pitch, from.row_pitch, from.slice_pitch, host_area, 0, NULL, NULL));
  else
    OK(clEnqueueCopyBufferRect(host.queue, buffers[from_area], buffers[to_area], from.origin, to.origin, region,
                               from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch, 0, NULL, NULL));
  move_in_model(to_area, &to, from_area, &from, region);
}

static void random_fill(void) {
  unsigned char pattern[128] = {0};
  size_t period = (size_t)1 << random_below(8), count = random_length(SIZE / period), area = random_below(BUFFERS);
  size_t offset = random_below(SIZE / period - count + 1) * period;
  if (random_below(3))
    for (size_t i = 0; i < period; i++) pattern[i] = (unsigned char)random_below(256);
  OK(clEnqueueFillBuffer(host.queue, buffers[area], pattern, period, offset, count * period, 0, NULL, NULL));
  for (size_t i = 0; i < count; i++) memcpy(model[area] + offset + i * period, pattern, period);
}

int main(void) {
  host = open_host(0);
  for (int i = 0; i < BUFFERS; i++) buffers[i] = clCreateBuffer(host.context, CL_MEM_COPY_HOST_PTR, SIZE, model[i], 0);
  for (int round = 0; round < ROUNDS; round++) {
    for (size_t i = 0; i < SIZE; i++) host_area[i] = model[HOST][i] = (unsigned char)random_below(256);
    for (int step = 0; step < STEPS; step++) (random_below(5) ? random_copy : random_fill)();
    for (int i = 0; i < BUFFERS; i++) {
      OK(clEnqueueReadBuffer(host.queue, buffers[i], CL_TRUE, 0, SIZE, read_back, 0, NULL, NULL));
      EXPECT(memcmp(read_back, model[i], SIZE) == 0);
    }
    EXPECT(memcmp(host_area, model[HOST], SIZE) == 0);
  }
  printf("%d transfers\n", ROUNDS * STEPS);
  return 0;
}
