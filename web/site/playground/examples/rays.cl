// How far a point is from a ring and a ball that melt together.
float scene(float3 p, float time) {
  float3 center = (float3)(sin(time), 0.6f * cos(time), 0);
  float ring = length((float2)(length(p.xz) - 1, p.y)) - 0.25f;
  float ball = distance(p, center) - 0.5f;
  float blend = max(0.6f - fabs(ring - ball), 0.0f);
  return min(ring, ball) - blend * blend / 2.4f;
}

kernel void rays(global uchar4 *pixels, int width, int height,
                 float time) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 film = (float2)(x - width / 2, height / 2 - y) / height;
  float3 p = (float3)(0, 1.6f, -3);
  float3 ray = normalize((float3)(film.x, film.y - 0.55f, 1));

  float gap = 1;
  for (int i = 0; i < 48 && gap > 0.002f && gap < 4; i++) {
    gap = scene(p, time);
    p += gap * ray;
  }

  float4 color = (float4)(10, 13, 26, 255);
  if (gap < 0.01f) {
    float3 sun = (float3)(0.5f, 0.8f, -0.33f);
    float lit = (scene(p + sun / 50, time) - scene(p, time)) * 50;
    color = mix((float4)(25, 50, 100, 255),
                (float4)(255, 190, 100, 255), max(lit, 0.0f));
  }
  pixels[y * width + x] = convert_uchar4_sat(color);
}
