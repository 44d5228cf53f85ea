#define READ_LENGTH 32
#define MATCH 2
#define MISMATCH -1
#define GAP 2

// The score of the best local alignment of each read with one reference.
kernel void align(global const uchar *reads, global const uchar *reference, int reference_length, global int *scores) {
  global const uchar *read = reads + get_global_id(0) * READ_LENGTH;
  short column[READ_LENGTH];
  for (int j = 0; j < READ_LENGTH; j++) column[j] = 0;
  int best = 0;
  for (int i = 0; i < reference_length; i++) {
    uchar base = reference[i];
    int diagonal = 0, above = 0;
    for (int j = 0; j < READ_LENGTH; j++) {
      int score = diagonal + (read[j] == base ? MATCH : MISMATCH);
      score = max(max(score, 0), max(above, (int)column[j]) - GAP);
      diagonal = column[j];
      column[j] = above = score;
      best = max(best, score);
    }
  }
  scores[get_global_id(0)] = best;
}
