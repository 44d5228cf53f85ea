// A Fourier transform of samples that lie on no grid, as in MRI. A sample is its frequency and, in w, its amplitude.
kernel void transform(global const float4 *samples, int count, global const float4 *points, global float2 *out) {
  int i = get_global_id(0);
  float4 point = points[i];
  float real = 0.0f, imaginary = 0.0f;
  for (int k = 0; k < count; k++) {
    float4 sample = samples[k];
    float phase = 2.0f * M_PI_F * (sample.x * point.x + sample.y * point.y + sample.z * point.z);
    real += sample.w * cos(phase);
    imaginary += sample.w * sin(phase);
  }
  out[i] = (float2)(real, imaginary);
}
