// @ts-check
// `npm run bench`. README.md in this folder describes it.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { chart } from './chart.js';
import { inCheckout, KERNEL_FOLDER } from './paths.js';
import { onRecordings, PEERS, runPeer } from './peers.js';
import { report } from './report.js';
import { disagreements } from './results.js';

/** @import { Peer } from './peers.js' */
/** @import { PeerResults, Results } from './results.js' */

/** @type {(root: string, folder: string, extension: string) => string[]} */
const casesIn = (root, folder, extension) =>
  (existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [])
    .filter((file) => file.endsWith(extension))
    .map((file) => folder + basename(file, extension));

/** @type {(tuning: string[], aside: string[]) => Record<string, string[]>} */
const setsOf = (tuning, aside) => ({ all: [...tuning, ...aside], tuning, aside });

// The overheads come first, as they include the first build of the process.
const TUNING = ['overheads', ...casesIn(KERNEL_FOLDER, '', '.cl')];
const SETS = setsOf(TUNING, casesIn(KERNEL_FOLDER, 'aside/', '.cl'));

const DEFAULT_PEERS = 'cpu,pocl,intel';

const USAGE = `usage: npm run bench -- [OPTION...] [KERNEL...]

  --peers A,B,...  what to run on; the first is compared with the rest (${DEFAULT_PEERS})
  --set NAME       which kernels to run, unless they are named: all, tuning or aside (all)
  --rounds N       how many times each peer takes its turn (3)
  --scale N        the size of the work: 1, 4 or 16 (1)
  --pocl PREFIX, --intel PREFIX
                   use this installation, rather than one from conda-forge
  --baseline DIR   also run the build of wasmcl in this other checkout
  --recorded DIR   run the launches that are recorded in this folder instead
  --show-aside     give a row to each kernel that is kept aside
  --build-only     build what the peers need, and run nothing
  --prebuilt       build and install nothing
  --save FILE      write the results as JSON
  --load FILE      report saved results, of all their peers or of --peers, and run nothing
  --publish NAME   put the report in section NAME of docs/performance.md

Peers: ${Object.keys(PEERS).join(' ')}
Kernels: ${TUNING.join(' ')}`;

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

function readOptions() {
  const text = /** @type {const} */ ({ type: 'string' });
  const flag = /** @type {const} */ ({ type: 'boolean' });
  const options = {
    ...{ peers: text, set: { ...text, default: 'all' }, rounds: { ...text, default: '3' } },
    ...{ scale: { ...text, default: '1' }, prebuilt: flag, 'build-only': flag, 'show-aside': flag },
    ...{ pocl: text, intel: text, baseline: text, recorded: text, save: text, load: text, publish: text },
  };
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    refuse(/** @type {Error} */ (error).message);
  }
}

const { values: options, positionals } = readOptions();

/** @param {string} list */
const choosePeers = (list) => list.split(',').map((name) => PEERS[name] ?? refuse(`there is no peer "${name}"`));

/**
 * @param {string} path
 * @returns {Results}
 */
function load(path) {
  /** @type {Results} */
  const saved = JSON.parse(readFileSync(path, 'utf8'));
  if (!options.peers) return saved;
  const peers = choosePeers(options.peers).map(
    ({ label }) => saved.peers.find((peer) => peer.label === label) ?? refuse(`${path} has no results of ${label}`),
  );
  return { ...saved, peers };
}

/** With --baseline, the list gains the baseline for its first peer's device, unless it has one. */
function peerList() {
  const list = options.peers ?? DEFAULT_PEERS;
  const peers = choosePeers(list);
  if (!options.baseline || peers.some(({ needs }) => needs.includes('baseline'))) return list;
  return `${list},${peers[0]?.command.includes('gpu') ? 'gpu-baseline' : 'baseline'}`;
}

/**
 * Builds and installs what the peers need.
 * @param {Peer[]} peers
 * @returns {Promise<(string | undefined)[]>} The prefix of each one's native platform.
 */
async function prepare(peers) {
  const tools = options.prebuilt ? undefined : await import('./build.js');
  /** @param {'pocl' | 'intel'} platform */
  const prefixOf = (platform) =>
    options[platform] ?? tools?.installPlatform(platform) ?? refuse(`--prebuilt needs --${platform}`);
  const baseline = () => {
    const checkout = resolve(options.baseline ?? refuse('a baseline needs --baseline DIR, or --prebuilt'));
    return tools?.isBuilt(checkout) ? checkout : refuse(`${checkout} has no build of wasmcl: run npm run build there`);
  };
  for (const { needs, platform = 'pocl' } of peers)
    for (const need of needs) tools?.BUILDERS[need]({ prefix: () => prefixOf(platform), baseline });
  return peers.map(({ platform }) => platform && prefixOf(platform));
}

/** @returns {Promise<Results>} */
async function measure() {
  const list = peerList();
  const folder = options.recorded && resolve(options.recorded);
  const peers = choosePeers(list).map((peer) =>
    folder ? (onRecordings(peer, folder) ?? refuse(`${peer.label} cannot run recorded launches`)) : peer,
  );
  const sets = folder ? setsOf(casesIn(folder, '', '.launch'), casesIn(folder, 'aside/', '.launch')) : SETS;
  const set = sets[options.set] ?? refuse('--set takes all, tuning or aside');
  for (const name of positionals) if (!sets['all']?.includes(name)) refuse(`there is no kernel "${name}"`);
  if (!['1', '4', '16'].includes(options.scale)) refuse('--scale takes 1, 4 or 16');
  if (!/^[1-9]\d*$/.test(options.rounds)) refuse('--rounds takes a whole number from 1');
  const prefixes = await prepare(peers);

  /** @type {PeerResults[]} */
  const found = peers.map(({ label }) => ({ label, measurements: [] }));
  const failures = new Set();
  const names = positionals.length ? positionals : set;
  for (let round = 1; round <= Number(options.rounds); round++) {
    peers.forEach((peer, i) => {
      console.error(`round ${round}: ${peer.label}`);
      const turn = runPeer(peer, prefixes[i], Number(options.scale), names);
      found[i] = {
        label: peer.label,
        device: turn.device,
        isNative: Boolean(peer.platform),
        measurements: [...(found[i]?.measurements ?? []), ...turn.measurements],
      };
      for (const failure of turn.failures) failures.add(failure);
    });
  }
  const flags = `--peers ${list} --scale ${options.scale} --rounds ${options.rounds}${folder ? ' --recorded DIR' : ''}`;
  return {
    command: ['npm run bench --', flags, ...(options.set === 'all' ? [] : ['--set', options.set]), ...positionals].join(
      ' ',
    ),
    machine: `${cpus()[0]?.model.trim()} with ${availableParallelism()} logical cores, under Node ${process.versions.node}`,
    peers: found,
    failures: [...failures],
  };
}

/**
 * A section that shows a chart gets that drawn again too.
 * @param {Results} results
 * @param {string} name
 */
function publish(results, name) {
  const path = inCheckout('docs/performance.md');
  const page = readFileSync(path, 'utf8');
  const [opening, closing] = [`<!-- bench ${name} -->`, '<!-- end -->'];
  const start = page.indexOf(opening);
  if (start < 0) refuse(`docs/performance.md has no line "${opening}"`);
  const rest = page.slice(page.indexOf(closing, start));
  writeFileSync(path, `${page.slice(0, start)}${opening}\n\n${report(results, true)}\n\n${rest}`);
  const image = `images/performance-${name}.svg`;
  if (page.includes(image)) writeFileSync(inCheckout(`docs/${image}`), chart(results));
}

if (options['build-only']) {
  await prepare(choosePeers(peerList()));
} else {
  const results = options.load ? load(options.load) : await measure();
  if (options.save) writeFileSync(options.save, JSON.stringify(results));
  results.failures.push(...disagreements(results));
  console.log(report(results, options['show-aside'] ?? positionals.length > 0));
  if (options.publish) publish(results, options.publish);
  if (results.failures.length) process.exitCode = 1;
}
