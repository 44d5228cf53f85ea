// Programs that lean on gcc and glibc print what their native builds print.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { temporaryFolder } from '../support/paths.js';
import { execute, succeeded, wasmcl } from '../support/programs.js';

/** Runs the shell script, which makes ./app, with each set of compilers. Gives wasmcl's messages. */
async function assertAsNative(files, script, expected) {
  const endings = [];
  let messages;
  for (const build of [
    (args, options) => execute('env', args, options),
    (args, options) => wasmcl(['exec', ...args], options),
  ]) {
    const cwd = temporaryFolder();
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
    const built = await build(['sh', '-ec', script], { cwd });
    succeeded(built);
    messages = built.stderr;
    const { stdout, stderr } = await execute('./app', ['argument'], { cwd, env: { GREETING: 'hello' } });
    endings.push(stdout + stderr.replaceAll(/^.*\/app:/gm, 'app:'));
  }
  assert.match(endings[0], expected);
  assert.equal(endings[1], endings[0]);
  return messages;
}

test('calls that disagree with their functions work, from sources, objects and archives', async () => {
  const files = {
    'main.c': `double mixed();
      void main(int count, char **args) {
        show(count);
        how(7, "unused", 0.5);
        first();
        second();
        printf("%d %g %s\\n", time(0) > 1000000, mixed(0.25, 3), args[1]);
      }`,
    'defined.c': `#include <stdio.h>
      void show(long x) { printf("show %ld\\n", x); }
      void how(int x) { printf("how %d\\n", x); }
      void chow(int x, int unused) { printf("chow %d\\n", x); }
      double mixed(int whole, double part) { return whole + part; }
      void (*const pointer)(long) = show;`,
    inputs: `"the second"\\'s.o 'defined.c'\n-L.`,
    'first.c': 'int first() { show(10); chow(11); return 0; }',
    'second.c': `void show(long);
      extern void (*const pointer)(long);
      int second() { show(1L << 40); how(12); printf("%d\\n", pointer == show); return 0; }`,
  };
  const script = `gcc -w -c first.c second.c; ar rc libfirst.a first.o; mv second.o "the second's.o"
    gcc -w -O2 main.c @inputs -lfirst -o app`;
  const messages = await assertAsNative(files, script, /^show 2\nhow 7\n[^]*\n1\n1 3.25 argument\n$/);
  assert.match(messages, /wasmcl: warning: show is called as \(i32\) -> i32, but defined as \(i64\) -> void/);
  assert.doesNotMatch(messages, /wasm-ld|trap/);
});

test("a main with three parameters, common variables and locks, and glibc's headers and random numbers", async () => {
  const files = {
    'main.c': `#include <errno.h>
      #include <error.h>
      #include <execinfo.h>
      #include <linux/auxvec.h>
      #include <linux/limits.h>
      #include <linux/types.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      #include <sys/cdefs.h>
      __BEGIN_DECLS int shared_sum(void) __THROW; __END_DECLS
      int main(int count, char **args, char **variables) {
        for (; *variables; variables++) if (!strncmp(*variables, "GREETING", 8)) puts(*variables);
        printf("%d %d %d %zu\\n", shared_sum(), PATH_MAX, AT_HWCAP, sizeof(__u16));
        printf("%d\\n", rand());
        unsigned seeds[] = {0, 7, 2147483647, 2147483648, 4000000000};
        for (unsigned *seed = seeds; seed < seeds + 5; seed++) {
          (*seed % 2 ? srand : srandom)(*seed);
          for (int i = 0; i < 40; i++) printf("%ld ", i % 2 ? rand() : random());
          printf("%d\\n", rand_r(seed));
        }
        void *frames[1];
        free(backtrace_symbols(frames, backtrace(frames, 1)));
        error_at_line(0, 0, "k.cl", 3, "%s", args[1]);
        error(1, ENOENT, "after %u", error_message_count);
        puts("not reached");
      }`,
    'a.c': `int zero, given; void add(void); int shared_sum(void) {
      add();
      #pragma omp critical
      given++;
      return zero + given; }`,
    'b.c': `int zero, given = 39; void add(void) {
      #pragma omp critical
      zero += 2; }`,
  };
  const script = 'gcc -fcommon -fopenmp -c a.c; gcc -fcommon -fopenmp main.c a.o b.c -o app';
  await assertAsNative(files, script, /^GREETING=hello\n42 4096 16 2\n1804289383\n[^]*after 1: No such file/);
});

test('C++ may leave out a return, misdeclare a result, and have its own rand', async () => {
  const files = {
    'main.cpp': `#include <bits/stdc++.h>
      int report(int);
      int forgetful() { std::cout << "forgot "; }
      int main() { forgetful(); report(rand()); }`,
    'other.cpp': `extern "C" int printf(const char *, ...);
      void report(int x) { printf("%d\\n", x); }`,
    'own.c': 'int rand(void) { return 4; }',
  };
  const script = 'gcc -c own.c; ar rc own.a own.o; g++ -w -c main.cpp other.cpp; g++ main.o other.o own.a -o app';
  await assertAsNative(files, script, /^forgot 4\n$/);
});

test('a program without a main is told so', async () => {
  const { status, stderr } = await wasmcl(['cc', '-xc', '-'], { cwd: temporaryFolder(), input: 'int x;' });
  assert.deepEqual([status, /undefined symbol: main/.test(stderr), /adapter/.test(stderr)], [1, true, false]);
});

test("none of gcc's levels for speed has Binaryen optimize the library", async () => {
  for (const level of ['-O', '-Ofast']) {
    const options = { cwd: temporaryFolder(), input: 'int main(void) {}' };
    const { stderr } = await wasmcl(['cc', '-v', level, '-xc', '-'], options);
    assert.doesNotMatch(stderr.match(/wasm-opt .*/g).join(), / -O[1-4sz]/);
  }
});

test('a clean program links with debug information where warnings are errors', async () => {
  const options = { cwd: temporaryFolder(), input: 'int main(void) { return 0; }\n' };
  const { status, stderr } = await wasmcl(
    ['cc', '-g', '-Wall', '-Wextra', '-pedantic', '-Werror', '-xc', '-'],
    options,
  );
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
});
