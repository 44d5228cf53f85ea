// A fully connected layer with 8-bit weights, for a batch of inputs.
kernel void dense(global const char *weights, global const char *inputs, global int *out, int rows, int length) {
  int row = get_global_id(0), sample = get_global_id(1);
  int sum = 0;
  for (int k = 0; k < length; k++) sum += weights[row * length + k] * inputs[sample * length + k];
  out[sample * rows + row] = sum;
}
