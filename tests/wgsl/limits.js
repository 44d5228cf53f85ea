// The limits that WGSL guarantees, which Safari enforces and Tint does not. They are read from a shader's text.
const LIMITS = {
  'bytes of variables in a function': 8192,
  'bytes of private variables': 8192,
  'cases in a switch': 1023,
  'levels of braces': 127,
  'parameters of a function': 255,
};

function sizeOf(type) {
  const [, element, count] = /^array<(.*), (\d+)>$/.exec(type) ?? [];
  const lanes = Number(/^vec(\d)/.exec(type)?.[1] ?? 1);
  return element ? count * sizeOf(element) : 4 * (lanes === 3 ? 4 : lanes);
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const most = (numbers) => numbers.reduce((highest, number) => Math.max(highest, number), 0);

/** A variable without a type is a scalar. */
const bytesOf = (text, pattern) => sum([...text.matchAll(pattern)].map(([, type = 'u32']) => sizeOf(type)));

function nesting(shader) {
  const [open, cases] = [[], []];
  let depth = 0;
  for (const [word] of shader.matchAll(/[{}]|\bcase\b|\bdefault\b/g)) {
    if (word === '{') depth = Math.max(depth, open.push(0));
    else if (word === '}') cases.push(open.pop());
    else open[open.length - 1]++;
  }
  return [most(cases), depth];
}

/** Throws if the shader is past a limit. */
export function checkLimits(shader) {
  const functions = shader.split(/^fn /m).slice(1);
  const counts = [
    most(functions.map((text) => bytesOf(text, /\bvar \w+(?:: ([^;]+))?/g))),
    bytesOf(shader, /var<private> \w+: ([^;]+)/g),
    ...nesting(shader),
    most(functions.map((text) => text.slice(0, text.indexOf('{')).split(':').length - 1)),
  ];
  Object.entries(LIMITS).forEach(([name, limit], i) => {
    if (counts[i] > limit) throw new Error(`a shader has ${counts[i]} ${name}, and WGSL promises only ${limit}`);
  });
}
