// Every body pulls on every other. A body is its position and, in w, its mass.
kernel void accelerate(global const float4 *bodies, global float4 *velocities, float dt) {
  int i = get_global_id(0), count = get_global_size(0);
  float3 position = bodies[i].xyz, pull = 0;
  for (int j = 0; j < count; j++) {
    float4 other = bodies[j];
    float3 offset = other.xyz - position;
    float inverse = rsqrt(dot(offset, offset) + 0.004f);
    pull += offset * (other.w * inverse * inverse * inverse);
  }
  velocities[i].xyz += pull * dt;
}

// Moves each body, and adds its light to the pixels around it: channel 0 for one galaxy, 1 for the other.
kernel void move(global float4 *bodies, global const float4 *velocities, float dt,
                 global uint *light, int2 size, float2 angles) {
  int i = get_global_id(0);
  float3 p = bodies[i].xyz += velocities[i].xyz * dt;

  float2 s = sin(angles), c = cos(angles);
  float2 seen = (float2)(p.x * c.x - p.y * s.x, (p.x * s.x + p.y * c.x) * c.y + p.z * s.y);
  float2 at = seen * (0.17f * size.x) + convert_float2(size) / 2;
  for (int dy = -2; dy <= 2; dy++) {
    for (int dx = -2; dx <= 2; dx++) {
      int2 pixel = convert_int2_sat(at) + (int2)(dx, dy);
      if (any(pixel < 0) || any(pixel >= size)) continue;
      float2 away = convert_float2(pixel) + 0.5f - at;
      atomic_add(&light[2 * (pixel.y * size.x + pixel.x) + i % 2], (uint)(600 / (0.4f + dot(away, away))));
    }
  }
}

// Turns light into colour, and lets it fade, which leaves short trails.
kernel void expose(global uint2 *light, global uchar4 *pixels, float exposure) {
  int i = get_global_id(0);
  float2 sum = convert_float2(light[i]) * exposure;
  light[i] = light[i] * 5 / 8;
  float3 color = sum.x * (float3)(1.0f, 0.55f, 0.2f) + sum.y * (float3)(0.25f, 0.6f, 1.0f) + (float3)(0.02f, 0.025f, 0.05f);
  pixels[i] = convert_uchar4_sat((float4)(color / (color + 0.8f), 1) * 255);
}
