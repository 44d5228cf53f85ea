// Encodes 16-bit sound as IMA ADPCM. Each block starts afresh from its header, so a work-item takes one.
#define SAMPLES_PER_BLOCK 129
#define BYTES_PER_BLOCK (4 + SAMPLES_PER_BLOCK / 2)

__constant short step_sizes[89] = {
    7,    8,     9,     10,    11,    12,    13,    14,    16,    17,    19,    21,    23,    25,    28,
    31,   34,    37,    41,    45,    50,    55,    60,    66,    73,    80,    88,    97,    107,   118,
    130,  143,   157,   173,   190,   209,   230,   253,   279,   307,   337,   371,   408,   449,   494,
    544,  598,   658,   724,   796,   876,   963,   1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,
    2272, 2499,  2749,  3024,  3327,  3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,
    9493, 10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};

struct coder {
  int predicted;
  int index;
};

static uchar encode_sample(struct coder *state, short sample) {
  int step = step_sizes[state->index];
  int error = sample - state->predicted;
  int change = step >> 3;
  uchar code = 0;

  if (error < 0) {
    code = 8;
    error = -error;
  }
  for (uchar bit = 4; bit != 0; bit >>= 1) {
    if (error >= step) {
      code |= bit;
      error -= step;
      change += step;
    }
    step >>= 1;
  }

  state->predicted += (code & 8) ? -change : change;
  if (state->predicted > SHRT_MAX)
    state->predicted = SHRT_MAX;
  else if (state->predicted < SHRT_MIN)
    state->predicted = SHRT_MIN;

  state->index = clamp(state->index + ((code & 4) ? 2 * (code & 3) + 2 : -1), 0, 88);
  return code;
}

__kernel void encode(__global const short *pcm, __global uchar *encoded) {
  size_t block = get_global_id(0);
  __global const short *in = pcm + block * SAMPLES_PER_BLOCK;
  __global uchar *out = encoded + block * BYTES_PER_BLOCK;

  struct coder state;
  state.predicted = *in++;
  state.index = 40;
  *out++ = state.predicted & 0xff;
  *out++ = (state.predicted >> 8) & 0xff;
  *out++ = state.index;
  *out++ = 0;

  for (int left = SAMPLES_PER_BLOCK - 1; left > 0; left -= 2) {
    uchar low = encode_sample(&state, *in++);
    uchar high = encode_sample(&state, *in++);
    *out++ = low | (high << 4);
  }
}
