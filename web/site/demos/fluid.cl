// An incompressible fluid on a grid of WIDTH by HEIGHT cells, with one work-item for each.
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define HERE (Y * WIDTH + X)

int cell(int x, int y) { return clamp(y, 0, HEIGHT - 1) * WIDTH + clamp(x, 0, WIDTH - 1); }

float4 interpolate(global const float4 *field, float2 at) {
  int2 c = convert_int2(floor(at));
  float2 f = at - floor(at);
  return mix(mix(field[cell(c.x, c.y)], field[cell(c.x + 1, c.y)], f.x),
             mix(field[cell(c.x, c.y + 1)], field[cell(c.x + 1, c.y + 1)], f.x), f.y);
}

// Carries a field along the flow, by looking back to where each cell's contents came from. The spoon adds to it.
kernel void advect(global float4 *to, global const float4 *from, global const float4 *velocity,
                   float keep, float2 spoon, float4 added) {
  float2 here = (float2)(X, Y), away = (here - spoon) * (36.0f / WIDTH);
  to[HERE] = keep * interpolate(from, here - velocity[HERE].xy) + added * exp(-dot(away, away));
}

kernel void measure_spin(global float *spin, global const float4 *v) {
  spin[HERE] = (v[cell(X + 1, Y)].y - v[cell(X - 1, Y)].y - v[cell(X, Y + 1)].x + v[cell(X, Y - 1)].x) / 2;
}

// Vorticity confinement: gives small eddies back the energy that interpolation takes from them.
kernel void whirl(global float4 *v, global const float *spin) {
  float2 slope = (float2)(fabs(spin[cell(X, Y + 1)]) - fabs(spin[cell(X, Y - 1)]),
                          fabs(spin[cell(X - 1, Y)]) - fabs(spin[cell(X + 1, Y)]));
  v[HERE].xy += 0.3f * spin[HERE] * slope * rsqrt(dot(slope, slope) + 1e-8f);
}

kernel void diverge(global float *divergence, global const float4 *v) {
  divergence[HERE] = (v[cell(X + 1, Y)].x - v[cell(X - 1, Y)].x + v[cell(X, Y + 1)].y - v[cell(X, Y - 1)].y) / 2;
}

// One Jacobi step towards the pressure that cancels the divergence.
kernel void relax(global float *to, global const float *p, global const float *divergence) {
  float around = p[cell(X - 1, Y)] + p[cell(X + 1, Y)] + p[cell(X, Y - 1)] + p[cell(X, Y + 1)];
  to[HERE] = 0.995f * (around - divergence[HERE]) / 4;
}

kernel void project(global float4 *to, global const float4 *v, global const float *p) {
  float2 gradient = (float2)(p[cell(X + 1, Y)] - p[cell(X - 1, Y)], p[cell(X, Y + 1)] - p[cell(X, Y - 1)]) / 2;
  bool at_wall = X == 0 || Y == 0 || X == WIDTH - 1 || Y == HEIGHT - 1;
  to[HERE] = at_wall ? 0 : (float4)(v[HERE].xy - gradient, 0, 0);
}

kernel void show(global uchar4 *pixels, global const float4 *dye) {
  float3 color = 1 - exp(-dye[HERE].xyz - (float3)(0.02f, 0.025f, 0.05f));
  pixels[HERE] = convert_uchar4_sat((float4)(color, 1) * 255);
}
