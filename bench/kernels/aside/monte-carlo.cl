// Prices an Asian option under constant elasticity of variance. A work-item follows one path.
typedef struct {
  uint state;
} Generator;

float next_float(Generator *g) {
  g->state = g->state * 747796405u + 2891336453u;
  uint word = (g->state >> ((g->state >> 28) + 4) ^ g->state) * 277803737u;
  return (((word >> 22 ^ word) >> 9) + 0.5f) * 0x1p-23f;
}

float2 normal_pair(Generator *g) {
  float radius = sqrt(-2.0f * log(next_float(g))), cosine;
  float sine = sincos(2.0f * M_PI_F * next_float(g), &cosine);
  return radius * (float2)(cosine, sine);
}

__kernel void price(__global const uint *seeds, __global float *payoffs, int steps, float spot, float strike, float rate,
                    float sigma, float elasticity) {
  Generator g = {seeds[get_global_id(0)]};
  const float dt = 1.0f / steps;
  float s = spot, sum = 0.0f;
  for (int t = 0; t < steps; t += 2) {
    float2 dw = sqrt(dt) * normal_pair(&g);
    s = fmax(s + rate * s * dt + sigma * pow(s, elasticity) * dw.x, 0.0f);
    sum += s;
    s = fmax(s + rate * s * dt + sigma * pow(s, elasticity) * dw.y, 0.0f);
    sum += s;
  }
  payoffs[get_global_id(0)] = exp(-rate) * fmax(sum / steps - strike, 0.0f);
}
