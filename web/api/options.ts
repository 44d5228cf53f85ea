// Objects of options. A misspelt name or a value in the wrong place would otherwise be ignored in silence.
import { tagOf, wrongType } from './checks.js';
import type * as Api from './types.js';

/** What `typeof` has to give. An option that is 'checked later' has more to check, which its user does. */
type Kind = 'boolean' | 'string' | 'function' | 'checked later';

type Kinds<Options> = Record<keyof Options, Kind>;

const checkedLater = <Name extends string>(...names: Name[]): Record<Name, Kind> =>
  Object.fromEntries(names.map((name) => [name, 'checked later'])) as Record<Name, Kind>;

export const CONTEXT_OPTIONS: Kinds<Api.ContextOptions> = {
  ...checkedLater('device', 'gpuDevice', 'workers', 'maxMemory', 'assets', 'environment'),
  threads: 'boolean',
  onPrintf: 'function',
  onError: 'function',
};

export const BUILD_OPTIONS: Kinds<Api.BuildOptions> = {
  options: 'string',
  headers: 'checked later',
  check: 'boolean',
  profile: 'boolean',
};

export const SOURCE_OPTIONS = { name: 'string', text: 'string', options: 'string', headers: 'checked later' } as const;

export const QUEUE_OPTIONS: Kinds<Api.QueueOptions> = { device: 'checked later', profiling: 'boolean' };

export const SAMPLER_OPTIONS: Kinds<Api.SamplerOptions> = {
  normalized: 'boolean',
  ...checkedLater('addressing', 'filter'),
};

const COMMAND = ['queue', 'after', 'signal', 'timeout'] as const;

export const COMMAND_OPTIONS: Kinds<Api.CommandOptions> = checkedLater(...COMMAND);
export const LAUNCH_OPTIONS: Kinds<Api.LaunchOptions> = checkedLater('global', 'local', 'offset', ...COMMAND);
export const READ_OPTIONS: Kinds<Api.ReadOptions<never>> = checkedLater('offset', 'length', 'into', ...COMMAND);
export const WRITE_OPTIONS: Kinds<Api.WriteOptions> = checkedLater('offset', ...COMMAND);

export const RECORD_OPTIONS: Kinds<Api.RecordOptions> = checkedLater('queue');
export const RUN_OPTIONS: Kinds<Api.RunOptions> = checkedLater('after', 'signal', 'timeout');
export const RANGE_OPTIONS: Kinds<Api.LaunchRange> = checkedLater('global', 'local', 'offset');

export const FORMAT_OPTIONS: Kinds<Api.ImageFormat> = checkedLater('channels', 'type');

/** Image libraries for Node hand out plain objects in the shape of an ImageData, which has a `colorSpace`. */
export const IMAGE_OPTIONS: Kinds<Api.ImageDescription> = {
  ...checkedLater('width', 'height', 'depth', 'layers'),
  ...checkedLater('channels', 'type', 'data', 'colorSpace'),
};

export const isRecord = (value: unknown): boolean => tagOf(value) === 'Object';

/** `taker` names the function in errors. */
export function checkOptions(taker: string, options: unknown, kinds: Record<string, Kind>): void {
  if (!isRecord(options)) throw wrongType(`${taker}: the argument with the options`, 'an object', options);
  for (const [name, value] of Object.entries(options as object)) {
    if (!Object.hasOwn(kinds, name)) {
      throw new TypeError(`${taker} has no option "${name}"; it takes ${Object.keys(kinds).join(', ')}`);
    }
    const kind = kinds[name];
    if (kind !== 'checked later' && value !== undefined && typeof value !== kind) {
      throw wrongType(`${taker}: ${name}`, `a ${kind}`, value);
    }
  }
}

/** The entries of an object whose values have to be strings. */
export function textEntries(what: string, texts: unknown): [string, string][] {
  if (!isRecord(texts)) throw wrongType(what, 'an object of strings', texts);
  return Object.entries(texts as object).map(([name, text]) => {
    if (typeof text !== 'string') throw wrongType(`${what}["${name}"]`, 'a string', text);
    return [name, text];
  });
}
