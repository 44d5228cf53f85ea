// Installs what several test files need, before they start side by side.
import { findChromium } from './chromium.js';

await findChromium();
