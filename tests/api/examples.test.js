// The examples build unchanged for Node, for a page and for a native driver, and give the same answers.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { runProgramPage } from '../support/browser.js';
import { DEVICES } from '../support/devices.js';
import { inPackage, outputFolder } from '../support/paths.js';
import { buildForPeer, peerEnvironment } from '../support/peers.js';
import { buildProgram, execute, runProgram, succeeded, wasmcl } from '../support/programs.js';

const POCL = peerEnvironment('pocl');
const POCL_LIBRARIES = join(POCL.OCL_ICD_VENDORS, '../../../lib');

/** What an example prints after the line that names its device. */
function answerOf(run, device) {
  const [first, ...rest] = succeeded(run).split('\n');
  assert.match(first, /^Device: \S/);
  assert.equal(first.includes('WebAssembly'), device === 'cpu', first);
  return rest.join('\n');
}

/** A test for each device. `build` resolves to the program, which `run` runs. */
function testOnEachDevice(name, build, run, check) {
  test(name, async (t) => {
    const program = await build();
    for (const device of DEVICES)
      await t.test(device, async () => check(answerOf(await run(program, { device }), device)));
  });
}

describe('the C example', () => {
  function shadeAt(column, row) {
    const [cx, cy] = [((column + 0.5) / 60) * 2.8 - 2.1, ((row + 0.5) / 13) * 2.2 - 1.1];
    let steps = 0;
    for (let [x, y] = [0, 0]; steps < 50 && x * x + y * y < 4; steps++) [x, y] = [x * x - y * y + cx, 2 * x * y + cy];
    return steps === 50 ? '#' : ' .:-=+*'[Math.min(steps >> 1, 6)];
  }
  const drawRow = (_, row) => `${Array.from({ length: 60 }, (_, column) => shadeAt(column, row)).join('')}\n`;
  const check = (picture) => assert.equal(picture, Array.from({ length: 13 }, drawRow).join(''));
  const sources = ['examples/c/main.c', '-Wall', '-Wextra', '-Werror'];

  test('natively', async () => {
    check(answerOf(await execute(await buildForPeer('example-c', sources), [], { env: POCL })));
  });
  testOnEachDevice('in Node', () => buildProgram('example-c', sources), runProgram, check);
  testOnEachDevice('in Chromium', () => buildProgram('example-c', sources, 'page.html'), runProgramPage, check);
});

describe('the CMake example in C++', () => {
  const [nativeFolder, wasmFolder] = ['native', 'wasm'].map((name) => join(outputFolder('example-cpp'), name));
  rmSync(outputFolder('example-cpp'), { recursive: true });
  const check = (answer) => assert.equal(answer, 'There are 9592 primes below 100000.\n');

  async function build(folder, options, output) {
    succeeded(await execute('cmake', ['-S', 'examples/cpp', '-B', folder, ...options], { timeout: 900_000 }));
    succeeded(await execute('cmake', ['--build', folder], { timeout: 900_000 }));
    return join(folder, output);
  }
  const buildForNode = async () =>
    build(wasmFolder, ['--toolchain', succeeded(await wasmcl(['cmake-toolchain'])).trim()], 'primes.js');
  const buildPage = () => build(wasmFolder, ['-DCMAKE_EXECUTABLE_SUFFIX_CXX=.html'], 'primes.html');

  test('natively', async () => {
    const options = [
      `-DOpenCL_INCLUDE_DIR=${inPackage('dist/include')}`,
      `-DOpenCL_LIBRARY=${POCL_LIBRARIES}/libOpenCL.so`,
    ];
    const env = { ...POCL, LD_LIBRARY_PATH: POCL_LIBRARIES };
    check(answerOf(await execute(await build(nativeFolder, options, 'primes'), [], { env })));
  });
  testOnEachDevice('in Node', buildForNode, runProgram, check);
  test('its exceptions are caught, and its exit code arrives', async () => {
    const run = (options) => runProgram(join(wasmFolder, 'primes.js'), options);
    const [badLimit, noDevice] = [await run({ args: ['many'] }), await run({ device: 'none' })];
    assert.deepEqual([badLimit.status, badLimit.stderr], [1, 'The limit has to be a whole number.\n']);
    assert.equal(noDevice.status, 1);
    assert.match(noDevice.stderr, /failed with OpenCL error -\d+/);
  });
  testOnEachDevice('in Chromium', buildPage, runProgramPage, check);
});
