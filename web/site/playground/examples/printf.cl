// Each work-group gets a colour, and a few work-items report.
kernel void groups(global uchar4 *pixels, int width) {
  int x = get_global_id(0), y = get_global_id(1);
  int2 group = (int2)(get_group_id(0), get_group_id(1));
  int2 size = (int2)(get_local_size(0), get_local_size(1));

  if (x == y && x % 50 == 0)
    printf("item %3d,%3d is in group %v2hld of size %v2hld\n",
           x, y, group, size);

  uint hash = (group.x * 73856093u ^ group.y * 19349663u) * 2654435761u;
  pixels[y * width + x] = as_uchar4(hash >> 8 | 0xff404040);
}
