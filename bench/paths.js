// @ts-check
import { fileURLToPath } from 'node:url';

/** @param {string} path */
export const inCheckout = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const KERNEL_FOLDER = inCheckout('bench/kernels');
export const BUILD_FOLDER = inCheckout('build/bench');
export const BASELINE_FOLDER = inCheckout('build/bench/baseline');
export const M32_FOLDER = inCheckout('build/bench/m32');
export const GPUJS_FOLDER = inCheckout('build/bench/gpujs');
