import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { StructArray } from 'wasmcl';
import { contextOn, describeOnEachDevice } from '../support/devices.js';
import { temporaryFolder } from '../support/paths.js';
import { succeeded, wasmcl } from '../support/programs.js';

const SOURCE = `
typedef struct { float3 at; long id; } Body;
typedef Body Planet;
struct Cell { char tag; double weight; };
typedef struct __attribute__((packed)) { uchar a; int b; ushort c; } Packed;
typedef union { uint whole; float real; uchar bytes[4]; } Word;
typedef struct { struct Cell cells[2]; struct { short x, y; }; Word word; ulong2 big; } Nest;
struct Opaque;
kernel void move(global Body *b, float3 by) { b[get_global_id(0)].at += by; b[get_global_id(0)].id *= -2; }
kernel void last(global Planet *out, Body b, local Body *scratch) { *scratch = b; *out = *scratch; }
kernel void packed(global void *bytes) { global Packed *p = bytes; p += get_global_id(0); p->b += p->a * p->c; }
kernel void nest(global Nest *n, constant struct Cell *cell) {
  n->cells[1] = *cell, n->y = n->x - 1, n->word.real *= 2, n->big.y += n->cells[0].tag;
}
kernel void sizes(global int *out) {
  Nest n;
  vstore4((int4)(sizeof(Body), sizeof(Packed), sizeof(Nest), (char *)&n.big - (char *)&n), 0, out);
}`;

const ONE = { global: 1 };
const body = (i) => ({ at: [i, 2 * i, 0.5], id: BigInt(i) });

describeOnEachDevice('structs', async (cl) => {
  const { kernels, types } = await cl.build(SOURCE);

  test('a program gives its types, laid out as its kernels have them', async () => {
    assert.deepEqual(Object.keys(types), ['Body', 'Planet', 'Cell', 'Packed', 'Word', 'Nest']);
    const out = cl.buffer(Int32Array, 4);
    kernels.sizes(ONE, out);
    const { Body, Packed, Nest } = types;
    assert.deepEqual([...(await out.read())], [Body.size, Packed.size, Nest.size, Nest.fields.at(-1).offset]);
    assert.deepEqual(kernels.move.parameters[0].layout, Body);
    assert.deepEqual(
      kernels.nest.parameters.map(({ readOnly }) => readOnly),
      [false, true],
    );
  });

  test('buffers are written and read as objects, in part too', async () => {
    const bodies = cl.buffer(types.Body, [0, 1, 2, 3].map(body));
    assert.deepEqual([bodies.length, bodies.byteLength], [4, 128]);
    bodies.write([body(7)], { offset: 2 });
    kernels.move({ global: 4 }, bodies, [1, 0, 0]);
    const moved = (i) => ({ at: [i + 1, 2 * i, 0.5], id: BigInt(-2 * i) });
    assert.deepEqual([...(await bodies.read())], [0, 1, 7, 3].map(moved));
    const into = new StructArray(types.Body, 2);
    assert.equal(await bodies.read({ offset: 1, into }), into);
    assert.deepEqual([into.at(0), into.at(-1), into.at(2)], [moved(1), moved(7), undefined]);
    assert.equal((await bodies.read({ offset: 4 })).length, 0);
  });

  test('an element that was read can be passed by value', async () => {
    const out = cl.buffer(types.Body, 1);
    kernels.last(ONE, out, (await cl.buffer(types.Planet, [body(5)]).read()).at(0), cl.local(types.Body, 1));
    assert.deepEqual([...(await out.read())], [body(5)]);
  });

  test('fill, copyTo, subarray and as work at any size of element', async () => {
    const [some, more] = [cl.buffer(types.Packed, 3), cl.buffer(types.Packed, 130)];
    some.fill({ a: 2, b: -1, c: 300 });
    kernels.packed({ global: 2 }, some);
    some.copyTo(more, { offset: 127 });
    assert.deepEqual((await more.subarray(128).read()).field('b'), Int32Array.of(599, -1));
    assert.deepEqual((await some.as(Uint8Array).as(types.Packed).read()).at(0), { a: 2, b: 599, c: 300 });
    assert.deepEqual((await more.read()).at(0), { a: 0, b: 0, c: 0 });
  });

  test('inner structs, arrays, nameless members and unions come back', async () => {
    const cell = (tag) => ({ tag, weight: tag / 3 });
    const given = { cells: [cell(-3), cell(0)], x: 5, y: 0, word: { real: 1 }, big: [2n ** 64n - 1n, 4] };
    const nest = cl.buffer(types.Nest, [given]);
    kernels.nest(ONE, nest, cl.buffer(types.Cell, [cell(9)]));
    const result = await nest.read();
    const word = { whole: 0x40000000, real: 2, bytes: [0, 0, 0, 64] };
    assert.deepEqual(result.at(0), { cells: [cell(-3), cell(9)], x: 5, y: 4, word, big: [2n ** 64n - 1n, 1n] });
    assert.deepEqual([result.field('cells.tag'), result.field('y')], [Int8Array.of(-3, 9), Int16Array.of(4)]);
    assert.deepEqual(new StructArray(types.Nest, [...result]).bytes, result.bytes);
  });

  test('many elements go both ways as columns', async () => {
    const length = 100_000;
    const places = Float32Array.from({ length: 3 * length }, (_, i) => i);
    const structs = new StructArray(types.Body, length).fill(body(1));
    structs.setField('at', places);
    const bodies = cl.buffer(structs);
    kernels.move({ global: length }, bodies, [1, 1, 1]);
    const result = await bodies.read();
    assert.deepEqual(
      result.field('at'),
      places.map((x) => x + 1),
    );
    assert.deepEqual(result.field('id'), new BigInt64Array(length).fill(-2n));
  });

  test('a buffer is checked against the parameter', async () => {
    const move = (buffer) => kernels.move(ONE, buffer, [0, 0, 0]);
    assert.throws(() => move(cl.buffer(types.Cell, 4)), /b has to be a buffer of Body, but is one of Cell/);
    assert.throws(() => kernels.sizes(ONE, cl.buffer(types.Body, 1)), /of Int32Array, but is one of Body/);
    const other = async (fields) => (await cl.build(`typedef struct { ${fields} } Body;`)).types.Body;
    const stale = cl.buffer(await other('float3 at; double id;'), 1);
    assert.throws(() => move(stale), /another Body, with other fields/);
    await move(cl.buffer(await other('float3 at; long id;'), 1));
    await move(cl.buffer(structuredClone(types.Body), 1));
    await move(cl.buffer(Float32Array, 8));
  });

  test('wrong data is named by its path, and nothing is written', async () => {
    const bodies = cl.buffer(types.Body, [body(1), body(2)]);
    const wrong = [body(3), { at: [1, 2, '3'], id: 0 }];
    assert.throws(() => bodies.write(wrong), /^TypeError: Body\[1\].at\[2\] has to be a number, but is "3"/);
    assert.throws(() => bodies.write([{ at: [1, 2, 3], id: 0.5 }]), /^RangeError: Body\[0\].id has to be a whole/);
    assert.throws(() => bodies.write(body(3)), /has to be an array of Body/);
    assert.throws(() => bodies.write(new Float32Array(8)), /has to be an array of Body/);
    assert.throws(() => bodies.write(new ArrayBuffer(33)), /33 bytes are no whole number of Body/);
    assert.throws(() => bodies.write(new StructArray(types.Cell, 2)), /of type Body, but is of type Cell/);
    assert.throws(() => cl.buffer(types.Missing, 1), /but is undefined/);
    const result = await bodies.read();
    assert.throws(() => result.field('mass'), /Body has no field "mass"/);
    assert.throws(() => result.setField('id', [1n]), /an array of 2/);
    assert.throws(() => result.set(2, body(0)), RangeError);
    assert.deepEqual([...result], [body(1), body(2)]);
  });

  test('an ArrayBuffer and a DataView are data', async () => {
    const { buffer } = Float32Array.of(1, 2, 3);
    assert.deepEqual(await cl.buffer(buffer).read(), new Uint8Array(buffer));
    const floats = cl.buffer(Float32Array, buffer);
    floats.write(new DataView(buffer, 8));
    assert.deepEqual(await floats.read(), Float32Array.of(3, 2, 3));
    const out = cl.buffer(types.Body, 1);
    kernels.last(ONE, out, new StructArray(types.Body, [body(4)]).bytes.buffer, cl.local(32));
    assert.deepEqual((await out.read()).at(0), body(4));
  });
});

const cl = await contextOn('cpu');

test("a union's fields have to agree, and keep a NaN's bits", async () => {
  const { Word } = (await cl.build(SOURCE)).types;
  const [word] = new StructArray(Word, [{ whole: 0xff800123 }]);
  assert.equal(new StructArray(Word, [{ whole: word.whole, real: NaN }]).at(0).whole, 0xff800123);
  assert.throws(() => new StructArray(Word, [{ ...word, real: 1 }]), /exactly one of the fields whole, real, bytes/);
});

test('halves convert as vload_half and vstore_half do', async () => {
  const { kernels } = await cl.build(`
    kernel void widen(global half *h, global double *x) { x[get_global_id(0)] = vload_half(get_global_id(0), h); }
    kernel void narrow(global half *h, global double *x) { vstore_half(x[get_global_id(0)], get_global_id(0), h); }`);
  const half = kernels.widen.parameters[0].layout;
  const all = { global: 65536 };
  const [halves, doubles] = [
    cl.buffer(half, Uint16Array.from(Array(65536).keys()).buffer),
    cl.buffer(Float64Array, 65536),
  ];
  kernels.widen(all, halves, doubles);
  const exact = [...(await doubles.read())];
  assert.deepEqual([...(await halves.read())], exact);
  const ties = exact.map((x, i) => (x + exact[(i + 1) % 65536]) / 2);
  for (const numbers of [exact, ties, ties.map((x) => x * (1 + 2 ** -40)), ties.map((x) => x * 1.0004)]) {
    doubles.write(Float64Array.from(numbers));
    kernels.narrow(all, halves, doubles);
    assert.deepEqual([...new StructArray(half, numbers)], [...(await halves.read())]);
  }
});

test('types come through headers and binaries', async () => {
  const { types } = await cl.build(SOURCE);
  const included = await cl.build('#include <all.h>', { headers: { 'inc/all.h': SOURCE }, options: '-I inc' });
  assert.deepEqual(included.types, types);
  assert.deepEqual((await cl.build(included.binary())).types, types);
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, 'k.cl'), SOURCE);
  succeeded(await wasmcl(['compile', 'k.cl', '--no-binaryen'], { cwd }));
  assert.deepEqual((await cl.build(pathToFileURL(join(cwd, 'k.clbin')))).types, types);
});
