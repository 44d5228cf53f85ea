// Kernels' signatures and structs as TypeScript declarations, for `wasmcl compile --types` and the bundlers' plugin.
import type { KernelParameter, Layout, StructType } from '../api/types.js';
import type { Piece } from './compile-module.js';

type Parameter = Pick<KernelParameter, 'name' | 'kind' | 'layout'>;

export interface ProgramInterface {
  kernels: Record<string, { readonly parameters: readonly Parameter[] }>;
  types: Record<string, StructType>;
}

/** A pointer takes an array of its own type, or an unsigned one as raw bits; a pointer to anything else takes any. */
const ARRAYS: Record<string, string> = {
  short: 'Int16Array | Uint16Array',
  ushort: 'Int16Array | Uint16Array',
  int: 'Int32Array | Uint32Array',
  uint: 'Int32Array | Uint32Array',
  long: 'BigInt64Array | BigUint64Array',
  ulong: 'BigInt64Array | BigUint64Array',
  float: 'Float32Array',
  double: 'Float64Array',
};

/** Names that OpenCL C allows and a TypeScript parameter does not. */
const RESERVED =
  /^(await|catch|class|debugger|delete|export|extends|finally|function|import|in|instanceof|new|null|super|this|throw|try|typeof|var|with|yield)$/;

/** Names from SPIR-V may hold any character. */
const label = (name: string): string => name.replace(/[^\w$]|^(?=\d)|^$/g, '_').replace(RESERVED, '$&_');

const key = (name: string): string => (label(name) === name ? name : JSON.stringify(name));

/** What a value may be given as, or what it is read as. */
function valueType(layout: Layout, isInput: boolean): string {
  const list = (item: string): string => (isInput ? `ArrayLike<${item}>` : `${item}[]`);
  if ('element' in layout) return list(valueType(layout.element, isInput));
  if ('fields' in layout) {
    const members = layout.fields.map(({ name, type }) =>
      name ? `{ ${key(name)}: ${valueType(type, isInput)} }` : valueType(type, isInput),
    );
    return `(${members.join(layout.union && isInput ? ' | ' : ' & ').replaceAll(' } & { ', '; ') || 'object'})`;
  }
  const scalar = !layout.scalar.endsWith('long') ? 'number' : isInput ? 'number | bigint' : 'bigint';
  if (layout.lanes === 1) return scalar;
  return isInput || layout.lanes > 4 ? list(scalar) : `[${Array(layout.lanes).fill(scalar).join(', ')}]`;
}

function bufferType(layout: Layout | undefined): string {
  if (layout && 'element' in layout) return bufferType(layout.element);
  if (layout && 'fields' in layout) {
    return `cl.StructBuffer<${valueType(layout, false)}, ${valueType(layout, true)}> | cl.DeviceBuffer`;
  }
  const arrays = layout && ARRAYS[layout.scalar];
  return arrays ? `cl.DeviceBuffer<${arrays}>` : 'cl.AnyBuffer';
}

function parameterType({ kind, layout }: Parameter): string {
  if (kind === 'value') return layout ? valueType(layout, true) : 'Uint8Array';
  if (kind === 'buffer') return `${bufferType(layout)} | null`;
  return { local: 'cl.LocalMemory', image: 'cl.DeviceImage', sampler: 'cl.Sampler' }[kind];
}

function declareInterface<T>(
  name: string,
  members: Record<string, T>,
  typeOf: (member: T, name: string) => string,
): string {
  const lines = Object.entries(members).map(([name, member]) => `  readonly ${key(name)}: ${typeOf(member, name)};\n`);
  return `export interface ${name} {\n${lines.join('')}}\n`;
}

/** Declares `Kernels`, `Structs` (what each struct is read as) and `Types`. */
export function declareProgram({ kernels, types }: ProgramInterface): string {
  return [
    "import type * as cl from 'wasmcl';\n",
    declareInterface('Kernels', kernels, ({ parameters }) => {
      return `cl.Kernel<[${parameters.map((each) => `${label(each.name)}: ${parameterType(each)}`).join(', ')}]>`;
    }),
    declareInterface('Structs', types, (type) => valueType(type, false)),
    declareInterface(
      'Types',
      types,
      (type, name) => `cl.StructType<Structs[${JSON.stringify(name)}], ${valueType(type, true)}>`,
    ),
  ].join('\n');
}

export function declareKernels(signatures: Piece[]): string {
  const program: ProgramInterface = { kernels: Object.create(null) as ProgramInterface['kernels'], types: {} };
  let parameters: Parameter[] = [];
  signatures.forEach(({ label, bytes }, i) => {
    const [text, next] = [bytes.toString(), signatures[i + 1]];
    const layout = next?.label === 'layout' ? (JSON.parse(next.bytes.toString()) as Layout) : undefined;
    if (label === 'types') program.types = JSON.parse(text) as ProgramInterface['types'];
    else if (label === 'kernel') program.kernels[text] = { parameters: (parameters = []) };
    else if (label !== 'layout') parameters.push({ name: text, kind: label as Parameter['kind'], layout });
  });
  return `// Written by \`wasmcl compile --types\`.\n${declareProgram(program)}`;
}
