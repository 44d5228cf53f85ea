#define BANDS 4

typedef struct {
  float b0, b1, b2, a1, a2;
} Biquad;

// Runs each channel of interleaved 16-bit audio through a chain of second-order filters.
kernel void equalize(global const short *in, constant Biquad *bands, global float *out, int channels, int frames) {
  int channel = get_global_id(0);
  float z1[BANDS] = {0}, z2[BANDS] = {0};
  for (int t = 0; t < frames; t++) {
    float x = in[t * channels + channel] / 32768.0f;
    for (int k = 0; k < BANDS; k++) {
      float y = bands[k].b0 * x + z1[k];
      z1[k] = bands[k].b1 * x - bands[k].a1 * y + z2[k];
      z2[k] = bands[k].b2 * x - bands[k].a2 * y;
      x = y;
    }
    out[t * channels + channel] = x;
  }
}
