// The package's declarations, checked whole in projects of each kind.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inPackage } from '../support/paths.js';
import { execute, succeeded } from '../support/programs.js';

const ANYWHERE = `import { createContext, type DeviceBuffer, type Kernel } from 'wasmcl';
  import { reduce, sort } from 'wasmcl/algorithms';
  import plugin from 'wasmcl/plugin';
  using cl = await createContext({ device: 'cpu' });
  using y = cl.buffer(Float32Array, 3);
  const { kernels } = await cl.build<{ scale: Kernel }>(new URL('k.cl', import.meta.url));
  await kernels.scale({ global: [3], signal: AbortSignal.abort() }, 2, [1n, 2n], { x: 1 }, y, cl.local(Int32Array, 4), null);
  export const result: Float32Array<ArrayBuffer> = await y.read();
  // @ts-expect-error: the buffer holds floats
  y.write(new Int32Array(3));
  const x = cl.buffer(new Float32Array(3));
  x.copyTo(y), y.copyTo(x), x.write(new Float32Array(new SharedArrayBuffer(4))), x.write(new ArrayBuffer(4));
  export const all: DeviceBuffer[] = [x, y.subarray(0), cl.buffer(new DataView(new ArrayBuffer(4)))];
  export const halves: Float16Array = await cl.buffer(Float16Array, 2).read();
  export const sums: [number, bigint] = [await reduce(x), await reduce(cl.buffer(BigInt64Array, 1))];
  await sort(x, { values: y });
  plugin.vite({ include: ['.'] });`;

const WITH_CANVASES = `${ANYWHERE}
  const canvas = new OffscreenCanvas(1, 1);
  await cl.draw(canvas, cl.image(new ImageData(await cl.buffer(Uint8ClampedArray, 4).read(), 1)));
  cl.image(canvas, { channels: 'r' }).write(new VideoFrame(canvas));`;

const typeRoots = [inPackage('node_modules/@types'), inPackage('node_modules')];

export const PROJECTS = {
  'a page': [`${WITH_CANVASES} cl.image(document.createElement('video'));`, { lib: ['esnext', 'dom'] }],
  'a worker': [WITH_CANVASES, { lib: ['esnext', 'webworker'] }],
  Node: [ANYWHERE, { lib: ['esnext'], types: ['node'], typeRoots }],
};

/** A page that uses WebGPU's types: those of its `lib`, or else of `types`. */
export const webgpuProject = (types) => [
  `${WITH_CANVASES} cl.gpuDevice?.createBuffer({ size: (await y.toGPUBuffer()).size, usage: 0 });`,
  { lib: ['esnext', 'dom'], types, typeRoots },
];

export async function checkTypes(tsc, app, [source, options]) {
  writeFileSync(join(app, 'typed.ts'), source);
  const strict = { strict: true, skipLibCheck: false, skipDefaultLibCheck: true };
  const compilerOptions = { ...strict, noEmit: true, target: 'es2022', module: 'nodenext', types: [], ...options };
  writeFileSync(join(app, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['typed.ts'] }));
  succeeded(await execute(tsc, ['-p', app]));
}
