// A filter on 16-bit samples, with taps that have 15 bits of fraction.
kernel void fir(global const short *samples, constant short *taps, global short *out, int tap_count) {
  int i = get_global_id(0);
  int sum = 1 << 14;
  for (int t = 0; t < tap_count; t++) sum += samples[i + t] * taps[t];
  out[i] = convert_short_sat(sum >> 15);
}
