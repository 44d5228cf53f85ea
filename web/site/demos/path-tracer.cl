typedef enum { MATTE, METAL, GLASS, LAMP } Material;

typedef struct {
  float3 center, color;
  float radius;
  Material material;
} Sphere;

float random(uint *state) {
  *state = *state * 747796405u + 2891336453u;
  uint bits = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
  return ((bits >> 22) ^ bits) * 0x1p-32f;
}

float3 random_direction(uint *state) {
  float z = 2 * random(state) - 1, angle = 2 * M_PI_F * random(state);
  return (float3)(sqrt(max(1 - z * z, 0.0f)) * (float2)(cos(angle), sin(angle)), z);
}

// The index of the first sphere on the ray, or -1.
int first_hit(constant Sphere *spheres, int count, float3 origin, float3 ray, float *distance) {
  int hit = -1;
  *distance = 1e9f;
  for (int i = 0; i < count; i++) {
    float3 offset = spheres[i].center - origin;
    float middle = dot(offset, ray);
    float squared = middle * middle - dot(offset, offset) + spheres[i].radius * spheres[i].radius;
    if (squared < 0) continue;
    float t = middle - sqrt(squared) > 0.003f ? middle - sqrt(squared) : middle + sqrt(squared);
    if (t > 0.003f && t < *distance) *distance = t, hit = i;
  }
  return hit;
}

float3 scatter(Material material, float3 ray, float3 normal, uint *state) {
  float facing = dot(ray, normal);
  float3 mirrored = ray - 2 * facing * normal;
  if (material == MATTE) return normalize(normal + 0.999f * random_direction(state));
  if (material == METAL) return normalize(mirrored + 0.04f * random_direction(state));

  float ratio = facing < 0 ? 1 / 1.5f : 1.5f, cosine = fabs(facing);
  float leaving = 1 - ratio * ratio * (1 - cosine * cosine);
  if (leaving < 0 || random(state) < 0.04f + 0.96f * pown(1 - cosine, 5)) return mirrored;
  return normalize(ratio * ray - sign(facing) * (ratio * cosine - sqrt(leaving)) * normal);
}

// Follows one more path through each pixel, and shows the mean of all so far.
kernel void trace(global float4 *sums, global uchar4 *pixels, constant Sphere *spheres, int count, float3 eye, int paths) {
  int2 id = (int2)(get_global_id(0), get_global_id(1)), size = (int2)(get_global_size(0), get_global_size(1));
  int i = id.y * size.x + id.x;
  uint state = i * 9781u + paths * 2654435761u;
  random(&state);

  float3 ahead = normalize((float3)(0, 0.75f, 0) - eye);
  float3 right = normalize(cross(ahead, (float3)(0, 1, 0))), down = cross(ahead, right);
  float jitter_x = random(&state), jitter_y = random(&state);
  float2 film = (convert_float2(id - size / 2) + (float2)(jitter_x, jitter_y)) / (float)size.x;
  float3 origin = eye, ray = normalize(1.15f * ahead + film.x * right + film.y * down);

  float3 light = 0, filter = 1;
  for (int bounce = 0; bounce < 6; bounce++) {
    float distance;
    int hit = first_hit(spheres, count, origin, ray, &distance);
    if (hit < 0) {
      light = filter * mix((float3)(0.8f, 0.42f, 0.28f), (float3)(0.1f, 0.18f, 0.42f), sqrt(clamp(2 * ray.y + 0.2f, 0.0f, 1.0f)));
      break;
    }
    filter *= spheres[hit].color;
    if (spheres[hit].material == LAMP) {
      light = filter;
      break;
    }
    origin += distance * ray;
    ray = scatter(spheres[hit].material, ray, normalize(origin - spheres[hit].center), &state);
  }

  sums[i] = (paths ? sums[i] : 0) + (float4)(light, 1);
  pixels[i] = convert_uchar4_sat(sqrt(sums[i] / sums[i].w) * 255);
}
