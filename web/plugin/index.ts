// wasmcl/plugin. docs/bundlers.md is its manual.
import { fileURLToPath } from 'node:url';
import { wrongType } from '../api/checks.js';
import { checkOptions } from '../api/options.js';
import { esbuildPlugin } from './esbuild.js';
import type { PluginOptions } from './options.js';
import { vitePlugin } from './vite.js';

export type { PluginOptions };

// These types name no bundler's own, as a project has only one of them installed.

export interface WebpackPlugin {
  apply(compiler: { options: { module: { rules: unknown[] } } }): void;
}

function checked(settings: PluginOptions): PluginOptions {
  checkOptions('wasmcl/plugin', settings, { options: 'checked later', include: 'checked later', types: 'boolean' });
  const { options = '', include = [] } = settings;
  if (!['string', 'function'].includes(typeof options)) throw wrongType('options', 'a string or a function', options);
  if (!Array.isArray(include)) throw wrongType('include', 'an array of folders', include);
  return settings;
}

export function vite(options: PluginOptions = {}): { name: string } {
  return vitePlugin(checked(options));
}

export function esbuild(options: PluginOptions = {}): { name: string; setup(build: unknown): void } {
  return esbuildPlugin(checked(options));
}

export function webpack(options: PluginOptions = {}): WebpackPlugin {
  const loader = fileURLToPath(new URL('./loader.cjs', import.meta.url));
  // A file that `new URL` names, or that has a query such as ?raw, is not ours.
  const rule = { test: /\.cl$/, resourceQuery: /^$/, dependency: { not: ['url'] }, loader, options: checked(options) };
  return { apply: (compiler) => void compiler.options.module.rules.push(rule) };
}

const plugins: { vite: typeof vite; esbuild: typeof esbuild; webpack: typeof webpack } = { vite, esbuild, webpack };
export default plugins;
