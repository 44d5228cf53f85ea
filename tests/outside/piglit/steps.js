// Turns a program test into steps for the host: a command each, and a check of its answer that returns any problem.
import { WRONG_ABOUT_NON_FINITE } from './exceptions.js';
import { bytesWord, runCommands } from './host.js';
import { findMismatch } from './values.js';

const textOf = (bytes) => bytes.toString().replace(/\0$/, '');

export async function describeDevice(host) {
  const queries = {
    platformName: ['platform', 0x902],
    platformExtensions: ['platform', 0x904],
    name: ['device', 0x102b],
    extensions: ['device', 0x1030],
    language: ['device', 0x103d],
    images: ['device', 0x1016],
    maxGroupSize: ['device', 0x1004],
  };
  const commands = Object.values(queries).map((query) => ['describe', ...query]);
  const { answers, stderr } = await runCommands(host, commands);
  if (answers.length < commands.length) throw new Error(`the host did not start:\n${stderr}`);
  const device = Object.fromEntries(Object.keys(queries).map((key, i) => [key, textOf(answers[i].bytes)]));
  return {
    ...device,
    maxGroupSize: answers.at(-1).bytes.readUInt32LE(),
    images: device.images[0] !== '\0',
    version: 10 * /OpenCL C (\d\.\d)/.exec(device.language)[1],
  };
}

const fits = ({ local_size = [], dimensions }, device) =>
  local_size.slice(0, dimensions).reduce((a, b) => a * b, 1) <= device.maxGroupSize;

/** Why the test does not apply to the device, if it does not. */
export function reasonToSkip(config, device) {
  const lacking = (wanted, offered) => wanted?.find((name) => !offered.split(' ').includes(name));
  const extension =
    lacking(config.require_device_extensions, device.extensions) ??
    lacking(config.require_platform_extensions, device.platformExtensions);
  if (config.device_regex?.test(device.name) === false) return `is for devices named ${config.device_regex}`;
  if (config.platform_regex?.test(device.platformName) === false)
    return `is for platforms named ${config.platform_regex}`;
  if (extension) return `needs ${extension}`;
  if (config.clc_version_min > device.version)
    return `needs a CL_DEVICE_OPENCL_C_VERSION of ${(config.clc_version_min / 10).toFixed(1)}`;
  if (config.tests.length && !config.tests.some((test) => fits(test, device))) return 'needs larger work-groups';
  if (config.need_image_support && !device.images) return 'needs images';
}

/** Piglit asks for the highest version of the language that both the test and the device take. */
export function buildOptions(config, device) {
  const version = Math.min(device.version, config.clc_version_max ?? Infinity);
  if (version === 10 || config.build_options.includes('-cl-std')) return config.build_options;
  return `${config.build_options} -cl-std=CL${(version / 10).toFixed(1)}`;
}

function setArgument({ kind, index, size, bytes, settings = [] }) {
  if (kind === 'sampler') return [kind, index, ...settings];
  return [kind, index, ...(kind === 'image' ? [] : [size]), bytesWord(bytes), ...settings];
}

function testSteps(test, isExcused) {
  const step = (command, compare) => ({
    command,
    check({ error, bytes }) {
      const problem = error ? `${command[0]} gave error ${error}` : compare?.(bytes);
      return problem && `${test.kernel_name} (${test.name}): ${problem}`;
    },
  });
  const compareWith = (output) => (bytes) => {
    const mismatch = findMismatch(output, bytes, isExcused);
    if (test.expect_test_fail) return !mismatch && `argument ${output.index} should have differed`;
    return mismatch && `in argument ${output.index}, ${mismatch}`;
  };
  const outputs = test.arg_out.filter(({ index }) => !test.arg_in.some((input) => input.index === index));
  const blanks = outputs.map((output) => ({ ...output, bytes: Buffer.alloc(output.size) }));
  const range = [test.global_offset, test.global_size, test.local_size];
  return [
    step(['kernel', test.kernel_name]),
    ...[...test.arg_in, ...blanks].map((argument) => step(setArgument(argument))),
    step(['launch', test.dimensions, ...range.flatMap((sizes) => (sizes ? [1, ...sizes] : [0, 0, 0, 0]))]),
    ...test.arg_out.map((output) => step(['read', output.index], compareWith(output))),
  ];
}

/**
 * `program` is { form: 'source' | 'il', code, options }. With `isLenient` it asks no more than piglit's own runner,
 * which lets NaN pass, and gives a test without a local size groups of one where the format's description says NULL.
 */
export function programSteps(config, device, { form, code, options }, isLenient) {
  const checkBuild = ({ error, bytes }) => {
    if (config.expect_build_fail) return !error && 'the build should have failed';
    return error !== 0 && `the build gave error ${error}: ${textOf(bytes)}`;
  };
  const isExcused = (actual, wanted) =>
    isLenient
      ? !Number.isFinite(wanted) || Number.isNaN(actual)
      : !Number.isFinite(wanted) && WRONG_ABOUT_NON_FINITE.test(config.sourcePath);
  const build = { command: ['build', form, bytesWord(code), bytesWord(Buffer.from(options))], check: checkBuild };
  return [
    build,
    ...config.tests
      .filter((test) => fits(test, device))
      .flatMap((test) => testSteps({ ...(isLenient && { local_size: [1, 1, 1] }), ...test }, isExcused)),
  ];
}

/** Runs the `steps` of each job in one host, and in another after a crash. Gives each job its `problems`. */
export async function runJobs(host, jobs, cwd) {
  for (let next = 0; next < jobs.length;) {
    const commands = jobs.slice(next).flatMap((job) => job.steps.map((step) => step.command));
    const { answers, stderr } = await runCommands(host, commands, cwd);
    for (let isAlive = true; isAlive && next < jobs.length; next++) {
      const { steps } = jobs[next];
      const own = answers.splice(0, steps.length);
      jobs[next].problems = own.map((answer, i) => steps[i].check(answer)).filter(Boolean);
      jobs[next].stderr = stderr;
      isAlive = own.length === steps.length;
      if (!isAlive)
        jobs[next].problems.push(`the host ended in "${steps[own.length].command[0]}": ${stderr.slice(-2000)}`);
    }
  }
}
