#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { compileHostProgram } from './cc.js';
import { cmakeToolchainFile } from './cmake-toolchain.js';
import { compile } from './compile.js';
import { execWithCompilers } from './exec.js';
import { compileFlags, linkFlags } from './flags.js';
import { printDevices } from './info.js';
import { inPackage } from './paths.js';
import { Failure, main, shellWord } from './process.js';
import { serveAndPrintUrl } from './serve.js';
import { userToolchain } from './toolchain.js';

interface Command {
  usage: string;
  purpose: string;
  /** Where this is absent, the command reads its arguments itself. Else it has no flags, and at most so many names. */
  maxOperands?: number;
  run(args: string[]): unknown;
}

/** Make hands the line to a shell, so a path with a space in it needs quotes. */
const printFlags = (flags: string[]): void => console.log(flags.map(shellWord).join(' '));

const COMMANDS: Record<string, Command> = {
  cc: {
    usage: 'FILES -o NAME[.js|.html]',
    purpose: 'build a C host program; other flags go to emcc',
    run: (args) => compileHostProgram('emcc', args),
  },
  'c++': {
    usage: 'FILES -o NAME[.js|.html]',
    purpose: 'build a C++ host program',
    run: (args) => compileHostProgram('em++', args),
  },
  exec: {
    usage: 'COMMAND...',
    purpose: 'run a command, such as make, in which gcc and g++ are these two',
    run: execWithCompilers,
  },
  compile: {
    usage: 'FILES -o NAME.clbin',
    purpose: 'precompile kernels for both devices; --help lists the flags',
    run: compile,
  },
  cflags: {
    usage: '[FLAGS]',
    purpose: 'print the flags to compile with your own emcc, beside your FLAGS',
    run: (args) => printFlags(compileFlags(args)),
  },
  libs: {
    usage: '[FLAGS]',
    purpose: 'print the flags to link with your own emcc, beside your FLAGS',
    run: (args) => printFlags(linkFlags(userToolchain(), args)),
  },
  'cmake-toolchain': {
    usage: '',
    purpose: 'print the path of a file for `cmake --toolchain`',
    maxOperands: 0,
    run: () => console.log(cmakeToolchainFile()),
  },
  info: {
    usage: '',
    purpose: 'list the devices',
    maxOperands: 0,
    run: printDevices,
  },
  serve: {
    usage: '[FOLDER]',
    purpose: 'serve a folder on loopback with isolation headers; PORT picks the port',
    maxOperands: 1,
    run: ([folder = '.']) => serveAndPrintUrl(folder),
  },
};

function usage(): string {
  const lines = Object.entries(COMMANDS).map(
    ([name, { usage, purpose }]) => `  ${`${name} ${usage}`.padEnd(34)}${purpose}`,
  );
  return ['Usage: wasmcl COMMAND | --version', '', ...lines].join('\n');
}

const version = (): string =>
  (JSON.parse(readFileSync(inPackage('package.json'), 'utf8')) as { version: string }).version;

await main(() => {
  const [name = '--help', ...args] = process.argv.slice(2);
  if (name === '--help' || name === '-h') return console.log(usage());
  if (name === '--version') return console.log(version());
  const command = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!command) throw new Failure(`there is no command "${name}"\n${usage()}`, 2);
  if (command.maxOperands === undefined) return command.run(args);

  const help = `Usage: wasmcl ${name} ${command.usage}\n  ${command.purpose}`;
  if (args.includes('--help') || args.includes('-h')) return console.log(help);
  const unexpected = args.find((arg) => arg.startsWith('-')) ?? args[command.maxOperands];
  if (unexpected !== undefined) throw new Failure(`${name} does not take "${unexpected}"\n${help}`, 2);
  return command.run(args);
});
