// Kernels' signatures as TypeScript declarations.
import type { Layout } from '../api/types.js';
import type { Piece } from './compile-module.js';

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

function valueType(layout: Layout): string {
  if ('element' in layout) return `ArrayLike<${valueType(layout.element)}>`;
  if ('fields' in layout) {
    const members = layout.fields.map(({ name, type }) =>
      name ? `{ ${JSON.stringify(name)}: ${valueType(type)} }` : valueType(type),
    );
    return `(${members.join(layout.union ? ' | ' : ' & ').replaceAll(' } & { ', '; ') || 'object'})`;
  }
  const scalar = layout.scalar.endsWith('long') ? 'number | bigint' : 'number';
  return (layout.lanes ?? 1) > 1 ? `ArrayLike<${scalar}>` : scalar;
}

function parameterType(kind: string, layout?: Layout): string {
  if (kind === 'value') return layout ? valueType(layout) : 'Uint8Array';
  const arrays = layout && 'scalar' in layout && ARRAYS[layout.scalar];
  if (kind === 'buffer') return `DeviceBuffer${arrays ? `<${arrays}>` : ''} | null`;
  return kind === 'local' ? 'LocalMemory' : kind === 'image' ? 'DeviceImage' : 'Sampler';
}

/** Names from SPIR-V may hold any character. */
const label = (name: string): string => name.replace(/[^\w$]|^(?=\d)|^$/g, '_').replace(RESERVED, '$&_');

export function declareKernels(signatures: Piece[]): string {
  const kernels: { name: string; parameters: string[] }[] = [];
  signatures.forEach((piece, i) => {
    const [text, next] = [piece.bytes.toString(), signatures[i + 1]];
    const layout = next?.label === 'layout' ? (JSON.parse(next.bytes.toString()) as Layout) : undefined;
    if (piece.label === 'kernel') kernels.push({ name: text, parameters: [] });
    else if (piece.label !== 'layout' && piece.label !== 'types')
      kernels.at(-1)?.parameters.push(`${label(text)}: ${parameterType(piece.label, layout)}`);
  });
  const members = kernels.map(({ name, parameters }) => {
    const key = label(name) === name ? name : JSON.stringify(name);
    return `  readonly ${key}: Kernel<[${parameters.join(', ')}]>;\n`;
  });
  const imports = ['DeviceBuffer', 'DeviceImage', 'Kernel', 'LocalMemory', 'Sampler'].filter((name) =>
    members.some((member) => member.includes(`: ${name}`)),
  );
  return `// Written by \`wasmcl compile --types\`.
import type { ${imports.join(', ')} } from 'wasmcl';

export interface Kernels {
${members.join('')}}
`;
}
