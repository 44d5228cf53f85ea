// The CRC-32 of each packet, by a table of 256 entries.
kernel void checksum(global const uchar *packets, int length, constant uint *table, global uint *sums) {
  size_t id = get_global_id(0);
  uint crc = 0xffffffff;
  for (int i = 0; i < length; i++) crc = table[(crc ^ packets[id * length + i]) & 0xff] ^ (crc >> 8);
  sums[id] = ~crc;
}
