// Averages two exposures, takes the dark frame off, and lifts the black level.
kernel void combine(global const uchar *first, global const uchar *second, global const uchar *dark, global uchar *out,
                    int lift, int count) {
  int i = get_global_id(0);
  if (i >= count) return;
  uchar mean = (first[i] + second[i] + 1) >> 1;
  uchar signal = sub_sat(mean, (uchar)(dark[i] >> 2));
  out[i] = min(signal + lift, 255);
}
