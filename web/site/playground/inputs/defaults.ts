// The form's fields for a kernel, with the values that its author most likely had in mind.
import type { Clues } from './clues.js';
import { isReal, membersOf, type Member } from './elements.js';
import { CHANNEL_SCALARS, sizesOfImage, type Parameter, type Signature } from './signature.js';

export interface Field {
  /** A parameter's name or a member's path, for its value. What follows an @ is no name in the program. */
  id: string;
  label: string;
  text: string;
  choices?: string[];
  /** The default may be raised until the kernel's accesses fit. */
  isGuess?: boolean;
}

export interface Row {
  title: string;
  type?: string;
  fields: Field[];
}

interface Launch {
  clues: Clues;
  global: number[];
  /** It draws `pixels`, one for each work-item. */
  isCanvas: boolean;
  /** It works on a picture. */
  isPictorial: boolean;
  /** The side of the grid that a range of one dimension is folded into. */
  side?: number;
  /** It never asks which work-item it is, so one does all the work. */
  isTask?: boolean;
}

const TASK_LENGTH = '16';
const CANVAS_NAMES = ['pixels', 'width', 'height', 'time', 'frame', 'pointer'];
export const WIDTH = /^(w|nx|cols|columns)$|width$|_w$|^n(um)?_?col(umn)?s$|size_?x$|^x_?size$/i;
const HEIGHT = /^(h|ny|rows)$|height$|_h$|^n(um)?_?rows$|size_?y$|^y_?size$/i;
const DEPTH = /^nz$|depth$/i;
export const EXTENT =
  /^([nmkp]|n[ijkl]|ld[a-z]|[wh][abc])$|^n(um|_)|size|count|len|dim|width|height|rows|cols|pitch|total/i;
const STENCIL = /filter|mask|kernel|weight|coef|window/i;
const PICTURE = /im(a?g|age)|pix|rgb|gr[ae]y|colou?r|frame|photo/i;
const OUTPUT = /^(d_|g_)?(out|odata|dst|dest|res|hist|sum|partial)|(out|output|result)$/i;
export const TILE = /^(TS|BS|WGS?|BLK)$|BLOCK|TILE|GROUP|LOCAL|WG_/i;

/** By a parameter's name; the first match counts. */
const INTEGERS: [RegExp, string][] = [
  [/iter|steps|limit/i, '100'],
  [/radius|half|halo/i, '1'],
  [/(filter|mask|kernel|window)_?(w|h|size|len|dim)|^(ksize|taps)$/i, '3'],
  [/bins|buckets/i, '256'],
  [/channels/i, '4'],
  [/offset|^(start|first|begin|base|stage|pass)/i, '0'],
  [/seed|^inc|^(stride|step)$/i, '1'],
  [/thresh/i, '128'],
];
const REALS: [RegExp, string][] = [
  [/^(d[txyz]|h)$|delta|eps|step|soft|rate|tol/i, '0.01'],
  [/^[xy]0$|min|left|^lo(w|$)/i, '-2'],
  [/thresh|damp|angle|theta|amount|mix|decay/i, '0.5'],
];

const byName = (table: [RegExp, string][], name: string): string | undefined =>
  table.find(([pattern]) => pattern.test(name))?.[1];

function defaultLaunch({ parameters }: Signature, clues: Clues): Launch {
  const memories = parameters.filter(({ kind }) => kind === 'buffer' || kind === 'image');
  const isConventional = parameters.every(({ name }) => CANVAS_NAMES.includes(name));
  const hasPixels = memories.some(({ name, kind }) => name === 'pixels' && kind === 'buffer');
  const { dimensions, requiredGroup = [] } = clues;
  if (hasPixels && (isConventional || (dimensions === 2 && memories.length === 1))) {
    return { clues, global: [640, 400], isCanvas: true, isPictorial: true };
  }
  const width = parameters.find(({ name, kind }) => kind === 'value' && WIDTH.test(name));
  const side = dimensions === 1 && width && clues.has(`[%/]\\s*${width.name}\\b`) ? 256 : undefined;
  const isPictorial =
    memories.some(({ kind }) => kind === 'image') ||
    (Boolean(dimensions === 2 || side) &&
      memories.some(({ name, type }) => PICTURE.test(name) || type.includes('char')));

  if (memories.length && !requiredGroup.length && !clues.has(/\bget_\w+_id\b|\batom\w+|\bprintf\b/)) {
    return { clues, global: [1], isCanvas: false, isPictorial, isTask: true };
  }

  const length = Math.max(dimensions, requiredGroup.findLastIndex((size) => size > 1) + 1);
  // With loops in loops, the work may grow as the cube of the range. A kernel with no memory can only print.
  const line = side ? side ** 2 : clues.loops > 1 ? 256 : 1024;
  const sizes = memories.length ? [line, 256, 32] : [8, 4, 2];
  const global = Array.from({ length }, (_, dimension) => {
    const stated = clues.macro([WIDTH, HEIGHT, DEPTH][dimension]!) ?? clues.macro(/^(N|SIZE)$/);
    return stated && stated ** length <= 2 ** 20 && !side ? stated : sizes[length - 1]!;
  });
  return { clues, global, isCanvas: false, isPictorial, side };
}

function defaultGroup({ clues, global, isCanvas }: Launch): number[] | undefined {
  const { requiredGroup, localArray } = clues;
  if (requiredGroup) return requiredGroup.slice(0, global.length);
  if (isCanvas || !clues.has(/\b(get_(local|group|num_groups)|barrier|work_group|async_work)/)) return undefined;
  const tile = clues.macro(TILE);
  const sizes = global.map((size, dimension) => {
    const fromArray = localArray.length === global.length && 2 ** Math.floor(Math.log2(localArray[dimension]!));
    return tile ?? (fromArray || Math.min([64, 16, 4][global.length - 1]!, size / 2));
  });
  const items = sizes.reduce((a, b) => a * b);
  return tile && items <= 1024 ? sizes : sizes.map((size) => Math.min(size, [256, 16, 4][global.length - 1]!));
}

function defaultValue(
  { clues, global, isPictorial, side, isTask }: Launch,
  path: string,
  { scalar, offsets }: Member,
): string {
  const name = path.split('.').at(-1) ?? '';
  if (isPictorial && (name === 'time' || name === 'frame')) return name;
  if (isPictorial && name === 'pointer') return 'pointer.x, pointer.y';
  const lanes = offsets.slice(0, 4);
  if (isReal(scalar))
    return byName(REALS, name) ?? (lanes.length > 1 ? lanes.map((_, lane) => lane + 1).join(', ') : '2');
  const named = byName(INTEGERS, name);
  if (named) return named;
  if (/^(local|group|block|wg|tile)_?(size|dim|width)$/i.test(name)) return 'local.x';
  if (/groups$|blocks$/i.test(name)) return 'groups';
  const isSide = WIDTH.test(name) || HEIGHT.test(name) || DEPTH.test(name);
  if (!isSide && !EXTENT.test(name) && !clues.isExtent(path)) return '2';
  if (isTask) return TASK_LENGTH;
  if (side) return isSide ? String(side) : 'items';
  const axis = (dimension: number): string => `global.${'xyz'[dimension < global.length ? dimension : 0]}`;
  if (lanes.length > 1) return lanes.map((_, lane) => axis(lane)).join(', ');
  return axis(HEIGHT.test(name) ? 1 : DEPTH.test(name) ? 2 : 0);
}

function defaultContents(
  { clues, isPictorial }: Launch,
  { name, layout, kind, readOnly }: Parameter,
  member: Member,
): string {
  const isOutput = !readOnly && (clues.onlyWrites(name) || OUTPUT.test(name));
  if (isOutput) return '0';
  const real = isReal(member.scalar);
  if (kind === 'image') return 'picture';
  if (isPictorial && STENCIL.test(name)) return real ? '1 / 9' : '1';
  if (isPictorial && 'scalar' in layout) return real ? 'picture' : '255 * picture';
  // Where each row of a sparse matrix or a graph starts.
  if (!real && /ptr|offset|start|delim/i.test(name)) return 'i';
  if (!real) return member.scalar === 'uchar' ? 'random(256)' : 'random(100)';
  // Small whole numbers can be checked by eye; points in space should not coincide.
  return member.path || member.offsets.length > 1 ? 'random' : '1 + random(9)';
}

function canvasFields({ layout }: Parameter): [length: string, contents: string] {
  const [member] = membersOf(layout);
  const perPixel = Math.max(4 / layout.size, 1);
  const black = { int: '0xff000000', uint: '0xff000000', short: '0, 0xff00', ushort: '0, 0xff00' }[
    member?.scalar ?? ''
  ];
  const contents = layout.size > 4 || member?.scalar === 'float' ? '0' : (black ?? '0, 0, 0, 255');
  return [perPixel > 1 ? `items * ${perPixel}` : 'items', contents];
}

function imageFields(launch: Launch, parameter: Parameter): Field[] {
  const { name, type } = parameter;
  const { clues, global } = launch;
  const accessed = (suffix: string): boolean => clues.has(`_image${suffix}\\s*\\(\\s*${name}\\b`);
  const channel = accessed('ui') ? 'uint8' : accessed('i') ? 'sint32' : 'unorm8';
  const size = sizesOfImage(type).map((what, i) =>
    i < global.length ? `global.${'xyz'[i]}` : what === 'height' ? 256 : 4,
  );
  const choices = ['rgba', 'r'].flatMap((channels) =>
    Object.keys(CHANNEL_SCALARS).map((type) => `${channels} ${type}`),
  );
  const contents = defaultContents(launch, parameter, { path: '', scalar: 'float', offsets: [0] });
  return [
    { id: `${name}@size`, label: 'size', text: size.join(', ') },
    { id: `${name}@format`, label: 'format', text: `rgba ${channel}`, choices },
    { id: name, label: 'values', text: contents === '0' || channel === 'unorm8' ? contents : '255 * picture' },
  ];
}

function fieldsOf(launch: Launch, parameter: Parameter): Field[] {
  const { name, kind, layout } = parameter;
  const eachMember = (label: string, text: (member: Member) => string): Field[] =>
    membersOf(layout).map((member) => ({ id: name + member.path, label: member.path || label, text: text(member) }));
  const length = (text: string, isGuess = true): Field => ({ id: `${name}@length`, label: 'length', text, isGuess });
  const choice = (label: string, ...choices: string[]): Field => ({
    id: `${name}@${label}`,
    label,
    text: choices[0]!,
    choices,
  });
  switch (kind) {
    case 'value':
      return eachMember('value', (member) => defaultValue(launch, name + member.path, member));
    case 'local':
      return [length(launch.global.map((_, i) => `local.${'xyz'[i]}`).join(' * '))];
    case 'image':
      return imageFields(launch, parameter);
    case 'sampler':
      return [
        choice('coordinates', 'pixels', 'normalized'),
        choice('addressing', 'clamp-to-edge', 'clamp', 'repeat', 'mirrored-repeat', 'none'),
        choice('filter', 'nearest', 'linear'),
      ];
    case 'buffer': {
      if (!launch.isCanvas)
        return [
          length(launch.isTask ? TASK_LENGTH : 'items'),
          ...eachMember('values', (member) => defaultContents(launch, parameter, member)),
        ];
      const [count, contents] = canvasFields(parameter);
      return [length(count, false), ...eachMember('values', () => contents)];
    }
  }
}

export function defaultRows(signature: Signature, clues: Clues): Row[] {
  const launch = defaultLaunch(signature, clues);
  const local = defaultGroup(launch);
  const isOneGroup = local && !clues.has(/\bget_(global|group)_/);
  const global = isOneGroup
    ? local
    : launch.global.map((size, i) => Math.ceil(size / (local?.[i] ?? 1)) * (local?.[i] ?? 1));
  const range: Field[] = [
    { id: '@global', label: 'global', text: global.join(', ') },
    { id: '@local', label: 'local', text: local?.join(', ') ?? 'auto' },
    { id: '@offset', label: 'offset', text: '0', isGuess: !launch.isCanvas && !launch.isTask },
  ];
  return [
    { title: 'Range', fields: range },
    ...signature.parameters.map((parameter) => ({
      title: parameter.name,
      type: parameter.type,
      fields: fieldsOf(launch, parameter),
    })),
  ];
}
