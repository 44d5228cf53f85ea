#!/bin/sh
':' //; exec node -e 'require(process.argv[1] = path.resolve(process.argv[1]))' -- "$0" "$@"
// The shell runs the line above, and Node all that follows. As a main script, Node would refuse a name such as a.out
// inside a package of ES modules. So it would for a worker.
var threads = require('node:worker_threads');
threads.Worker = class extends threads.Worker {
  constructor(path, options) {
    super(`require(${JSON.stringify(path)})`, { ...options, eval: true, execArgv: [] });
  }
};
