// A residual connection and a leaky rectifier, on activations that are stored as half.
kernel void residual(global const half *input, global const half *skip, global half *out, float slope) {
  size_t i = get_global_id(0);
  float sum = vload_half(i, input) + vload_half(i, skip);
  vstore_half(sum > 0.0f ? sum : slope * sum, i, out);
}
