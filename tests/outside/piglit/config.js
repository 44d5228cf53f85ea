// Reads a piglit program test. Its tests/cl/doc_program.cl describes the format. Anything unknown is an error.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { encode, parseType } from './values.js';

function oneOf(table, word) {
  if (!Object.hasOwn(table, word)) throw new Error(`"${word}" is none of ${Object.keys(table).join(', ')}`);
  return table[word];
}

const text = (value) => value;
const words = (value) => value.split(/\s+/);
const flag = (value) => oneOf({ true: true, 1: true, false: false, 0: false }, value);
const isNull = (value) => value.toUpperCase() === 'NULL';
const sizes = (value) => (isNull(value) ? undefined : words(value).map(Number));

/** The host API's numbers for names that count up from `first`. */
const numbered = (first, names) => Object.fromEntries(words(names).map((name, i) => [name, first + i]));
const ORDERS = numbered(0x10b0, 'R A RG RA RGB RGBA BGRA ARGB INTENSITY LUMINANCE');
const CHANNELS = numbered(
  0x10d0,
  `SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8
   SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT`,
);
const ADDRESSING = numbered(0x1130, 'NONE CLAMP_TO_EDGE CLAMP REPEAT MIRRORED_REPEAT');
const FILTERS = numbered(0x1140, 'NEAREST LINEAR');

function parseData(typeName, count, data) {
  const type = parseType(typeName);
  const size = count * type.size;
  if (isNull(data)) return { type, size };
  if (data.toLowerCase() === 'random') return { type, size, bytes: Buffer.alloc(size, 'arbitrary') };
  const values = words(data.replace(/^repeat /i, ''));
  if (!/^repeat /i.test(data) && values.length !== count * type.lanes)
    throw new Error(`${count} of ${typeName} cannot be ${values.length} values`);
  return { type, size, bytes: encode(type, count, values) };
}

const ARGUMENT_FORMS = [
  [/^buffer (\w+)\[(\d+)\] (.+)$/, (type, count, data) => ({ kind: 'buffer', ...parseData(type, +count, data) })],
  [
    /^image (\w+) (.+) image_type 2[dD] image_width (\d+) image_height (\d+) image_channel_order (\w+) image_channel_data_type (\w+)$/,
    (type, data, width, height, order, channel) => ({
      kind: 'image',
      ...parseData(type, width * height, data),
      settings: [width, height, oneOf(ORDERS, order.toUpperCase()), oneOf(CHANNELS, channel.toUpperCase())],
    }),
  ],
  [
    /^sampler normalized_coords (\w+) addressing_mode (\w+) filter_mode (\w+)$/,
    (normalized, addressing, filter) => ({
      kind: 'sampler',
      settings: [+flag(normalized), oneOf(ADDRESSING, addressing.toUpperCase()), oneOf(FILTERS, filter.toUpperCase())],
    }),
  ],
  [/^(\w+) (.+)$/, (type, data) => ({ kind: 'value', ...parseData(type, 1, data) })],
];

function parseArgument(value) {
  const [, index, rest, amount = 0, ulp] = /^(\d+) (.*?)(?: tolerance (\S+)( ulp)?)?$/.exec(words(value).join(' '));
  const [pattern, make] = ARGUMENT_FORMS.find(([pattern]) => pattern.test(rest));
  const tolerance = { amount: Number(amount), inUlps: Boolean(ulp) };
  return { index: Number(index), tolerance, ...make(...pattern.exec(rest).slice(1)) };
}

const SHARED_KEYS = {
  name: text,
  kernel_name: text,
  expect_test_fail: flag,
  dimensions: Number,
  global_size: sizes,
  local_size: sizes,
  global_offset: sizes,
};
const KEYS = {
  '[config]': {
    ...SHARED_KEYS,
    clc_version_min: Number,
    clc_version_max: Number,
    platform_regex: RegExp,
    device_regex: RegExp,
    require_platform_extensions: words,
    require_device_extensions: words,
    need_image_support: flag,
    program_source_file: text,
    build_options: text,
    expect_build_fail: flag,
  },
  '[test]': { ...SHARED_KEYS, arg_in: parseArgument, arg_out: parseArgument },
};

/** Gives the keys of [config], with `tests`: the keys of each [test], over those of [config]. */
export function parseConfig(configText) {
  const config = { dimensions: 1, global_size: [1, 0, 0], build_options: '', tests: [] };
  let section, keys;
  const lines = configText.replace(/#.*/g, '').replace(/\\[^\S\n]*\n/g, ' ');
  for (const line of lines.split('\n').map((each) => each.trim())) {
    if (line.startsWith('[')) {
      keys = oneOf(KEYS, line);
      section = line === '[config]' ? config : { ...config, name: '', arg_in: [], arg_out: [] };
      if (section !== config) config.tests.push(section);
    } else if (line) {
      const [, key, value] = /^(\w+)\s*:\s*(.*)$/.exec(line) ?? [];
      if (!key || !section) throw new Error(`cannot read the line "${line}"`);
      const parsed = oneOf(keys, key)(value);
      if (key.startsWith('arg_')) section[key].push(parsed);
      else section[key] = parsed;
    }
  }
  return config;
}

/** A test's configuration, with the `sourcePath` of its program. */
export function readProgramTest(path) {
  const contents = readFileSync(path, 'utf8');
  if (path.endsWith('.cl')) return { ...parseConfig(/\/\*!(.*)!\*\//s.exec(contents)[1]), sourcePath: path };
  const config = parseConfig(contents);
  return { ...config, sourcePath: join(dirname(path), config.program_source_file) };
}
