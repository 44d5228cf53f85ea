// A body's w is its mass.
kernel void accelerate(global const float4 *bodies, global float4 *accelerations, int n, float softening) {
  int i = get_global_id(0);
  float4 self = bodies[i], sum = 0.0f;
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j], d = other - self;
    d.w = 0.0f;
    float inverse = rsqrt(d.x * d.x + d.y * d.y + d.z * d.z + softening);
    sum += other.w * inverse * inverse * inverse * d;
  }
  accelerations[i] = sum;
}
