// The density and pressure of smoothed particles, which are sorted by the cells of a grid. A cell is as wide as the
// smoothing radius, and a particle's w is its mass.
#define POLY6 (315.0f / (64.0f * M_PI_F))

inline int cellIndex(int4 cell, int4 gridSize) { return mad24(mad24(cell.z, gridSize.y, cell.y), gridSize.x, cell.x); }

__kernel void computeDensity(__global const float4 *particles, __global const uint *cellStart,
                             __global float2 *densityPressure, uint numParticles, int gridSide, int gridDepth,
                             float restDensity, float stiffness) {
  uint i = get_global_id(0);
  if (i >= numParticles) return;

  const int4 gridSize = (int4)(gridSide, gridSide, gridDepth, 1);
  float4 self = particles[i];
  int4 home = convert_int4_rtn(self);
  float density = 0.0f;

  for (int dz = -1; dz <= 1; dz++) {
    for (int dy = -1; dy <= 1; dy++) {
      for (int dx = -1; dx <= 1; dx++) {
        int4 cell = home + (int4)(dx, dy, dz, 0);
        if (any(cell.xyz < 0) || any(cell.xyz >= gridSize.xyz)) continue;

        int c = cellIndex(cell, gridSize);
        uint end = cellStart[c + 1];
        for (uint j = cellStart[c]; j < end; j++) {
          float4 other = particles[j];
          float3 r = self.xyz - other.xyz;
          float r2 = dot(r, r);
          if (r2 < 1.0f) {
            float q = 1.0f - r2;
            density += other.w * POLY6 * q * q * q;
          }
        }
      }
    }
  }

  float pressure = stiffness * (pown(density / restDensity, 7) - 1.0f);
  densityPressure[i] = (float2)(density, max(pressure, 0.0f));
}
