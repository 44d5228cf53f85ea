// Prints each math function's worst error as a Markdown table, and fails if one is past its limit.
// Usage: node main.js [--device cpu|gpu]... [--type half|float|double]... [--count N] [--judge BUILT] [FUNCTION...]
import { parseArgs } from 'node:util';
import { createContext } from 'wasmcl';
import { FUNCTIONS } from './functions.js';
import { buildJudge, measure } from './measure.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: 'string', multiple: true, default: ['cpu'] },
    type: { type: 'string', multiple: true, default: ['float', 'double'] },
    count: { type: 'string', default: '100000' },
    judge: { type: 'string' },
  },
});
const unknown = positionals.find((name) => !FUNCTIONS.some((definition) => definition.name === name));
if (unknown) throw new Error(`there is no function ${unknown}`);
const count = Number(values.count);
if (!Number.isInteger(count) || count < 0) throw new Error(`--count takes a whole number, not ${values.count}`);

const judge = values.judge ?? buildJudge();
const contexts = await Promise.all(values.device.map((device) => createContext({ device })));
const printRow = (cells) => console.log(`| ${cells.join(' | ')} |`);
const headings = values.type.flatMap((type) => [`${type} limit`, ...contexts.map((cl) => cl.device.name)]);
printRow(['Function', ...headings]);
printRow(['---', ...headings.map(() => '--:')]);

for (const definition of FUNCTIONS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
  const cells = [definition.name];
  for (const type of values.type) {
    const limit = definition.limits[type];
    cells.push(limit);
    for (const cl of contexts) {
      const worst = limit === undefined ? undefined : await measure(cl, judge, definition, type, { count });
      cells.push(worst?.error.toFixed(2));
      if (!(worst?.error > limit)) continue;
      console.error(`past the limit on ${cl.device.name}: ${type} ${worst.where}`);
      process.exitCode = 1;
    }
  }
  printRow(cells);
}
