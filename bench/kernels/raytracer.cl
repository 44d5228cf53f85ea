typedef struct {
  float3 origin, direction;
} Ray;

typedef struct {
  float4 shape;  // the centre and the radius
  float4 colour; // w is how much it reflects
} Sphere;

float hit_sphere(const Ray *ray, float4 shape) {
  float3 to_centre = shape.xyz - ray->origin;
  float along = dot(to_centre, ray->direction);
  float discriminant = along * along - dot(to_centre, to_centre) + shape.w * shape.w;
  if (discriminant < 0.0f) return -1.0f;
  return along - sqrt(discriminant);
}

int nearest_hit(const Ray *ray, constant Sphere *spheres, int count, float *distance) {
  int nearest = -1;
  *distance = 1e20f;
  for (int i = 0; i < count; i++) {
    float t = hit_sphere(ray, spheres[i].shape);
    if (t > 1e-3f && t < *distance) {
      *distance = t;
      nearest = i;
    }
  }
  return nearest;
}

kernel void render(constant Sphere *spheres, int count, global uchar4 *pixels, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  float3 light = normalize((float3)(-1.0f, 2.0f, -1.5f));
  Ray ray = {(float3)(0.0f, 0.0f, -9.0f), normalize((float3)((float)x / width - 0.5f, 0.5f - (float)y / height, 1.0f))};
  float3 colour = 0.0f;
  float weight = 1.0f;
  for (int bounce = 0; bounce < 4; bounce++) {
    float t;
    int hit = nearest_hit(&ray, spheres, count, &t);
    if (hit < 0) {
      colour += weight * mix((float3)(1.0f), (float3)(0.4f, 0.6f, 1.0f), 0.5f + 0.5f * ray.direction.y);
      break;
    }
    Sphere sphere = spheres[hit];
    float3 point = ray.origin + t * ray.direction, normal = normalize(point - sphere.shape.xyz);
    Ray shadow = {point + 1e-2f * normal, light};
    float lit = nearest_hit(&shadow, spheres, count, &t) < 0 ? fmax(dot(normal, light), 0.0f) : 0.0f;
    colour += weight * (1.0f - sphere.colour.w) * (0.1f + lit) * sphere.colour.xyz;
    weight *= sphere.colour.w;
    ray.origin = shadow.origin;
    ray.direction -= 2.0f * dot(ray.direction, normal) * normal;
  }
  pixels[y * width + x] = convert_uchar4_sat((float4)(255.0f * colour, 255.0f));
}
