// Installs what several test files need, before they start side by side.
import which from 'which';
import { announce } from '../../dist/cli/process.js';
import { findChromium } from './chromium.js';
import { installOnDebian } from './packages.js';

await findChromium();
if (!which.sync('cc', { nothrow: true }) && !installOnDebian('build-essential')) {
  announce('the tests that build the compiler natively need a C compiler: install one as `cc`');
}
