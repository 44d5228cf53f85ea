import assert from 'node:assert/strict';
import { after, describe, it } from 'node:test';
import { createContext } from 'wasmcl';
import { DEVICES } from '../support/devices.js';

// The arguments of a call, and its output by C99 7.19.6.1 and OpenCL C 6.15.14.
const CALLS = [
  ['"plain 100%%"', 'plain 100%'],
  ['"%d %i %u %o %x %#X", -one, 42, -1, 8, 255, 255', '-1 42 4294967295 10 ff 0XFF'],
  ['"[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d]", one, 2, 3, 4, 5, 6', '[    1] [2    ] [00003] [+4] [ 5] [006]'],
  ['"%hhd %hhu %hd %hx", 200 * one, -1, 40000, -1', '-56 255 -25536 ffff'],
  ['"%ld %lu %lx", -5000000000L * one, ULONG_MAX, 1L << 40', '-5000000000 18446744073709551615 10000000000'],
  ['"%zu %zx %td", sizeof(float4) * one, (size_t)255, (ptrdiff_t)-one', '16 ff -1'],
  ['"%d %d %d", (char)-one, (uchar)200, one > 0', '-1 200 1'],
  ['"%f %.2f %8.3e %G %g", 1.5f * one, 2.675, 12345.678f, 1e-10, 100.0f', '1.500000 2.67 1.235e+04 1E-10 100'],
  ['"%a %f %F %f", 0.75f * one, INFINITY, -INFINITY, NAN', '0x1.8p-1 inf -INF nan'],
  ["\"%c%3c|%-3c|\", 'a' * one, 'b', 'c'", 'a  b|c  |'],
  ['"%s [%6s] [%-4.2s]", one ? "yes" : "no", "right", "left"', 'yes [ right] [le  ]'],
  ['"%*d|%.*f", 4, one, 1, 2.25', '   1|2.2'],
  ['"%v4hld", (int4)(one, -2, 3, 4)', '1,-2,3,4'],
  ['"%v3hhd %v2hhu %#v2hx", (char3)(-one, 2, -3), (uchar2)(200, 1), (short2)(-1, 16)', '-1,2,-3 200,1 0xffff,0x10'],
  [
    '"%2.1v4hlf|%v2lg|%v2ld", (float4)(one, 2, 3, 4), (double2)(0.5, 1e100), (long2)(-1, 1L << 32)',
    '1.0,2.0,3.0,4.0|0.5,1e+100|-1,4294967296',
  ],
  ['"%v16hhx", (uchar16)(one, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16)', '1,2,3,4,5,6,7,8,9,a,b,c,d,e,f,10'],
  ['"%g %.2v4hf", 0.1h * one, (half4)(one, -0.25h, 65504, INFINITY)', '0.0999756 1.00,-0.25,65504.00,inf'],
  // These are undefined. Here they do no harm.
  ['"%d and %d %n %q %", one', '1 and %d %n %q %'],
  ['"%s %d", 12345 * one, 2, 3', '(null) 2'],
  ['"%ld %f %lu", -one, 2, 3u', '-1 2.000000 3'],
  [
    '"%ld %d %lli %zd %lx %s", 4000000000u * one, 7, -2, 3000000000u, -1, "end"',
    '4000000000 7 -2 3000000000 ffffffff end',
  ],
  ['"%d %d %u %x %s", -5L * one, 7, sizeof(int), (1L << 32) + 10, "end"', '-5 7 4 a end'],
  ['"%v2ld %v2hld %d", (uint2)(4000000000u, one), (long2)(-1, 2), 7', '4000000000,1 -1,2 7'],
];

for (const device of DEVICES) {
  describe(`printf (${device})`, async () => {
    let output = '';
    const cl = await createContext({ device, onPrintf: (text) => (output += text) });
    after(() => cl.release());

    async function print(body, global) {
      output = '';
      const { kernels } = await cl.build(`kernel void k(global int *results, int one) { ${body} }`);
      const results = cl.buffer(Int32Array, global);
      await kernels.k({ global }, results, 1);
      await cl.finish();
      return { results: await results.read(), lines: output.split('\n').slice(0, -1) };
    }

    it('formats every conversion', async () => {
      const { lines } = await print(CALLS.map(([call]) => `printf(${call}); printf("\\n");`).join('\n'), 1);
      assert.deepEqual(
        lines,
        CALLS.map(([, text]) => text),
      );
    });

    it('prints text from every address space', async () => {
      const body = `local char shared[3]; shared[0] = 'l'; shared[1] = 'o'; shared[2] = 0;
        char own[] = "private", unended[2] = {'a', 'b'};
        results[0] = 'g' | 'l' << 8;
        printf("%s|%5s|%*d|%s|%.2s|%.*s|%s|%zu\\n", own + one, shared, 2, 7, (global char *)results, unended, one, own,
               (global char *)0, 1UL << 40);`;
      assert.deepEqual((await print(body, 1)).lines, ['rivate|   lo| 7|gl|ab|p|(null)|1099511627776']);
    });

    it('prints whole records until the buffer is full, and then returns -1', async () => {
      // The arguments that are not printed fill the buffer sooner.
      const body = `int i = get_global_id(0); long16 ballast = i;
        results[i] = printf("%d %v16hld\\n", i, (int16)i, ballast, ballast, ballast, ballast);`;
      const { results, lines } = await print(body, 40_000);
      const printed = [...results.keys()].filter((i) => results[i] === 0);
      assert.ok(printed.length > 1000 && results.includes(-1));
      assert.deepEqual(lines.sort(), printed.map((i) => `${i} ${Array(16).fill(i)}`).sort());
    });
  });
}
