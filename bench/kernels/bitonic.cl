kernel void copy(global const uint *in, global uint *out) { out[get_global_id(0)] = in[get_global_id(0)]; }

kernel void bitonic_step(global uint *keys, uint size, uint distance) {
  uint i = get_global_id(0), partner = i ^ distance;
  if (partner > i) {
    uint a = keys[i], b = keys[partner];
    bool ascending = (i & size) == 0;
    if ((a > b) == ascending) {
      keys[i] = b;
      keys[partner] = a;
    }
  }
}
