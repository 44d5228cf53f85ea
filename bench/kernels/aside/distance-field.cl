// Bakes the distance to an indexed triangle mesh into the voxels of the unit cube.
float squared(float3 v) { return dot(v, v); }

float to_segment(float3 p, float3 from, float3 to) {
  float3 along = to - from;
  float t = clamp(dot(p - from, along) / squared(along), 0.0f, 1.0f);
  return squared(p - from - t * along);
}

float to_triangle(float3 p, float3 a, float3 b, float3 c) {
  float3 normal = cross(b - a, c - a);
  bool over_face = dot(cross(b - a, p - a), normal) >= 0 && dot(cross(c - b, p - b), normal) >= 0 &&
                   dot(cross(a - c, p - c), normal) >= 0;
  if (over_face) {
    float height = dot(p - a, normal);
    return height * height / squared(normal);
  }
  return min(to_segment(p, a, b), min(to_segment(p, b, c), to_segment(p, c, a)));
}

kernel void bake(global const float *vertices, global const ushort *indices, uint triangle_count, global float *field) {
  uint3 voxel = (uint3)(get_global_id(0), get_global_id(1), get_global_id(2));
  uint3 size = (uint3)(get_global_size(0), get_global_size(1), get_global_size(2));
  float3 p = (convert_float3(voxel) + 0.5f) / convert_float3(size);

  float nearest = MAXFLOAT;
  for (uint i = 0; i < triangle_count; i++) {
    ushort3 corners = vload3(i, indices);
    float d = to_triangle(p, vload3(corners.x, vertices), vload3(corners.y, vertices), vload3(corners.z, vertices));
    if (d < nearest) nearest = d;
  }
  field[(voxel.z * size.y + voxel.y) * size.x + voxel.x] = sqrt(nearest);
}
