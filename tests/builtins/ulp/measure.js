// Runs a math function on a device, and has judge.c find its worst error.
import { execFileSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { argumentsFor, FORMATS } from './arguments.js';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Returns the program's path. */
export function buildJudge() {
  const folder = here('../../../build/tests/builtins');
  const [draft, path] = [join(folder, `judge-${process.pid}`), join(folder, 'judge')];
  mkdirSync(folder, { recursive: true });
  execFileSync('cc', ['-std=c11', '-O1', here('judge.c'), here('references.c'), '-lm', '-o', draft]);
  renameSync(draft, path);
  return path;
}

async function evaluate(cl, { call, isInteger }, type, { x, y, z, n }, options) {
  const stored = type === 'half' ? 'float' : type;
  const { kernels } = await cl.build(
    `kernel void evaluate(global const ${stored} *xs, global const ${stored} *ys, global const ${stored} *zs,
                          global const int *ns, global ${isInteger ? 'int' : stored} *results) {
      size_t i = get_global_id(0);
      ${type} x = xs[i], y = ys[i], z = zs[i], t;
      int n = ns[i], k;
      results[i] = ${call};
    }`,
    { options },
  );
  const buffers = [x, y, z, n].map((array) => cl.buffer(array));
  buffers.push(cl.buffer(isInteger ? Int32Array : FORMATS[type].Array, x.length));
  await kernels.evaluate({ global: x.length }, ...buffers);
  const results = await buffers.at(-1).read();
  for (const buffer of buffers) buffer.release();
  return results;
}

/** Resolves to the worst error in ULP, and a sentence on where it is. */
export async function measure(cl, judge, definition, type, { count, options = '' }) {
  const inputs = argumentsFor(definition, type, count);
  const results = await evaluate(cl, definition, type, inputs, options);
  const columns = [inputs.x, inputs.takesInteger ? inputs.n : inputs.y, inputs.z, results];
  const input = new Float64Array(4 * results.length).map((_, i) => columns[i % 4][i >> 2]);
  const subnormals = cl.device.type === 'gpu' && type === 'float' ? 'flushes' : 'keeps';
  const verdict = execFileSync(judge, [definition.reference, type, subnormals], { input, encoding: 'utf8' });
  const [error, index, expected] = verdict.trim().split(' ');
  const [x, y, z, result] = columns.map((column) => (Object.is(column[index], -0) ? '-0' : column[index]));
  return { error: Number(error), where: `${definition.call} of ${x}, ${y}, ${z} is ${result}, for ${expected}` };
}
