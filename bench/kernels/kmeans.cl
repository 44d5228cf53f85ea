// The points are stored a feature at a time, and the centres a centre at a time.
kernel void assign(global const float *points, global const float *centres, global int *labels, int count, int clusters,
                   int features) {
  int i = get_global_id(0);
  if (i >= count) return;
  float least = FLT_MAX;
  int label = 0;
  for (int c = 0; c < clusters; c++) {
    float distance = 0.0f;
    for (int f = 0; f < features; f++) {
      float d = points[f * count + i] - centres[c * features + f];
      distance += d * d;
    }
    if (distance < least) {
      least = distance;
      label = c;
    }
  }
  labels[i] = label;
}
