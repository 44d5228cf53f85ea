// Header-only libraries from Debian, unmodified, under small drivers that check their results.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { runProgramPage } from '../../support/browser.js';
import { DEVICES } from '../../support/devices.js';
import { debianFiles } from '../../support/packages.js';
import { buildProgram, runProgram, succeeded } from '../../support/programs.js';

/** Compiles a driver, and gives a function that links it as the named output. */
async function compile(name, driver, flags = []) {
  const headers = join(debianFiles(`lib${name}-dev`, ['./usr/include/*']), 'usr/include');
  // Optimizing the libraries' host code would take far longer than running it.
  const args = ['-c', '-O0', `-isystem${headers}`, ...flags, `tests/outside/libraries/${driver}`];
  const object = await buildProgram(name, args, 'driver.o');
  return (output) => buildProgram(name, [object, '-sDEFAULT_TO_CXX'], output);
}

const assertChecks = (result, count) => assert.equal(succeeded(result).match(/^ok /gm).length, count);

// Powers of two, a product of small primes, and a prime for Bluestein's algorithm.
const FEW_TRANSFORMS = ['1024x1-float', '64x32-float', '1001x1-float', '127x1-float'];
// The longest takes several passes.
const TRANSFORMS = [...FEW_TRANSFORMS, '16x1-float', '16384x1-float', '30x21-float', '20x12-double'];

const linkVkfft = await compile('vkfft', 'vkfft.c');
const linkViennacl = await compile('viennacl', 'viennacl.cpp', ['-std=c++14']);
const vkfft = await linkVkfft('program.js');
const vkfftPage = await linkVkfft('page.html');
const viennacl = await linkViennacl('program.js');

for (const device of DEVICES) {
  describe(`libraries (${device})`, () => {
    test('VkFFT', async () => assertChecks(await runProgram(vkfft, { device, args: TRANSFORMS }), TRANSFORMS.length));
    test('VkFFT in Chromium', async () =>
      assertChecks(await runProgramPage(vkfftPage, { device, args: FEW_TRANSFORMS }), FEW_TRANSFORMS.length));
    test('ViennaCL', async () => assertChecks(await runProgram(viennacl, { device }), 6));
  });
}
