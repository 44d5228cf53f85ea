// Unpacks small pages that are each an LZ4 block. A page's size comes back, or -1 if the block is damaged.
typedef unsigned char u8;
typedef unsigned int u32;

#define MIN_MATCH 4

static u32 read_length(u32 nibble, __global const u8 **src, __global const u8 *src_end) {
  u32 length = nibble;
  if (nibble == 15) {
    u8 more;
    do {
      if (*src == src_end) break;
      more = *(*src)++;
      length += more;
    } while (more == 255);
  }
  return length;
}

static int unpack_block(__global const u8 *src, u32 src_size, __global u8 *page, u32 page_size) {
  __global const u8 *const src_end = src + src_size;
  u32 written = 0;

  while (src < src_end) {
    const u8 token = *src++;

    u32 count = read_length(token >> 4, &src, src_end);
    if (count > (u32)(src_end - src) || count > page_size - written) return -1;
    while (count--) page[written++] = *src++;
    if (src_end - src < 2) break; /* The last sequence has no match. */

    const u32 distance = src[0] | (u32)src[1] << 8;
    src += 2;
    count = read_length(token & 15, &src, src_end) + MIN_MATCH;
    if (distance == 0 || distance > written || count > page_size - written) return -1;
    for (; count; count--, written++) page[written] = page[written - distance];
  }
  return written;
}

__kernel void unpack_pages(__global const u8 *packed, __global const u32 *offsets, __global u8 *pages, u32 page_size,
                           __global int *sizes) {
  const u32 n = get_global_id(0);
  sizes[n] = unpack_block(packed + offsets[n], offsets[n + 1] - offsets[n], pages + n * page_size, page_size);
}
