// Random structs and unions, laid out here and by Clang for 32-bit SPIR.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { contextOn } from '../support/devices.js';
import { askClang } from './clang.js';

const SEED = Number(process.env.SEED ?? 1);
const RECORDS = 300;

function generate(seed) {
  let state = seed;
  const below = (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
  const pick = (choices) => choices[below(choices.length)];
  const sometimes = (odds, text) => (below(odds) ? '' : text);
  const attributes = () =>
    sometimes(6, ' __attribute__((packed))') + sometimes(6, ` __attribute__((aligned(${2 ** below(7)})))`);
  const declarations = [
    'typedef int __attribute__((aligned(2))) loose;',
    'typedef short tight __attribute__((aligned(16)));',
    'enum __attribute__((packed)) small { A = -1, B = 300 };',
  ];
  const numbers = ['char', 'ushort', 'int', 'ulong', 'float', 'double'];
  const others = ['bool', 'size_t', 'global int *', 'loose', 'tight', 'enum small'];
  const records = [];
  const queries = [];
  const field = (name) => {
    const vector = pick(numbers) + pick([2, 3, 4, 8, 16]);
    const type = pick([pick(numbers), pick(numbers), vector, pick(others), pick(records.slice(0, 40)) ?? 'char']);
    return `${type} ${name}${type === 'tight' ? '' : sometimes(4, `[${below(4)}]`)}${attributes()};`;
  };
  for (let i = 0; i < RECORDS; i++) {
    const type = `${pick(['struct', 'struct', 'union'])} r${i}`;
    const names = Array.from({ length: 1 + below(5) }, (_, k) => `f${k}`);
    const fields = names.map((name) => (below(8) ? field(name) : `struct { char ${name}_; ${field(name)} };`));
    const definition = `${type} { ${fields.join(' ')} }${attributes()};`;
    declarations.push(below(6) ? definition : `#pragma pack(push, ${2 ** below(5)})\n${definition}\n#pragma pack(pop)`);
    records.push(type);
    queries.push(
      `sizeof(${type})`,
      `__alignof__(${type})`,
      ...names.map((name) => `__builtin_offsetof(${type}, ${name})`),
    );
  }
  return { declarations: declarations.join('\n'), queries };
}

it(`lays out ${RECORDS} random records as Clang does (seed ${SEED})`, async () => {
  const { declarations, queries } = generate(SEED);
  const cl = await contextOn('cpu');
  const { kernels } = await cl.build(`${declarations}
    constant uint answers[] = {${queries.join(',')}};
    kernel void copy(global uint *out) { out[get_global_id(0)] = answers[get_global_id(0)]; }`);
  const out = cl.buffer(Uint32Array, queries.length);
  kernels.copy({ global: queries.length }, out);
  const answers = await out.read();
  const assertions = queries.map((query, i) => `_Static_assert(${query} == ${answers[i]}, "");`);
  const { status, stderr } = await askClang([declarations, ...assertions].join('\n'), ['-w']);
  assert.equal(status, 0, stderr);
});
