// Kernels as books and forums print them, and the inputs that the playground makes for them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DEVICES } from '../support/devices.js';
import {
  columnsOf,
  inputsOf,
  openPlayground,
  paste,
  pixelAt,
  ran,
  rowsOf,
  setInputs,
  settled,
  sourceOf,
} from './playground-page.js';

const sum = (numbers) => numbers.reduce((a, b) => a + b);
const matrixOf = async (page, buffer) => (await rowsOf(page, buffer)).slice(1).map((row) => row.map(Number));

/** Each runs with no input set, and `check` tests its results against its inputs. */
const PASTED = {
  'a reduction with scratch memory': {
    source: `__kernel void reduce(__global float* g_idata, __global float* g_odata, unsigned int n, __local float* sdata) {
      unsigned int tid = get_local_id(0), i = get_global_id(0);
      sdata[tid] = (i < n) ? g_idata[i] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (unsigned int s = get_local_size(0) / 2; s > 0; s >>= 1) {
        if (tid < s) sdata[tid] += sdata[tid + s];
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      if (tid == 0) g_odata[get_group_id(0)] = sdata[0];
    }`,
    async check(page) {
      const { g_odata } = await columnsOf(page);
      assert.equal(g_odata.length, 16);
      assert.equal(g_odata[0], sum((await columnsOf(page, 'g_idata')).g_idata));
    },
  },
  'a transpose whose host defines its type and its tile': {
    source: `__kernel void transpose(__global const REAL *in, __global REAL *out, const int rows, const int cols) {
      __local REAL tile[TS][TS + 1];
      int x = get_local_id(0), y = get_local_id(1), gx = get_group_id(0) * TS, gy = get_group_id(1) * TS;
      tile[y][x] = in[(gy + y) * cols + gx + x];
      barrier(CLK_LOCAL_MEM_FENCE);
      out[(gx + y) * rows + gy + x] = tile[x][y];
    }`,
    log: /'REAL' is not defined[^]*-D TS=16/,
    async check(page) {
      const [after, before] = [await matrixOf(page), await matrixOf(page, 'in')];
      for (let y = 0; y < 24; y++) for (let x = 0; x < 24; x++) assert.equal(after[y][x], before[x][y]);
    },
  },
  'a matrix times a vector, with a row for each work-item': {
    source: `kernel void gemv(global const float *A, global const float *x, global float *y, int n) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += A[get_global_id(0) * n + k] * x[k];
      y[get_global_id(0)] = sum;
    }`,
    async check(page, device) {
      await ran(page, device, () => setInputs(page, { A: 'floor(i / n)', x: '1' }));
      (await columnsOf(page)).y.forEach((value, row) => assert.equal(value, 1024 * row));
    },
  },
  'a stencil with no test at its ends': {
    source: `kernel void smooth(global const int *in, global int *out) {
      int i = get_global_id(0);
      out[i] = in[i - 1] + in[i + 1];
    }`,
    log: /:3:\d+: warning: the kernel reaches before the start of 'in'/,
    async check(page) {
      const [{ out }, { in: before }] = [await columnsOf(page), await columnsOf(page, 'in')];
      for (let i = 1; i < 63; i++) assert.equal(out[i], before[i - 1] + before[i + 1]);
    },
  },
  'one that a single work-item runs': {
    source:
      'kernel void total(global const int *data, int count, global int *sum) { for (int i = 0; i < count; i++) *sum += data[i]; }',
    async check(page) {
      assert.deepEqual((await columnsOf(page)).sum, [sum((await columnsOf(page, 'data')).data)]);
    },
  },
  'one that inverts an image through a sampler': {
    source: `__kernel void invert(__read_only image2d_t src, __write_only image2d_t dst, sampler_t s) {
      int2 at = (int2)(get_global_id(0), get_global_id(1));
      write_imagef(dst, at, (float4)(1 - read_imagef(src, s, at).xyz, 1));
    }`,
    async check(page) {
      const after = await pixelAt(page, 100, 60);
      await page.selectOption('#shown', 'src');
      const [r, g, b] = await pixelAt(page, 100, 60);
      assert.ok(r !== b);
      assert.deepEqual(after, [255 - r, 255 - g, 255 - b, 255]);
    },
  },
  'one whose pixels are three bytes each': {
    source: `kernel void grey(global const uchar *rgb, global uchar *grey, int w, int h) {
      int i = get_global_id(1) * w + get_global_id(0);
      grey[i] = (rgb[3 * i] + rgb[3 * i + 1] + rgb[3 * i + 2]) / 3;
    }`,
    async check(page) {
      const after = await pixelAt(page, 100, 60);
      await page.selectOption('#shown', 'rgb');
      const mean = Math.floor(sum((await pixelAt(page, 100, 60)).slice(0, 3)) / 3);
      assert.deepEqual(after, [mean, mean, mean, 255]);
    },
  },
  'one with a required group, a typedef and vectors of three': {
    source: `#define W 24
      typedef double real;
      __kernel __attribute__((reqd_work_group_size(W, 1, 1))) void norm(__constant float3 *p, __global real *d) {
        d[get_global_id(0)] = length(p[get_global_id(0)]);
      }`,
    async check(page) {
      const { d, ...p } = await columnsOf(page);
      d.forEach((value, i) => assert.ok(Math.abs(value - Math.hypot(p['p.x'][i], p['p.y'][i], p['p.z'][i])) < 1e-5));
    },
  },
};

for (const device of DEVICES) {
  test(`pasted kernels run as they are (${device})`, async (t) => {
    const page = await openPlayground(t, device);
    for (const [name, { source, log = /^$/, check }] of Object.entries(PASTED)) {
      await t.test(name, async () => {
        assert.match(await ran(page, device, () => paste(page, source)), log);
        await check(page, device);
      });
    }
  });

  test(`every kind of input can be edited (${device})`, async (t) => {
    const page = await openPlayground(t, device);
    const source = `typedef struct { char tag; struct { float3 at; } inner; ulong id; short list[2]; } Item;
      kernel void k(global Item *items, Item model, global half *halves, local int *scratch,
                    read_only image1d_t ramp, sampler_t how, global float *seen) {
        int i = get_global_id(0);
        scratch[get_local_id(0)] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        items[i].inner.at += model.inner.at;
        items[i].id += model.id;
        items[i].list[1] = scratch[1] + model.list[1];
        vstore_half(2 * vload_half(i, halves), i, halves);
        seen[i] = read_imagef(ramp, how, 0.5f).x;
      }`;
    await ran(page, device, () => paste(page, source));
    const inputs = {
      ...{ '@global': '4', '@local': '2', 'scratch@length': '2', halves: '-0.75, 1000.5' },
      ...{ 'items.tag': '-i', 'items.inner.at': '10 * i + lane', 'items.id': 'i', 'items.list': '[7 8]' },
      ...{ 'model.inner.at': '0.5f, 0, -1', 'model.id': '18446744073709551000', 'model.list': '0, 0x10' },
      ...{
        'ramp@size': '2',
        'ramp@format': 'r float32',
        ramp: '2, 4',
        'how@coordinates': 'normalized',
        'how@filter': 'linear',
      },
    };
    await ran(page, device, () => setInputs(page, inputs));
    assert.deepEqual((await columnsOf(page, 'seen')).seen, [3, 3, 3, 3]);
    assert.deepEqual((await columnsOf(page, 'halves')).halves, [-1.5, 2001, -1.5, 2001]);
    assert.deepEqual((await rowsOf(page, 'items'))[4], ['-3', '30.5', '31', '31', '18446744073709551003', '7', '19']);
  });
}

test('a bad input is named, and an edited one is never overruled', async (t) => {
  const page = await openPlayground(t, 'cpu');
  const problems = [
    ['x', 'alert(1)', /value of 'x': "alert" is none of the functions/],
    ['x', '1 +', /expected a number at the end/],
    ['a', 'constructor', /"constructor" has no value here/],
    ['a', 'a + 1', /depends on itself/],
    ['x@length', '2 ** 30', /more than 256 MiB/],
    ['@global', '0', /0 is not from 1/],
  ];
  for (const [field, text, message] of problems) {
    assert.match(await settled(page, () => setInputs(page, { a: '', x: '', 'x@length': '', [field]: text })), message);
    assert.equal(await page.getAttribute('#form [aria-invalid]', 'name'), field);
  }
  assert.match(
    await settled(page, () => setInputs(page, { '@global': '', 'x@length': '100' })),
    /of argument 'x', whose size is 400/,
  );
  await ran(page, 'cpu', () => page.click('#reset'));
  // What is typed while a run is on its way stays.
  const typed = await page.locator('[name=a]').evaluate(async (input) => {
    document.getElementById('run').click();
    Object.assign(input, { value: '3' }).dispatchEvent(new Event('input'));
    await new Promise((resolve) =>
      new MutationObserver(resolve).observe(document.getElementById('results'), { attributeFilter: ['data-frames'] }),
    );
    return input.value;
  });
  assert.equal(typed, '3');
  // Renaming the kernel keeps its inputs.
  await page.focus('.cm-content');
  for (const key of ['ControlOrMeta+Home', ...Array(12).fill('ArrowRight'), 'd']) await page.keyboard.press(key);
  await page.waitForSelector('[name="@kernel"] >> text=dsaxpy', { state: 'attached' });
  await settled(page);
  assert.equal((await inputsOf(page)).a, '3');
});

test('what print does to a listing is undone as it is pasted', async (t) => {
  const page = await openPlayground(t, 'cpu');
  const clean =
    'kernel void k(global float *x) { // “as is”\n  x[get_global_id(0)] = -1; if (!get_global_id(0)) printf("a−b");\n}';
  const listings = [
    clean.replace('-1', '−1').replace('float *', 'ﬂoat\u00a0∗').replaceAll('\n', '\r\n'),
    clean
      .split('\n')
      .map((line, i) => `${i + 9} ${line}`)
      .join('\n'),
    `const char *source =\n${clean
      .split('\n')
      .map((line) => JSON.stringify(`${line}\n`))
      .join(' \\\n')};`,
    `\`\`\`c\n${clean}\n\`\`\``,
  ];
  for (const listing of listings) {
    assert.equal(await ran(page, 'cpu', () => paste(page, listing)), 'a−b');
    assert.equal((await sourceOf(page)).trimEnd(), clean);
  }
});
