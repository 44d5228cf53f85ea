// Sketches DNA reads for mapping: of each window of k-mers, on either strand, keeps the one with the least hash.
#define WINDOW 10

int base_code(char base) {
  switch (base) {
  case 'A':
  case 'a': return 0;
  case 'C':
  case 'c': return 1;
  case 'G':
  case 'g': return 2;
  case 'T':
  case 't': return 3;
  }
  return -1;
}

ulong scramble(ulong x) {
  x = (x ^ (x >> 33)) * 0xff51afd7ed558ccdUL;
  x = (x ^ (x >> 33)) * 0xc4ceb9fe1a85ec53UL;
  return x ^ (x >> 33);
}

// A seed has the hash above, and the position in its low 16 bits.
__kernel void sketch(__global const char *reads, int read_len, int k, __global ulong *seeds, int max_seeds,
                     __global int *seed_counts) {
  int rid = get_global_id(0);
  __global const char *seq = &reads[(size_t)rid * read_len];
  const ulong mask = (1UL << (2 * k)) - 1;
  ulong ring[WINDOW];
  ulong fwd = 0, rev = 0, best = ULONG_MAX, last = ULONG_MAX;
  int run = 0, slot = 0, best_slot = 0, n = 0;

  for (int pos = 0; pos < read_len && n < max_seeds; pos++) {
    int c = base_code(seq[pos]);
    if (c < 0) {
      run = 0;
      continue;
    }
    fwd = ((fwd << 2) | c) & mask;
    rev = (rev >> 2) | ((ulong)(3 - c) << (2 * k - 2));
    if (++run < k) continue;

    if (run == k) {
      for (int w = 0; w < WINDOW; w++) ring[w] = ULONG_MAX;
      best = ULONG_MAX;
    }
    ulong seed = (scramble(min(fwd, rev)) << 16) | pos;
    ring[slot] = seed;
    if (seed < best) {
      best = seed;
      best_slot = slot;
    } else if (slot == best_slot) {
      best = seed;
      for (int w = 0; w < WINDOW; w++) {
        if (ring[w] < best) {
          best = ring[w];
          best_slot = w;
        }
      }
    }
    if (++slot == WINDOW) slot = 0;

    if (run >= k + WINDOW - 1 && best != last) seeds[(size_t)rid * max_seeds + n++] = last = best;
  }
  seed_counts[rid] = n;
}
