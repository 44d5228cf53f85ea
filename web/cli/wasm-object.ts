// Edits to wasm object files, alone or in an archive. The format is that of WebAssembly/tool-conventions, Linking.md.

const OBJECT_MAGIC = '\0asm';
const OBJECT_HEADER_SIZE = 8;
const ARCHIVE_MAGIC = '!<arch>\n';
const MEMBER_HEADER = { size: 60, lengthStart: 48, lengthEnd: 58 };
const SECTION = { type: 1, import: 2 };
const KIND = { function: 0, table: 1, memory: 2 };
const HAS_MAXIMUM = 1;
const TYPE_NAMES: Record<number, string> = { 0x7f: 'i32', 0x7e: 'i64', 0x7d: 'f32', 0x7c: 'f64', 0x7b: 'v128' };

/** Gives a name of the same length, or none to leave it. The signature is written as the linker writes it. */
export type Renamer = (name: string, signature: string) => string | undefined;

const startsWith = (bytes: Buffer, magic: string): boolean => bytes.toString('latin1', 0, magic.length) === magic;

function membersOf(archive: Buffer): Buffer[] {
  const members = [];
  for (let at = ARCHIVE_MAGIC.length; at < archive.length; at += at % 2) {
    const length = Number(archive.toString('latin1', at + MEMBER_HEADER.lengthStart, at + MEMBER_HEADER.lengthEnd));
    at += MEMBER_HEADER.size;
    members.push(archive.subarray(at, (at += length)));
  }
  return members;
}

/** Renames, in place, functions that a file calls and does not define. Nothing moves, so every offset stays right. */
export function renameImports(bytes: Buffer, rename: Renamer): void {
  if (startsWith(bytes, ARCHIVE_MAGIC)) for (const member of membersOf(bytes)) renameImports(member, rename);
  if (!startsWith(bytes, OBJECT_MAGIC)) return;

  let at = OBJECT_HEADER_SIZE;
  const number = (): number => {
    const byte = bytes.readUint8(at++);
    return byte < 0x80 ? byte : byte - 0x80 + 0x80 * number();
  };
  const list = <Item>(item: () => Item): Item[] => Array.from({ length: number() }, item);
  const text = (): Buffer => {
    const length = number();
    return bytes.subarray(at, (at += length));
  };
  const types = (): string => list(() => TYPE_NAMES[number()]).join(', ');
  const signature = (): string => (at++, `(${types()}) -> ${types() || 'void'}`);

  let signatures: string[] = [];
  function renameNextImport(): void {
    const [, name, kind] = [text(), text(), number()];
    if (kind === KIND.table) number();
    // A function's type, a memory's or a table's flags, a global's type or a tag's attribute.
    const first = number();
    if (kind === KIND.function) return void name.write(rename(name.toString(), signatures[first] ?? '') ?? '');
    number();
    if ((kind === KIND.table || kind === KIND.memory) && first & HAS_MAXIMUM) number();
  }

  while (at < bytes.length) {
    const [id, size] = [number(), number()];
    const end = at + size;
    if (id === SECTION.type) signatures = list(signature);
    if (id === SECTION.import) list(renameNextImport);
    at = end;
  }
}
