#define WORDS 8

// The nearest of the known binary descriptors by Hamming distance, or -1 where the runner-up is nearly as close.
kernel void match(global const uint *queries, global const uint *known, int count, global int *matches) {
  int id = get_global_id(0);
  uint query[WORDS];
  for (int w = 0; w < WORDS; w++) query[w] = queries[id * WORDS + w];
  int nearest = -1, least = 32 * WORDS, second = 32 * WORDS;
  for (int i = 0; i < count; i++) {
    int distance = 0;
    for (int w = 0; w < WORDS; w++) distance += popcount(query[w] ^ known[i * WORDS + w]);
    if (distance < least) {
      second = least;
      least = distance;
      nearest = i;
    } else if (distance < second) {
      second = distance;
    }
  }
  matches[id] = least < second - 1 ? nearest : -1;
}
