// Kernels with one bug each, on the line marked "!"; a race may be found at either of its ends.
// All take the same arguments, and run as one group of 16 items:
// `out` and `in` have 16 words, with in[i] = i; `shared` has 16 words; `none` is null; n is 16.

export const OUT_OF_BOUNDS = {
  'a write one past the end': [
    'out[i + 1] = 1; !',
    /\(15, 0, 0\).* writes 4 bytes at offset 64 of argument 'out', whose size is 64/,
  ],
  'a read before the start': ['out[i] =\n in[i - 1]; !', /\(0, 0, 0\).* reads 4 bytes at offset -4 of argument 'in'/],
  'a loop that goes one too far': [
    'int sum = 0;\nfor (int k = 0; k <= n; k++)\n sum += in[k]; !\nout[i] = sum;',
    /offset 64 of argument 'in'/,
  ],
  'an index from data': [
    'int k = in[i] * in[i];\nif (i == 5) out[k] = 1; !',
    /\(5, 0, 0\).* offset 100 of argument 'out'/,
  ],
  'a vector that straddles the end': [
    'int4 v = vload4(0, in + min(i, 13)); !\nout[i] = v.x + v.w;',
    /reads 16 bytes at offset 52/,
  ],
  'a cast to a wider element': ['if (i <= 8) ((global long *)out)[i] = 1; !', /writes 8 bytes at offset 64/],
  'a byte past the end': ['((global char *)out)[49 + i] = 1; !', /writes 1 byte at offset 64/],
  'a null buffer': ['out[i] =\n none[0]; !', /argument 'none', which is null/],
  'a null pointer': [
    'global int *p = i == 3 ? 0 : out + i;\n*p = 1; !',
    /\(3, 0, 0\).* at address 0x0, which is in no buffer/,
  ],
  'a wild integer as a pointer': ['global int *p = (global int *)(size_t)(in[2] * 8);\n*p = 1; !', /at address 0x10/],
  'an atomic past the end': ['atomic_inc(out + in[i] + 1); !', /offset 64 of argument 'out'/],
  'a private array': [
    'int a[4] = { 0 };\na[i / 3] = 1; !\nout[i] = a[i % 4];',
    /offset (16|20) of private variable 'a', whose size is 16/,
  ],
  'a constant index into a private array': [
    'int a[4] = { 0 };\na[4] = i; !\nout[i] = a[0];',
    /offset 16 of private variable 'a'/,
  ],
  'a private array that is never read': ['int a[4];\na[i] = 1; !', /of private variable 'a'/],
  'a pointer past a scalar': ['int x = i, *p = &x;\nout[i] = p[in[1]]; !', /offset 4 of private variable 'x'/],
  'a constant table': ['out[i] = table[i / 5]; !', /offset 12 of constant variable 'table', whose size is 12/],
  'a local variable': [
    'local int tile[15];\ntile[i] = i; !\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = tile[0];',
    /offset 60 of local variable 'tile'/,
  ],
  'a local argument': [
    'shared[i] = i;\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = shared[i + 1]; !',
    /offset 64 of argument 'shared'/,
  ],
  'a pointer chosen at run time': [
    'global const int *p = i & 1 ? in : out;\nout[i] = p[i == 7 ? n : i]; !',
    /offset 64 of argument 'in'/,
  ],
  'a pointer stepped in a loop': [
    'if (i == 0) for (global int *p = out; p <= out + n; p++)\n *p = 1; !',
    /offset 64 of argument 'out'/,
  ],
  'a struct copied from past the end': [
    'Pair p = ((global const Pair *)in)[i / 2 + 1]; !\nout[i] = p.a + p.b;',
    /offset 64 of argument 'in'/,
  ],
  'an asynchronous copy that is too long': [
    'event_t e = async_work_group_copy(shared, in, n + 1, 0); !\nwait_group_events(1, &e);',
    /offset 64 of argument 'in'/,
  ],
  'a search that finds nothing': ['int k = 0;\nwhile (in[k] != 99) k++; !\nout[i] = k;', /offset 64 of argument 'in'/],
  'an access in a function': ['poke(out, i + 1);', /offset 64 of argument 'out'/],
};

const WAIT = 'barrier(CLK_LOCAL_MEM_FENCE);\n';

export const UNSYNCHRONIZED = {
  'a read with no barrier after the write': [
    'shared[i] = i + 77; !\nout[i] = shared[i ^ 1]; !',
    /of argument 'shared', which work-item \d+ of its group has .* a data race/,
  ],
  'a write with no barrier after the read': [
    `shared[i] = i;\n${WAIT}int x = shared[i ^ 1]; !\nshared[i] = x; !`,
    /of argument 'shared', .* a data race/,
  ],
  'two writes of different values': ['shared[i / 2] = i + 77; !', /writes 4 bytes .* has written with no barrier/],
  'a counter without atomics': [
    `local int count;\nif (i == 0) count = 0;\n${WAIT}count += 1; !\n${WAIT}out[i] = count;`,
    /local variable 'count'.*a data race/,
  ],
  'a write that meets a read of the iteration before': [
    `for (int k = 0; k < n; k++) {\n shared[i] = k + i + 77; !\n ${WAIT} out[i] += shared[15 - i]; !\n}`,
    /of argument 'shared', .* a data race/,
  ],
  'a read after a barrier that the whole group skips': [
    `shared[i] = i + 77; !\nif (n != 16) ${WAIT}out[i] = shared[i ^ 1]; !`,
    /of argument 'shared', .* a data race/,
  ],
  'a barrier under a test of data': [`if (in[i] < 3)\n ${WAIT.trim()} !\nout[i] = 1;`, /only 3 of the 16 work-items/],
  'a barrier under a count that a loop of varying length has left': [
    `int k = 0;\nwhile (k * k < i) k++;\nif (k == 2)\n ${WAIT.trim()} !\nout[i] = k;`,
    /only 3 of the 16 work-items/,
  ],
  'a barrier after a continue': [
    `for (int k = 0; k < n; k++) {\n if (k == 3 && i > 6) continue;\n ${WAIT.trim()} !\n}`,
    /only \d+ of the 16 work-items/,
  ],
  'a barrier under a test of the id': [`if (i < 5)\n ${WAIT.trim()} !\nout[i] = 1;`, /only 5 of the 16 work-items/],
  'a barrier after an early return': [
    `if (i >= 12) return;\n${WAIT.trim()} !\nout[i] = 1;`,
    /only 12 of the 16 work-items/,
  ],
  'a barrier in a loop of varying length': [
    `for (int k = 0; k <= i / 8; k++)\n ${WAIT.trim()} !`,
    /only 8 of the 16 work-items/,
  ],
};

/** Returns the source, and the lines of its bug. */
export function kernelWith(body) {
  const text = `typedef struct { int a, b; } Pair;
constant int table[3] = { 1, 2, 3 };
void poke(global int *p, int k) { p[k] = 1; } ${body.includes(' !\n') || body.endsWith('!') ? '' : '!'}
kernel void planted(global int *out, global const int *in, local int *shared, global int *none, int n) {
int i = get_global_id(0);
${body}
}`;
  const lines = text.split('\n').flatMap((line, index) => (line.endsWith('!') ? [index + 1] : []));
  return { source: text.replace(/!$/gm, ''), lines };
}
