/** All that the visitor has made: a program, and the inputs that differ from their defaults. */
export interface Sketch {
  source: string;
  /** By `keyOf`. */
  inputs: Record<string, string>;
}

/** The program has these two fields, and each of its kernels has the others. */
export const keyOf = (kernel: string, field: string): string =>
  field === '@kernel' || field === '@options' ? field : `${kernel}:${field}`;

export const inputOf = ({ inputs }: Sketch, kernel: string, field: string): string | undefined =>
  inputs[keyOf(kernel, field)];

/** Throws unless the JSON is a sketch's. */
export function parseSketch(json: string): Sketch {
  const { source, inputs } = JSON.parse(json) as Sketch;
  if (![source, ...Object.values(inputs)].every((text) => typeof text === 'string'))
    throw new TypeError('not a sketch');
  return { source, inputs };
}

/** Hands one kernel's inputs to another that has none. Gives nothing where there are none to hand over. */
export function withKernelRenamed({ source, inputs }: Sketch, from: string, to: string): Sketch | undefined {
  const [before, after] = [keyOf(from, ''), keyOf(to, '')];
  const hasKeys = (prefix: string): boolean => Object.keys(inputs).some((key) => key.startsWith(prefix));
  if (!hasKeys(before) || hasKeys(after)) return undefined;
  const entries = Object.entries(inputs).map(
    ([key, text]) => [key.startsWith(before) ? key.replace(before, after) : key, text] as const,
  );
  return { source, inputs: Object.fromEntries(entries) };
}
