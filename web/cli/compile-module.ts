// Calls tools/precompiler.c.
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { inPackage } from './paths.js';

interface Module {
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  addFunction(callback: (...args: number[]) => unknown, signature: string): number;
  stringToNewUTF8(text: string): number;
  UTF8ToString(address: number): string;
  _malloc(size: number): number;
  _add_input(name: number, options: number, bytes: number, size: number, isSpirv: boolean, read: number): void;
  _make_binary(isLp64: boolean, optimize: number, receive: number): void;
  _show(what: number, receive: number): number;
}

export interface Input {
  name: string;
  options: string;
  bytes: Uint8Array;
  isSpirv: boolean;
}

/** A part of a result. Each piece labelled "kernel" names the kernel that those after it belong to. */
export interface Piece {
  label: string;
  bytes: Buffer;
}

export type WasmOptimizer = (wasm: Uint8Array) => Uint8Array;

export interface Precompiled {
  log: string;
  /** Absent when the program has errors. */
  binary?: Buffer;
  show(what: 'ir' | 'vector' | 'wasm' | 'wgsl' | 'report' | 'signatures'): Piece[] | undefined;
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export async function precompile(inputs: Input[], isLp64: boolean, optimize?: WasmOptimizer): Promise<Precompiled> {
  const start = createRequire(import.meta.url)(inPackage('dist/cli/precompiler.cjs')) as () => Promise<Module>;
  const c = await start();
  const bytesAt = (address: number, size: number): Buffer => Buffer.from(c.HEAPU8.subarray(address, address + size));
  const copyIn = (bytes: Uint8Array, sizeAddress?: number): number => {
    const address = c._malloc(bytes.length + 1);
    if (!address) throw new RangeError('there is not enough memory to compile');
    c.HEAPU8.set(bytes, address);
    if (sizeAddress) c.HEAPU32[sizeAddress / 4] = bytes.length;
    return address;
  };

  const read = c.addFunction((_user, pathAddress, sizeAddress) => {
    const path = c.UTF8ToString(pathAddress);
    return isFile(path) ? copyIn(readFileSync(path), sizeAddress) : 0;
  }, 'iiii');
  const optimizer = c.addFunction((address, sizeAddress) => {
    return optimize ? copyIn(optimize(bytesAt(address, c.HEAPU32[sizeAddress / 4] ?? 0)), sizeAddress) : 0;
  }, 'iii');
  const pieces: Piece[] = [];
  const receive = c.addFunction((label, address, size) => {
    pieces.push({ label: c.UTF8ToString(label), bytes: bytesAt(address, size) });
  }, 'viii');

  for (const { name, options, bytes, isSpirv } of inputs)
    c._add_input(c.stringToNewUTF8(name), c.stringToNewUTF8(options), copyIn(bytes), bytes.length, isSpirv, read);
  c._make_binary(isLp64, optimizer, receive);
  const { log, binary } = Object.fromEntries(pieces.map(({ label, bytes }) => [label, bytes]));
  return {
    log: log?.toString() ?? '',
    binary,
    show(what) {
      pieces.length = 0;
      return c._show(c.stringToNewUTF8(what), receive) ? [...pieces] : undefined;
    },
  };
}
