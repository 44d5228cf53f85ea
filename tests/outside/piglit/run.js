// `npm run test:outside -- [--device cpu|gpu|pocl] [--via clang|llvm-spirv] [--m32] [--every N] [--verbose] [PATTERN...]`
// runs the OpenCL program tests of Debian's piglit package, or those whose paths match a pattern.
// --via builds each from the SPIR-V of that producer. --every takes a sample. Verdicts go to build/tests/piglit.
// On PoCL it is the runner that is tested: each verdict has to be that of piglit's own.
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { outputFolder } from '../../support/paths.js';
import { produceSpirv } from '../../support/spirv.js';
import { readProgramTest } from './config.js';
import { EXPECTED_FAILURES } from './exceptions.js';
import { piglitFolder, programTests } from './files.js';
import { buildHost } from './host.js';
import { piglitsOwnVerdict } from './reference.js';
import { buildOptions, describeDevice, programSteps, reasonToSkip, runJobs } from './steps.js';

const PROGRAMS_PER_HOST = 24;

const { values: flags, positionals: patterns } = parseArgs({
  allowPositionals: true,
  options: {
    device: { type: 'string', default: process.env.WASMCL_DEVICE ?? 'cpu' },
    via: { type: 'string' },
    m32: { type: 'boolean', default: false },
    every: { type: 'string', default: '1' },
    jobs: { type: 'string', default: `${availableParallelism()}` },
    verbose: { type: 'boolean', default: false },
  },
});

const chooseTests = (folder) =>
  programTests(folder)
    .filter((path) => !patterns.length || patterns.some((pattern) => path.match(pattern)))
    .filter((_, i) => i % Number(flags.every) === 0);

/** Gives the job its `steps`, or the reason to `skip` it. */
async function prepare(path, folder, device) {
  const config = readProgramTest(join(folder, path));
  const skip = reasonToSkip(config, device);
  if (skip) return { path, skip };
  const options = buildOptions(config, device);
  const stepsOf = (program) => programSteps(config, device, program, flags.device === 'pocl');
  if (!flags.via) return { path, steps: stepsOf({ form: 'source', code: readFileSync(config.sourcePath), options }) };
  if (!config.tests.length) return { path, skip: 'runs no kernel' };
  const { code, log } = await produceSpirv(flags.via, config.sourcePath, options.trim().split(/\s+/));
  if (!code && flags.verbose) console.log(`skip ${path}\n${log.slice(0, 500)}`);
  return code
    ? { path, steps: stepsOf({ form: 'il', code, options: '' }) }
    : { path, skip: `${flags.via} cannot compile it` };
}

function excuseOf(path) {
  const { reason, devices = [flags.device] } = EXPECTED_FAILURES[path] ?? {};
  return devices.includes(flags.device) ? reason : undefined;
}

function verdictOf({ path, skip, problems }) {
  if (skip) return 'skip';
  if (excuseOf(path)) return problems.length ? 'expected failure' : 'unexpected pass';
  return problems.length ? 'fail' : 'pass';
}

async function compareRunners(job, folder) {
  const ours = job.skip ? 'skip' : job.problems.length ? 'fail' : 'pass';
  const theirs = await piglitsOwnVerdict(folder, job.path);
  job.problems = [`our verdict is ${ours}, and piglit's is ${theirs}`, ...(job.problems ?? [])];
  return ours === theirs ? `both runners: ${ours}` : 'fail';
}

function printFailure({ path, problems, stderr }) {
  const shown = flags.verbose ? [...problems, stderr] : [problems[0].slice(0, 3000)];
  console.log(`fail ${path}\n  ${shown.join('\n').replaceAll('\n', '\n  ')}`);
}

function printCounts(results) {
  const label = ({ verdict, skip, path }) => [verdict, skip ?? excuseOf(path)].filter(Boolean).join(': ');
  const labels = results.map(label).sort();
  for (const each of new Set(labels))
    console.log(`${`${labels.filter((other) => other === each).length}`.padStart(5)} ${each}`);
}

const folder = piglitFolder();
const host = await buildHost(flags.device, flags.m32 ? ['-m32'] : []);
const device = await describeDevice(host);
const waiting = chooseTests(folder);
if (!waiting.length) throw new Error('no test matches');
console.log(`piglit: ${waiting.length} programs on ${device.name}${flags.via ? `, through ${flags.via}` : ''}`);

const results = [];
async function work() {
  while (waiting.length) {
    const jobs = [];
    for (const path of waiting.splice(0, PROGRAMS_PER_HOST)) jobs.push(await prepare(path, folder, device));
    await runJobs(
      host,
      jobs.filter((job) => job.steps),
      folder,
    );
    for (const job of jobs) {
      const verdict = flags.device === 'pocl' ? await compareRunners(job, folder) : verdictOf(job);
      if (verdict === 'fail') printFailure(job);
      results.push({ path: job.path, skip: job.skip, verdict });
    }
  }
}
await Promise.all(Array.from({ length: Number(flags.jobs) }, work));

const lines = results.map(({ path, verdict }) => `${path} ${verdict}\n`).sort();
writeFileSync(join(outputFolder('piglit'), `${flags.device}-${flags.via ?? 'source'}.txt`), lines.join(''));
printCounts(results);
process.exitCode = results.some(({ verdict }) => verdict === 'fail' || verdict === 'unexpected pass') ? 1 : 0;
