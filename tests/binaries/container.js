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
