// Kernels too long to write out, with the signature of those in memory.cl.
const kernel = (name, body) => `kernel void ${name}(global uint *out, global uint *a, global uint *b) {
  local uint shared[64];
  uint id = get_global_id(0), lid = get_local_id(0), x = a[id];
  ${body}
  out[id] = x;
}\n`;

const repeat = (count, text) => Array.from({ length: count }, (_, i) => text(i)).join('\n');
const MIX = 'shared[lid] = x; barrier(CLK_LOCAL_MEM_FENCE); x = x * 3 + shared[lid ^ 1]; barrier(CLK_LOCAL_MEM_FENCE);';

const STIR = 'last = sum0; sum0 = sum1; sum1 = sum2; sum2 = sum3; sum3 = last.s123456789abcdef0; sum3.s0 += x;';

/** A run of arithmetic on doubles, in which some work-items meet an overflow or a subnormal number. */
const DOUBLES =
  '{ double d = as_double(upsample(x & 0x7fefffff, id)); x ^= as_ulong((d + d) / (1 + x % 9) + d) >> 30; }';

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
  kernel(
    'many_results_of_branches_and_loops',
    `x = b[id]; uint16 ${repeat(4, (k) => `sum${k} = x + ${k},`)} last;` +
      repeat(24, (i) => `if (b[${i}] % 3) { ${STIR} out[256 + id]++; }`) +
      repeat(4, (i) => `for (uint i = 0; i < b[${i}] % 3; i++) { if (sum0.s0 % 5 == 0) break; ${STIR} }`) +
      `if (b[0] != 1) { ${MIX} } last = sum0 ^ sum1 ^ sum2 ^ sum3; vstore8(last.lo + last.hi * 3, id, out + 1024);`,
  ),
  '__attribute__((noinline)) uint own_id(void) { return get_global_id(0) + get_local_id(0); }\n',
  kernel(
    'private_array_at_the_limit',
    'uint own[2048]; for (uint i = 0; i < 2048; i++) own[i] = a[i] + id; x = own[x % 2048] + own_id();',
  ),
  kernel(
    'doubles_beside_a_full_private_array',
    `uint own[2044]; for (uint i = 0; i < 2044; i++) own[i] = a[i] + id; x = own[x % 2044]; ${DOUBLES}`,
  ),
  kernel('doubles_deep_inside', repeat(70, (i) => `if (b[id + ${i}] % 97) {`) + DOUBLES + repeat(70, () => 'x++; }')),
  kernel('doubles_between_barriers', `if (b[0] == id) return; for (uint i = 0; i < 3; i++) { ${DOUBLES} ${MIX} }`),
  `constant uint large_table[] = {${repeat(20000, (i) => `${Math.imul(i, 2654435761) >>> 0}u,`)}};`,
  kernel('large_constant_table', 'x = large_table[x % 20000];'),
].join('');

/** SwiftShader would take many minutes over these, so they are only given to the WGSL compiler. */
export const HUGE = {
  'a thousand states': kernel(
    'k',
    repeat(48, (i) => `if (b[${i}] != ${i}) {`) +
      'for (uint i = 0; i < get_work_dim(); i++) { for (uint j = 0; j < b[i]; j++) { for (uint k = 0; k < b[j]; k++) {' +
      repeat(1100, (i) => `if (x & ${1 << (i % 8)}) out[256 + id] = ++x;`) +
      '}}}' +
      repeat(48, () => 'x++; }'),
  ),
  'a thousand loops': kernel(
    'k',
    repeat(1100, (i) => `for (uint i = 0; i < b[${i}]; i++) x = x * 3 + a[i];`),
  ),
  'an unrolled stencil with edge tests': kernel(
    'k',
    `float4 sum = 0; ${repeat(729, (i) => `if (id + ${i} < x) sum += vload4(id + ${i}, (global float *)b);`)} x = length(sum);`,
  ),
};
