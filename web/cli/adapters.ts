// Natively a call works although its declaration, or the lack of one, disagrees with the function's definition. The wasm
// linker makes such a call a trap. So it is led through an adapter, and the program is linked again.
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { forLinker, isLinkable, withSourcesCompiled, type Workshop } from './objects.js';
import { renameImports } from './wasm-object.js';

export interface Outcome {
  status: number;
  messages: string;
}

type Link = (args: string[]) => Outcome;

interface Mismatch {
  name: string;
  called: string;
  defined: string;
  /** The archive that holds the caller, if one does. */
  archive?: string;
}

const MISMATCH =
  /^wasm-ld: warning: function signature mismatch: (.+)\n>>> defined as (.+ -> \w+) in (?:(.+)\(.+\)|.+)\n>>> defined as (.+ -> \w+) in .+\n+/gm;
/** What Clang calls a `main` with two parameters, and the start-up code calls. */
const ENTRY = '__main_argc_argv';
const NO_ENTRY = /: undefined symbol: main$/m;
const C_TYPES: Record<string, string> = {
  i32: 'unsigned',
  i64: 'unsigned long long',
  f32: 'float',
  f64: 'double',
  v128: 'int __attribute__((vector_size(16)))',
  void: 'void',
};
const MAX_ROUNDS = 8;
/** No name in a program starts with one of these. */
const MARKS = '!#%&*+-/:;<=>?@^|~(),[]{}';

const mismatchesIn = (messages: string): Mismatch[] =>
  [...messages.matchAll(MISMATCH)].map(([, name = '', called = '', archive, defined = '']) => ({
    name,
    called,
    defined,
    ...(archive && { archive }),
  }));

function parse(signature: string): { parameters: string[]; result: string } {
  const parameters: string[] = signature.match(/\w+/g) ?? [];
  return { result: parameters.pop() ?? 'void', parameters };
}

function declaration(identifier: string, signature: string): string {
  const { parameters, result } = parse(signature);
  const list = parameters.map((type, index) => `${C_TYPES[type]} p${index}`).join(', ');
  return `${C_TYPES[result]} ${identifier}(${list || 'void'})`;
}

/** As in x86-64's registers, integers are matched in their order, and floats in theirs. What is missing is zero. */
function adapterSource(symbol: string, target: string, { called, defined }: Mismatch): string {
  const id = Buffer.from(symbol).toString('hex');
  const [caller, callee] = [parse(called), parse(defined)];
  const given = (kind: string): string[] =>
    caller.parameters.flatMap((type, index) => (type.startsWith(kind) ? [`p${index}`] : []));
  const queues = new Map(['i', 'f', 'v'].map((kind) => [kind, given(kind)]));
  const call = `target_${id}(${callee.parameters.map((type) => queues.get(type.charAt(0))?.shift() ?? 0).join(', ')})`;
  const body =
    caller.result === 'void' ? `${call};` : callee.result === 'void' ? `${call}; return 0;` : `return ${call};`;
  return `${declaration(`target_${id}`, defined)} __asm__(${JSON.stringify(target)});
    ${declaration(`adapter_${id}`, called)} __asm__(${JSON.stringify(symbol)});
    ${declaration(`adapter_${id}`, called)} { ${body} }`;
}

/** For a `main` that has no parameters and no result, or one parameter, or three. */
const ENTRY_SOURCE = `extern char **environ;
  int target(int, char **, char **) __asm__("main");
  int ${ENTRY}(int count, char **args) { return target(count, args, environ); }`;

function relink(first: Outcome, userArgs: string[], link: Link, workshop: Workshop): Outcome {
  let args = withSourcesCompiled(userArgs, workshop);
  function addSource(text: string): void {
    const source = workshop.newPath('adapter.c');
    writeFileSync(source, text);
    workshop.compile(source, `${source}.o`);
    args.unshift(...forLinker(`${source}.o`));
  }

  const symbols = new Map<string, string>();
  const adapters: string[] = [];
  let warnings = '';
  /** A new name for the call, as long as the old one. */
  function symbolFor(mismatch: Mismatch): string | undefined {
    const { name, called, defined } = mismatch;
    const key = name + called;
    const taken = [...symbols.values()];
    const symbol = [...MARKS].map((mark) => mark + name.slice(1)).find((each) => !taken.includes(each));
    if (symbols.has(key) || !symbol) return symbols.get(key);
    symbols.set(key, symbol);
    adapters.push(adapterSource(symbol, name, mismatch));
    if (name !== 'main') warnings += `wasmcl: warning: ${name} is called as ${called}, but defined as ${defined}\n`;
    return symbol;
  }
  function edited(path: string, edit: (bytes: Buffer) => void): string {
    const original = readFileSync(path);
    const bytes = Buffer.from(original);
    edit(bytes);
    if (bytes.equals(original)) return path;
    const copy = workshop.newPath(basename(path));
    writeFileSync(copy, bytes);
    return copy;
  }
  function editFiles(edit: (bytes: Buffer) => void): void {
    args = args.map((arg, index) => (isLinkable(args, index) ? edited(arg, edit) : arg));
  }

  let [last, hasEntry] = [first, false];
  // The linker names one archive for each mismatch, so another may show only in the next round.
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = args.join('\0');
    const all = mismatchesIn(last.messages);
    const [entry, mismatches] = [all.find(({ name }) => name === ENTRY), all.filter(({ name }) => name !== ENTRY)];
    const adaptCalls = (bytes: Buffer): void =>
      renameImports(bytes, (name, signature) => {
        const mismatch = mismatches.find((each) => each.name === name && each.called === signature);
        return mismatch && symbolFor(mismatch);
      });
    editFiles(adaptCalls);
    // Of two archives with the same members, the linker takes from the first.
    for (const archive of new Set(mismatches.flatMap((each) => each.archive ?? []))) {
      const copy = userArgs.includes(archive) ? archive : edited(archive, adaptCalls);
      if (copy !== archive) args.unshift(...forLinker(copy));
    }
    if (!hasEntry && entry) {
      // The caller is Emscripten's, so here the definition gets the new name.
      const moved = `!${ENTRY.slice(1)}`;
      editFiles((bytes) => bytes.write(bytes.toString('latin1').replaceAll(ENTRY, moved), 'latin1'));
      adapters.push(adapterSource(ENTRY, moved, entry));
      hasEntry = true;
    } else if (!hasEntry && NO_ENTRY.test(last.messages)) {
      addSource(ENTRY_SOURCE);
      hasEntry = true;
    }
    if (adapters.length) addSource(adapters.splice(0).join('\n'));
    if (args.join('\0') === before) break;
    last = link(args);
  }
  if (last === first || NO_ENTRY.test(last.messages)) return first;
  const earlier = first.messages.replace(MISMATCH, '').replace(/^(wasm-ld|emcc|em\+\+): error: .*\n/gm, '');
  return { status: last.status, messages: earlier + warnings + last.messages };
}

export function linkWithAdapters(args: string[], link: Link, workshop: Workshop): Outcome {
  const first = link(args);
  if (!mismatchesIn(first.messages).length && !NO_ENTRY.test(first.messages)) return first;
  const { status, messages } = relink(first, args, link, workshop);
  const traps = mismatchesIn(messages).map(({ name }) => `wasmcl: warning: that call of ${name} will trap\n`);
  return { status, messages: messages + traps.join('') };
}
