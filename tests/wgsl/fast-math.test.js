// A model of a driver that compiles shaders with fast math, as Metal does: the shader as C++, under -ffast-math.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import which from 'which';
import { temporaryFolder } from '../support/paths.js';
import { execute, succeeded, wasmcl } from '../support/programs.js';
import { FLOAT_CASES, sourceOf } from './numbers.js';
import { expectEqual } from './support.js';

const compiler = ['clang++', 'c++'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

const PRELUDE = `
  #include <cmath>
  #include <cstdio>
  #include <cstring>
  using u32 = unsigned; using i32 = int; using f32 = float;
  using std::abs, std::sqrt, std::floor, std::ceil, std::trunc, std::fma;
  template <class To, class From> To bitcast(From x) { To y; memcpy(&y, &x, 4); return y; }
  template <class T> T select(T no, T yes, bool test) { return test ? yes : no; }
  template <class T> T min(T x, T y) { return y < x ? y : x; }
  template <class T> T max(T x, T y) { return y > x ? y : x; }
  #define round(x) std::nearbyint(x)
  #define inverseSqrt(x) (1 / sqrt(x))
  #define countLeadingZeros(x) (u32)(x ? __builtin_clz(x) : 32)
  struct vec3u { u32 x, y, z; };
  struct vec2f { f32 x, y; vec2f(f32 x = 0, f32 y = 0) : x(x), y(y) {} };
  struct { vec3u first_item; u32 work_dim, zero_bits; f32 zero; } launch;
  f32 xs[1 << 12], ys[1 << 12], zs[1 << 12], out[1 << 17];`;

/** Knows only what scalar float kernels need. Their one table, for huge angles, is left empty. */
function toCpp(shader) {
  const code = shader
    .slice(shader.indexOf('\nfn main'))
    .replace(/@builtin\(\w+\) /g, '')
    .replace(/(?<![\w.]|e[+-])(\d+)f\b/g, '$1.f')
    .replace(/\b(\d+)i\b/g, '$1')
    .replace(/^fn (\w+)\(([^)]*)\)(?: -> (\w+))?/gm, (_, name, list, type = 'void') => {
      return `static ${type} ${name === 'main' ? 'entry' : name}(${list.replace(/(\w+): (\w+)/g, '$2 $1')})`;
    })
    .replace(/\bvar (\w+): (\w+);/g, '$2 $1 = 0;')
    .replace(/\b(let|var) /g, 'auto ')
    .replace(/\b(if|switch) (.*?) \{/g, '$1 ($2) {')
    .replace(/\bloop \{/g, 'for (;;) {');
  const declarations = code.match(/^static .*?\)/gm).join(';\n');
  return `${PRELUDE}\nu32 constants[64];\n${declarations};\n${code}`;
}

async function runModel(formulas, inputs, preamble, mode) {
  const [folder, length] = [temporaryFolder(), inputs[0].length];
  const [kernel, model, program] = ['k.cl', 'k.cpp', 'k'].map((name) => join(folder, name));
  writeFileSync(kernel, sourceOf('float', formulas, length, preamble));
  const shader = succeeded(await wasmcl(['compile', kernel, '--emit', 'wgsl']));
  const words = inputs.flatMap((data) => [...new Uint32Array(data.buffer)]);
  writeFileSync(
    model,
    `${toCpp(shader)}
    volatile u32 words[] = {${words}}, zero = 0;
    int main() {
      launch = {{zero, zero, zero}, zero + 1, zero, bitcast<f32>(zero)};
      for (u32 i = 0; i < ${3 * length}; i++) (i < ${length} ? xs : i < ${2 * length} ? ys : zs)[i % ${length}] = bitcast<f32>(words[i]);
      for (u32 i = zero; i < ${length}; i++) entry({i, 0, 0});
      for (u32 i = zero; i < ${formulas.length * length}; i++) printf("%u ", ((volatile u32 *)out)[i]);
    }`,
  );
  const flags = ['-std=c++17', '-O2', ...mode, '-fno-strict-aliasing', '-fno-tree-slp-vectorize', '-w'];
  succeeded(await execute(compiler, [...flags, model, '-o', program]));
  return new Float32Array(
    Uint32Array.from(
      succeeded(await execute(program, []))
        .trim()
        .split(' '),
    ).buffer,
  );
}

for (const { name, makeOperands, formulas, preamble, comparesNan } of FLOAT_CASES) {
  const mode = comparesNan ? ['-ffast-math', '-fno-finite-math-only'] : ['-ffast-math'];
  test(`under fast math, ${name}`, { skip: !compiler && 'no C++ compiler is installed' }, async () => {
    const [inputs, texts] = [makeOperands(), Object.keys(formulas)];
    const actual = await runModel(texts, inputs, preamble, mode);
    const failures = texts.flatMap((text, k) => {
      const expected = inputs[0].map((x, i) => formulas[text](x, inputs[1][i], inputs[2][i]));
      const describe = (i) => `${text} of ${inputs.map((data) => data[i]).join(', ')}`;
      try {
        return expectEqual(actual.subarray(k * expected.length, (k + 1) * expected.length), expected, describe) ?? [];
      } catch (error) {
        return error.message;
      }
    });
    assert.deepEqual(failures, []);
  });
}
