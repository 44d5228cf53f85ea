// Usage: node hide-symbols.mjs OBJECT
// Makes the symbols of a wasm object file local, apart from OpenCL's and those that start with wcl_. llvm-objcopy
// cannot do this for wasm. The format is that of WebAssembly/tool-conventions, Linking.md.
import { readFileSync, writeFileSync } from 'node:fs';

const STAYS_GLOBAL = /^(cl[A-Z]|wcl_)/;
const HEADER_SIZE = 8;
const CUSTOM_SECTION = 0;
const SYMBOL_TABLE = 8;
const KIND = { data: 1, section: 3 };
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

/**
 * Moves into the next section or subsection that is wanted.
 * @param {(id: number) => boolean} isWanted
 */
function enter(isWanted) {
  for (;;) {
    const [id, size] = [readNumber(), readNumber()];
    const end = position + size;
    if (isWanted(id)) return;
    position = end;
  }
}

/** The flag lies in the first byte of its number, so nothing moves. */
function hideNextSymbol() {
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
  if (isDefined && !(flags & FLAG.weak) && !STAYS_GLOBAL.test(name)) bytes[flagsPosition] |= FLAG.local;
}

enter((id) => id === CUSTOM_SECTION && readName() === 'linking');
const version = readNumber();
if (version !== 2) throw new Error(`${path} has version ${version} of the linking section, not 2`);
enter((id) => id === SYMBOL_TABLE);
for (let left = readNumber(); left > 0; left--) hideNextSymbol();
writeFileSync(path, bytes);
