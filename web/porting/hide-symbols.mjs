// Usage: node hide-symbols.mjs OBJECT
// Makes the symbols of a wasm object file local, apart from those that start with wcl_. Each OpenCL function gets a weak
// alias, so that a program may define that name itself, as loaders do, and still reach ours through dlsym.
// llvm-objcopy cannot do this for wasm. The format is that of WebAssembly/tool-conventions, Linking.md.
import { readFileSync, writeFileSync } from 'node:fs';

const HEADER_SIZE = 8;
const CUSTOM_SECTION = 0;
const SYMBOL_TABLE = 8;
const KIND = { function: 0, data: 1, section: 3 };
const FLAG = { weak: 0x1, local: 0x2, undefined: 0x10, explicitName: 0x40 };

const path = process.argv[2];
const bytes = readFileSync(path);
let position = HEADER_SIZE;

/** @returns {number} */
function readNumber() {
  const byte = bytes.readUint8(position++);
  return byte < 0x80 ? byte : byte - 0x80 + 0x80 * readNumber();
}

/** @returns {string} */
function readName() {
  const length = readNumber();
  return bytes.toString('utf8', position, (position += length));
}

/** @type {(value: number) => number[]} */
const encodeNumber = (value) => (value < 0x80 ? [value] : [0x80 | (value & 0x7f), ...encodeNumber(value >>> 7)]);

/**
 * Moves into the next section or subsection that is wanted. Gives where its size stands, and where its contents lie.
 * @param {(id: number) => boolean} isWanted
 */
function enter(isWanted) {
  for (;;) {
    const [id, sizeAt, size] = [readNumber(), position, readNumber()];
    const [start, end] = [position, position + size];
    if (isWanted(id)) return { sizeAt, start, end };
    position = end;
  }
}

/** The flag lies in the first byte of its number, so nothing moves. Gives the symbol's alias, if it gets one. */
function hideNextSymbol() {
  const start = position;
  const kind = readNumber();
  const flagsPosition = position;
  const flags = readNumber();
  const isDefined = !(flags & FLAG.undefined);
  let name = '';
  if (kind === KIND.data) {
    name = readName();
    // Its segment, offset and size.
    if (isDefined) Array.from({ length: 3 }, readNumber);
  } else {
    readNumber();
    if (kind !== KIND.section && (isDefined || flags & FLAG.explicitName)) name = readName();
  }
  if (!isDefined || flags & FLAG.weak || name.startsWith('wcl_')) return [];
  const hasAlias = kind === KIND.function && /^cl[A-Z]/.test(name) && !(flags & FLAG.local);
  const alias = Buffer.from(bytes.subarray(start, position));
  alias[flagsPosition - start] |= FLAG.weak;
  bytes[flagsPosition] |= FLAG.local;
  return hasAlias ? [alias] : [];
}

/** @type {(...parts: Uint8Array[]) => Buffer} */
function withSize(...parts) {
  const contents = Buffer.concat(parts);
  return Buffer.concat([Buffer.from(encodeNumber(contents.length)), contents]);
}

const section = enter((id) => id === CUSTOM_SECTION && readName() === 'linking');
const version = readNumber();
if (version !== 2) throw new Error(`${path} has version ${version} of the linking section, not 2`);
const table = enter((id) => id === SYMBOL_TABLE);
const count = readNumber();
const symbols = bytes.subarray(position, table.end);
const aliases = Array.from({ length: count }, hideNextSymbol).flat();
const newTable = withSize(Buffer.from(encodeNumber(count + aliases.length)), symbols, ...aliases);
const newSection = withSize(
  bytes.subarray(section.start, table.sizeAt),
  newTable,
  bytes.subarray(table.end, section.end),
);
writeFileSync(path, Buffer.concat([bytes.subarray(0, section.sizeAt), newSection, bytes.subarray(section.end)]));
