// Kernels too long to write out, with the signature of those in memory.cl.
const kernel = (name, body) => `kernel void ${name}(global uint *out, global uint *a, global uint *b) {
  local uint shared[64];
  uint id = get_global_id(0), lid = get_local_id(0), x = a[id];
  ${body}
  out[id] = x;
}\n`;

const repeat = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('\n');
const MIX = 'shared[lid] = x; barrier(CLK_LOCAL_MEM_FENCE); x = x * 3 + shared[lid ^ 1]; barrier(CLK_LOCAL_MEM_FENCE);';

export const GENERATED = [
  kernel(
    'deeply_nested_ifs',
    repeat(70, (i) => `if (b[id + ${i}] % 97) { out[256 + id] += ${i};`) + repeat(70, (i) => `x = x * 3 + ${i}; }`),
  ),
  kernel(
    'loops_deep_inside',
    repeat(48, (i) => `if (b[id + ${i}] % 97) {`) +
      repeat(4, (i) => `for (uint i${i} = 0; i${i} < 1 + b[id + ${i}] % 3; i${i}++) {`) +
      'x = x * 5 + atomic_cmpxchg(a + id, x, 1); if (x % 61 == 0) goto done; if (x % 67 == 0) return;' +
      repeat(4, (i) => `if (x % 7 == ${i}) break; }`) +
      repeat(48, (i) => `x = x * 3 + ${i}; }`) +
      'x++; done:',
  ),
  kernel(
    'long_chain_of_else_if',
    repeat(200, (i) => `if (b[id] % 210 == ${i}) out[256 + id + ${i % 7} * 256] = ${i + 1}; else`) + ' x = 1;',
  ),
  kernel(
    'large_switch_in_a_loop',
    `for (uint i = 0; i < 3 * get_work_dim(); i++) { switch (b[id + i] % 110) {
      ${repeat(100, (i) => `case ${i}: x = x * 7 + a[${i}]; ${['break;', '', 'continue;'][i % 3]}`)}
    } x ^= i; }`,
  ),
  kernel(
    'barrier_deep_inside',
    repeat(56, (i) => `if (b[${i}] != ${i}) {`) + MIX + repeat(56, (i) => `x = x * 3 + ${i}; }`),
  ),
  `constant uint large_table[] = {${repeat(20000, (i) => `${Math.imul(i, 2654435761) >>> 0}u,`)}};`,
  kernel('large_constant_table', 'x = large_table[x % 20000];'),
].join('');
