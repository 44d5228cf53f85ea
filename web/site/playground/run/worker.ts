// One device's context. It lives in a worker, so that the page can end it whatever a kernel has done to it.
import { createContext, type Context, type DeviceType, type Program } from 'wasmcl';
import { describeDevice } from '../../shell/device-switch.js';
import { describeParameter } from '../inputs/signature.js';
import { InputError } from '../inputs/values.js';
import { Launch } from './launch.js';
import type { Build, Calls, Job, Outcome, Problem, Reply, Request } from './messages.js';

const MAX_PRINTED = 100_000;
/** A measurement has at least two runs, as the first generates the code. */
const [MAX_RUNS, MEASURING_TIME] = [20, 500];

const device = self.name as DeviceType;
let cl: Context | undefined;
let built: { key: string; program: Program; time: number } | undefined;
let launch: Launch | undefined;
let cancellation = new AbortController();
let stage: Problem['stage'] = 'device';
let printed = '';

async function open(): Promise<Context> {
  const opened = await createContext({ device, onPrintf: (text) => (printed = (printed + text).slice(-MAX_PRINTED)) });
  void opened.gpuDevice?.lost.then(() => {
    opened.release();
    cl = built = launch = undefined;
  });
  return opened;
}

async function build({ source, options, check, profile }: Build): Promise<NonNullable<typeof built>> {
  stage = 'device';
  cl ??= await open();
  stage = 'build';
  launch?.release();
  launch = undefined;
  const key = JSON.stringify([source, options, check]);
  // A program's counts cannot be cleared, so one that has any is not used again.
  if (built?.key === key && !profile) return built;
  built?.program.release();
  built = undefined;
  const start = performance.now();
  const program = await cl.build({ text: source }, { options, check, profile });
  return (built = { key: profile ? '' : key, program, time: performance.now() - start });
}

const step: Calls['step'] = async (clock) => {
  if (!cl || !built || !launch) throw new Error('The GPU was lost.');
  const { log } = built.program;
  const [deviceName, program, running] = [describeDevice(cl.device), built.program, launch];
  printed = '';
  const time = await running.run(clock, cancellation.signal);
  return { device, deviceName, time, memories: await running.read(), printed, log, profile: program.profile() };
};

async function start(job: Job): Promise<Outcome> {
  const kernel = (await build(job)).program.kernels[job.kernel];
  if (!kernel) throw new Error(`On the ${device.toUpperCase()} the program has no kernel '${job.kernel}'.`);
  stage = 'run';
  launch = new Launch(cl!, kernel, job);
  return step(job.clock);
}

const CALLS: Calls = {
  start,
  step,

  async build(request) {
    const { program, time } = await build(request);
    const kernels = Object.entries(program.kernels).map(([name, kernel]) => ({
      name,
      parameters: kernel.parameters.map(describeParameter),
    }));
    return { kernels, log: program.log, time };
  },

  async measure(job) {
    const outcome = await start(job);
    const [running, end] = [launch!, performance.now() + MEASURING_TIME];
    for (let runs = 1; runs < MAX_RUNS && (runs < 2 || performance.now() < end); runs++) {
      running.reset();
      outcome.time = Math.min(outcome.time, await running.run(job.clock, cancellation.signal));
    }
    return outcome;
  },
};

function problemOf(error: Error & { log?: string }): Problem {
  if (error instanceof InputError) return { stage: 'input', message: error.message, field: error.field };
  return { stage, message: error.log || error.message };
}

onmessage = async ({ data }: MessageEvent<Request | 'cancel'>) => {
  if (data === 'cancel') return cancellation.abort();
  cancellation = new AbortController();
  const call = CALLS[data.call].bind(CALLS) as (argument: unknown) => Promise<unknown>;
  const reply = await call(data.argument).then(
    (result): Reply => ({ result }),
    (error: Error): Reply => ({ problem: problemOf(error) }),
  );
  postMessage(reply);
};
