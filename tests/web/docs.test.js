// Runs the examples in the README and the docs. After the language, a fence may say `browser`, `run` or a file's name.
//   js          runs under Node, with a context `cl` unless it imports the package
//   js browser  runs in Chromium, likewise
//   html NAME   is opened in Chromium
//   sh run      runs in a folder with the page's named files
// A comment after `console.log(...);`, or after a command, is what that has to print.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { openPage, serve } from '../support/browser.js';
import { inPackage, temporaryFolder } from '../support/paths.js';
import { execute, succeeded } from '../support/programs.js';

const PAGES = ['README.md', ...readdirSync(inPackage('docs')).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
);
const PRELUDE = "import { createContext } from 'wasmcl';\nconst cl = await createContext();\n";
const IMPORT_MAP = '<script type="importmap">{"imports":{"wasmcl":"./node_modules/wasmcl/dist/wasmcl.js"}}</script>';

/** Prints values as the docs write them, and the same in Node and in a browser. */
const LOGGER = `{ const log = console.log;
  const text = (value) => ArrayBuffer.isView(value) ? value.constructor.name + ' [' + value.join(', ') + ']' : String(value);
  console.log = (...values) => log(values.map(text).join(' ')); }`;

const promised = (code) => Array.from(code.matchAll(/^ *console\.log\(.*\); +\/\/ (.*)$/gm), ([, line]) => line);
const asModule = (code) => (code.includes("from 'wasmcl'") ? '' : PRELUDE) + code;

function projectFolder() {
  const folder = temporaryFolder();
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(inPackage(), join(folder, 'node_modules/wasmcl'));
  symlinkSync(inPackage('dist/cli/main.js'), join(folder, 'node_modules/.bin/wasmcl'));
  writeFileSync(join(folder, 'package.json'), '{}');
  return folder;
}

async function runInNode(code, cwd) {
  const args = ['--input-type=module', '-e', LOGGER + asModule(code)];
  const output = succeeded(await execute(process.execPath, args, { cwd }));
  assert.deepEqual(output.split('\n').slice(0, -1), promised(code));
}

async function runInChromium(html, folder) {
  const start = `<!doctype html><link rel="icon" href="data:,"><body><script>const lines = [];
    console.log = (line) => lines.push(line); ${LOGGER}</script>`;
  writeFileSync(
    join(folder, 'example.html'),
    start + html.replace(/<\/script>\s*$/, '\nwindow.ended = true;</script>'),
  );
  const page = await openPage(`${await serve(folder)}example.html`);
  while (!page.problems.length && !(await page.evaluate('window.ended'))) await page.waitForTimeout(50);
  assert.deepEqual(page.problems, []);
  assert.deepEqual(await page.evaluate('lines'), promised(html));
  await page.close();
}

async function runCommands(code, cwd) {
  for (const line of code.trim().split('\n')) {
    const output = succeeded(await execute('bash', ['-c', line], { cwd }));
    const expected = / # (.*)/.exec(line)?.[1];
    if (expected) assert.equal(output.trim(), expected);
  }
}

function runnerOf(language, word, code) {
  if (language === 'js' && !word) return (folder) => runInNode(code, folder);
  if (language === 'js' && word === 'browser') {
    return (folder) => runInChromium(`${IMPORT_MAP}<script type="module">${asModule(code)}</script>`, folder);
  }
  if (language === 'html' && word) return (folder) => runInChromium(code, folder);
  if (language === 'sh' && word === 'run') return (folder) => runCommands(code, folder);
  return undefined;
}

const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function leadsSomewhere(page, link) {
  const [file, anchor] = link.split('#');
  const path = inPackage(file ? join(dirname(page), file) : page);
  if (!anchor || !existsSync(path)) return existsSync(path);
  return [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor);
}

for (const name of PAGES) {
  describe(name, () => {
    const text = readFileSync(inPackage(name), 'utf8');
    const folder = projectFolder();
    test('its links lead somewhere', () => {
      const prose = text.replace(/```[^]*?```|`[^`\n]*`/g, '');
      const links = Array.from(prose.matchAll(/]\((?!https?:)(\S+?)\)/g), ([, link]) => link);
      assert.deepEqual(
        links.filter((link) => !leadsSomewhere(name, link)),
        [],
      );
    });
    for (const { 1: language, 2: word, 3: code, index } of text.matchAll(/^```(\w+) ?(\S*)\n([^]*?)^```$/gm)) {
      if (word.includes('.')) writeFileSync(join(folder, word), code);
      const run = runnerOf(language, word, code);
      if (run) test(`the example on line ${text.slice(0, index).split('\n').length}`, () => run(folder));
    }
  });
}
