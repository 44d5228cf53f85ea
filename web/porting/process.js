// An Emscripten library that gives a host program what it would get from the operating system under Node.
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

// Emscripten runs exit handlers on the main thread, which cannot block, and meanwhile serves no thread's system calls.
if (EXIT_RUNTIME) {
  addToLibrary({
    exit: (status) => {
      if (ENVIRONMENT_IS_PTHREAD) {
        ___funcs_on_exit();
        _fflush(0);
      }
      exitJS(status);
    },
    exit__deps: ['$exitJS', '__funcs_on_exit', 'fflush'],

    $exitOnMainThread: (status) => {
      // Both are done, and would wait for ever here: for their own lock, or for a thread that is in a system call.
      ___funcs_on_exit = _fflush = () => 0;
      runtimeKeepalivePop();
      exitJS(status);
    },
    $exitOnMainThread__proxy: 'async',
    $exitOnMainThread__deps: ['$exitJS', '$runtimeKeepalivePop', '__funcs_on_exit', 'fflush'],
  });
}
