// An Emscripten library for without_threads.c.
addToLibrary({
  $runMain: () => {
    const entry = wasmExports['wcl_page_run_main'];
    runtimeKeepalivePush();
    return (WebAssembly.promising?.(entry) ?? entry)(Module['arguments'].length + 1);
  },
  $runMain__deps: ['$runtimeKeepalivePush'],
  $runMain__postset: "Module['runMain'] = runMain;",

  $resumeProgram: null,

  // Unlike a timer, a message is not delayed.
  $suspendProgram: (milliseconds) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      const timer = milliseconds > 0 && milliseconds < Infinity && setTimeout(() => resumeProgram(), milliseconds);
      resumeProgram = () => port2.postMessage(0);
      port1.onmessage = () => {
        clearTimeout(timer);
        port1.close();
        resolve();
      };
      if (milliseconds <= 0) resumeProgram();
    }),

  // Without JSPI there is no GPU device, so nothing happens that the program does not do itself.
  $stayInProgram: (milliseconds) => {
    if (milliseconds === Infinity) abort('the program waits for something that only another thread could do');
  },

  wcl_page_suspend: 'WebAssembly.Suspending ? new WebAssembly.Suspending(suspendProgram) : stayInProgram',
  wcl_page_suspend__deps: ['$runMain', '$suspendProgram', '$stayInProgram', '$resumeProgram'],
  wcl_page_resume: () => resumeProgram?.(),

  wcl_page_argument: (index, address, capacity) => {
    const text = [thisProgram, ...Module['arguments']][index];
    stringToUTF8(text, address >>> 0, capacity);
    return lengthBytesUTF8(text);
  },
  wcl_page_argument__deps: ['$stringToUTF8', '$lengthBytesUTF8'],
});
