kernel void vector_add(global const float *a, global const float *b, global float *c, int n) {
  int i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}

kernel void mandelbrot(global int *counts, float left, float top, float step, int limit) {
  int px = get_global_id(0), py = get_global_id(1), count = 0;
  float2 c = (float2)(left + px * step, top + py * step), z = 0.0f;
  while (count < limit && dot(z, z) <= 4.0f) {
    z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    count++;
  }
  counts[py * get_global_size(0) + px] = count;
}

// The third dimension counts the matrices of a batch.
kernel void matmul(global const float *a, global const float *b, global float *c, int inner) {
  size_t column = get_global_id(0), row = get_global_id(1), batch = get_global_id(2);
  size_t columns = get_global_size(0), rows = get_global_size(1);
  a += batch * rows * inner;
  b += batch * inner * columns;
  float sum = 0.0f;
  for (int k = 0; k < inner; k++) sum += a[row * inner + k] * b[k * columns + column];
  c[(batch * rows + row) * columns + column] = sum;
}

#define TILE 8

kernel void matmul_tiled(global const float *a, global const float *b, global float *c, int rows, int inner,
                         int columns) {
  local float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0.0f;
  for (int start = 0; start < inner; start += TILE) {
    tile_a[y][x] = row < rows && start + x < inner ? a[row * inner + start + x] : 0.0f;
    tile_b[y][x] = column < columns && start + y < inner ? b[(start + y) * columns + column] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++) sum += tile_a[y][k] * tile_b[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

kernel void reduce(global const float *in, global float *sums, local float *partial, uint n) {
  uint id = get_local_id(0), i = get_global_id(0);
  partial[id] = i < n ? in[i] : 0.0f;
  for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < stride) partial[id] += partial[id + stride];
  }
  if (id == 0) sums[get_group_id(0)] = partial[0];
}

kernel void nbody(global const float4 *bodies, global float4 *accelerations, float softening) {
  size_t i = get_global_id(0);
  float3 sum = 0.0f;
  for (size_t j = 0; j < get_global_size(0); j++) {
    float3 d = bodies[j].xyz - bodies[i].xyz;
    float inverse = rsqrt(dot(d, d) + softening);
    sum += bodies[j].w * inverse * inverse * inverse * d;
  }
  accelerations[i] = (float4)(sum, 0.0f);
}

// Abramowitz and Stegun, 26.2.17.
float normal_cdf(float d) {
  const float terms[] = {1.330274429f, -1.821255978f, 1.781477937f, -0.356563782f, 0.31938153f};
  float k = 1.0f / (1.0f + 0.2316419f * fabs(d)), series = 0.0f;
  for (int i = 0; i < 5; i++) series = (series + terms[i]) * k;
  float tail = series * exp(-0.5f * d * d) / sqrt(2.0f * M_PI_F);
  return d > 0.0f ? 1.0f - tail : tail;
}

kernel void black_scholes(global const float *spot, global const float *strike, global const float *years,
                          global float *calls, float rate, float volatility) {
  size_t i = get_global_id(0);
  float spread = volatility * sqrt(years[i]);
  float d1 = (log(spot[i] / strike[i]) + rate * years[i]) / spread + 0.5f * spread;
  calls[i] = spot[i] * normal_cdf(d1) - strike[i] * exp(-rate * years[i]) * normal_cdf(d1 - spread);
}

kernel void histogram(global const uchar *data, uint n, global uint *bins) {
  local uint counts[256];
  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) atomic_inc(&counts[data[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint bin = get_local_id(0); bin < 256; bin += get_local_size(0)) atomic_add(&bins[bin], counts[bin]);
}
