#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { compileHostProgram } from './cc.js';
import { cmakeToolchainFile } from './cmake-toolchain.js';
import { compile } from './compile.js';
import { compileFlags, linkFlags } from './flags.js';
import { printDevices } from './info.js';
import { Failure, main } from './process.js';
import { serveAndPrintUrl } from './serve.js';
import { userToolchain } from './toolchain.js';

interface Command {
  usage: string;
  purpose: string;
  run(args: string[]): unknown;
}

const COMMANDS: Record<string, Command> = {
  cc: {
    usage: 'FILES -o NAME.js|NAME.html',
    purpose: 'build a C host program; other flags go to emcc',
    run: (args) => compileHostProgram('emcc', args),
  },
  'c++': {
    usage: 'FILES -o NAME.js|NAME.html',
    purpose: 'build a C++ host program',
    run: (args) => compileHostProgram('em++', args),
  },
  compile: {
    usage: 'FILES -o NAME.clbin',
    purpose: 'precompile kernels for both devices; --help lists the flags',
    run: compile,
  },
  cflags: {
    usage: '[FLAGS]',
    purpose: 'print the flags to compile with your own emcc, beside your FLAGS',
    run: (args) => console.log(compileFlags(args).join(' ')),
  },
  libs: {
    usage: '[FLAGS]',
    purpose: 'print the flags to link with your own emcc, beside your FLAGS',
    run: (args) => console.log(linkFlags(userToolchain(), args).join(' ')),
  },
  'cmake-toolchain': {
    usage: '',
    purpose: 'print the path of a file for `cmake --toolchain`',
    run: () => console.log(cmakeToolchainFile()),
  },
  info: {
    usage: '',
    purpose: 'list the devices',
    run: printDevices,
  },
  serve: {
    usage: '[FOLDER]',
    purpose: 'serve a folder on loopback with isolation headers; PORT picks the port',
    run: (args) => serveAndPrintUrl(parseArgs({ args, allowPositionals: true }).positionals[0] ?? '.'),
  },
};

function usage(): string {
  const lines = Object.entries(COMMANDS).map(
    ([name, { usage, purpose }]) => `  ${`${name} ${usage}`.padEnd(34)}${purpose}`,
  );
  return ['Usage: wasmcl COMMAND', '', ...lines].join('\n');
}

await main(() => {
  const [name = '--help', ...args] = process.argv.slice(2);
  if (name === '--help' || name === '-h') return console.log(usage());
  if (!Object.hasOwn(COMMANDS, name)) throw new Failure(`there is no command "${name}"\n${usage()}`, 2);
  return COMMANDS[name]?.run(args);
});
