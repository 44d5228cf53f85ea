// The binary format, written from docs/precompiling.md.
import { crc32 } from 'node:zlib';

const HEADER_SIZE = 28;

export function sectionsOf(binary) {
  const sections = [];
  for (let at = HEADER_SIZE; at < binary.length; at += 8 + binary.readUInt32LE(at + 4))
    sections.push({
      tag: binary.toString('latin1', at, at + 4),
      contents: binary.subarray(at + 8, at + 8 + binary.readUInt32LE(at + 4)),
    });
  return sections;
}

/** Puts the size and the checksum right after a change. */
export function reseal(binary) {
  binary.writeUInt32LE(binary.length, 16);
  binary.writeUInt32LE(crc32(binary.subarray(16)), 12);
  return binary;
}

const word = (value) => Buffer.from(Uint32Array.of(value).buffer);
const string = (value) => [word(Buffer.byteLength(value)), Buffer.from(value), Buffer.of(0)];
const list = (items) => [word(items.length), ...items.flat()];
const fileList = (files) => list(Object.entries(files).map((pair) => pair.flatMap(string)));

function unit({ code, name, options = '', headers = {}, files = {}, constants = {} }) {
  const contents = Buffer.concat([
    word(typeof code === 'string' ? 0 : 1),
    ...[name, options, code].flatMap(string),
    ...[headers, files].flatMap(fileList),
    ...list(Object.entries(constants).map(([id, bits]) => [id, 4, bits, 0].map(word))),
  ]);
  return Buffer.concat([Buffer.from('UNIT'), word(contents.length), contents]);
}

/** An executable with these units, whose `code` is source or the bytes of SPIR-V, and with no ready code. */
export function binaryOf(units) {
  const sections = Buffer.concat(units.map(unit));
  const header = [Buffer.from('\x89wasmcl\n', 'latin1'), ...[1, 0, 0, 2, sections.length].map(word)];
  return reseal(Buffer.concat([...header, sections]));
}

/** A copy in which a text has given way to another of the same length. */
export function withText(binary, text, replacement) {
  const copy = Buffer.from(binary);
  copy.write(replacement, copy.indexOf(text));
  return reseal(copy);
}

/** A copy whose ready code claims to be from another compiler. */
export function fromAnotherCompiler(binary) {
  const copy = Buffer.from(binary);
  for (const { tag, contents } of sectionsOf(copy)) if (tag === 'REDY') contents[4] ^= 1;
  return reseal(copy);
}
