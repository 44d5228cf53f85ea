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
