// An Emscripten library that gives a host program what it would get from the operating system.
/* global extraLibraryFuncs */
addToLibrary({
  $ENV: "{ ...globalThis.process?.env, ...Module['environment'] }",
  $ENV__deps: ['$importWebgpu'],

  // The optional package is looked for beside the program, and then from the working folder.
  $importWebgpu: () => {
    const path = require.resolve('webgpu', { paths: [scriptDirectory, process.cwd()] });
    return import(require('node:url').pathToFileURL(path));
  },
  $importWebgpu__postset: "if (ENVIRONMENT_IS_NODE) Module['importWebgpu'] = async () => importWebgpu();",
});

// Node makes a pipe non-blocking, and then a write fails when the reader falls behind.
addToLibrary({
  $blockOnFullPipes: () => {
    for (const stream of [process.stdout, process.stderr]) stream._handle?.setBlocking?.(true);
  },
  $blockOnFullPipes__postset: 'if (ENVIRONMENT_IS_NODE) blockOnFullPipes();',
});
extraLibraryFuncs.push('$blockOnFullPipes');

// Timers and pending GPU work would keep Node alive. A script that has only loaded the program lives on.
if (!MODULARIZE) {
  addToLibrary({
    $endWithProgram: () => {
      const main = process.argv[1] ?? '';
      if (require('node:path').isAbsolute(main) && require.resolve(main) === __filename)
        setTimeout(() => process.exit()).unref();
    },
    $endWithProgram__postset: () => addAtExit('if (ENVIRONMENT_IS_NODE) endWithProgram();'),
  });
  extraLibraryFuncs.push('$endWithProgram');
}

// Only the first thread knows the program's name.
addToLibrary({ _emscripten_get_progname__proxy: 'sync' });

// /proc/self/exe is the program, not Node.
if (NODERAWFS) {
  addToLibrary({
    $linkToProgram: () => {
      const { readlink } = FS;
      const isOwn = (path) => path === '/proc/self/exe' || path === `/proc/${process.pid}/exe`;
      FS.readlink = (path) => (isOwn(path) ? require('node:fs').realpathSync(thisProgram) : readlink(path));
    },
    $linkToProgram__deps: ['$NODERAWFS'],
    $linkToProgram__postset: 'linkToProgram();',
  });
  extraLibraryFuncs.push('$linkToProgram');
}

// Some browsers, such as those of iOS, refuse a memory that may grow to 4 GiB. Take what there is.
if (IMPORTED_MEMORY && ALLOW_MEMORY_GROWTH) {
  addToLibrary({
    $reserveMemory: (initial, maximum, shared) => {
      for (; !Module['wasmMemory']; maximum = Math.max(initial, maximum >> 1)) {
        try {
          Module['wasmMemory'] = new WebAssembly.Memory({ initial, maximum, shared });
          Module['maxMemory'] = Math.min(maximum, 0xffff) * 2 ** 16;
        } catch (error) {
          if (maximum === initial) throw error;
        }
      }
    },
    $reserveMemory__postset: `if (${PTHREADS ? '!ENVIRONMENT_IS_PTHREAD' : true})
      reserveMemory((Module['INITIAL_MEMORY'] ?? ${INITIAL_MEMORY}) / 2 ** 16, ${MAXIMUM_MEMORY / 2 ** 16}, ${Boolean(SHARED_MEMORY)});`,
    emscripten_get_heap_max: () => Module['maxMemory'] ?? getHeapMax(),
    emscripten_get_heap_max__deps: ['$getHeapMax'],
    emscripten_get_heap_max__proxy: 'sync',
  });
  extraLibraryFuncs.push('$reserveMemory');
}
