// The kernel runs once for each work-item of the global range,
// and each of them adds one pair of numbers.
kernel void add(global const float *a, global const float *b,
                global float *sum, int n) {
  int i = get_global_id(0);

  // A range is often rounded up, so some work-items have no pair.
  // Set n to 10 under Inputs, or a to sin(i / 50), and see.
  if (i < n) sum[i] = a[i] + b[i];
}
